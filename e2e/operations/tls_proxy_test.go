package operations_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"divergent/internal/testkit"
)

// certificate is self-signed, for 127.0.0.1.
type certificate struct {
	file, keyFile string
	trusted       *x509.CertPool
}

func newCertificate(t *testing.T) certificate {
	key := testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
	}
	template.Subject.CommonName = "Divergent test"
	signed := testkit.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	write := func(kind string, content []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		testkit.Check(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(testkit.Must(x509.ParseCertificate(signed))(t))
	return certificate{
		file:    write("CERTIFICATE", signed),
		keyFile: write("PRIVATE KEY", testkit.Must(x509.MarshalPKCS8PrivateKey(key))(t)),
		trusted: trusted,
	}
}

// tlsProxy is a proxy with the manual's settings, and the server behind it.
type tlsProxy struct {
	certificate
	addr, url string
	server    *testkit.Process
	transport *http.Transport
}

func newTLSProxy(t *testing.T, start func(*tlsProxy, *testing.T)) *tlsProxy {
	p := &tlsProxy{certificate: newCertificate(t), addr: freeAddr(t)}
	p.url = "https://" + p.addr
	p.server = testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), "--public-url", p.url)
	p.transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: p.trusted}, ForceAttemptHTTP2: true}
	t.Cleanup(p.transport.CloseIdleConnections)
	start(p, t)
	return p
}

// settings is the manual's block for a proxy, pointed at the server.
func (p *tlsProxy) settings(t *testing.T, language string, oldAndNew ...string) string {
	block := documented(t, "deploying.md", "(?s)```"+language+"\n(.*?)```")
	upstream := strings.TrimPrefix(p.server.URL, "http://")
	return adapted(t, block, append(oldAndNew, "127.0.0.1:7420", upstream)...)
}

func (p *tlsProxy) startNginx(t *testing.T) {
	block := p.settings(t, "nginx",
		"listen 443", "listen "+p.addr,
		"/etc/ssl/divergent/fullchain.pem", p.file,
		"/etc/ssl/divergent/privkey.pem", p.keyFile,
	)
	testkit.Equal(t, "listen lines, of which only one is moved to loopback", strings.Count(block, "listen "), 1)
	startNginx(t, p.addr, block)
}

// caddyOptions keep Caddy on loopback, and from fetching certificates or changing the machine's trust store.
const caddyOptions = `{
	admin off
	auto_https off
	skip_install_trust
	ocsp_stapling off
	default_bind 127.0.0.1
	servers {
		protocols h1 h2
	}
}
`

func (p *tlsProxy) startCaddy(t *testing.T) {
	site := p.settings(t, "caddyfile",
		"divergent.example.com {", p.url+" {\n\tbind 127.0.0.1\n\ttls "+p.file+" "+p.keyFile)
	dir := t.TempDir()
	config := filepath.Join(dir, "Caddyfile")
	testkit.Check(t, os.WriteFile(config, []byte(caddyOptions+site), 0o600))
	caddy := exec.Command(installed(t, "caddy", "bin/caddy"), "run", "--config", config)
	caddy.Env = []string{"HOME=" + dir}
	background(t, caddy)
	testkit.Eventually(t, "Caddy listens", func() bool { return listens(p.addr) })
}

// openReply is a reply whose body is still to be read.
type openReply struct {
	status int
	header http.Header
	body   io.Reader
}

// open makes a request through the proxy. Headers are names and values in turn.
func (p *tlsProxy) open(t *testing.T, method, path string, body io.Reader, headers ...string) openReply {
	t.Helper()
	request := testkit.Must(http.NewRequestWithContext(t.Context(), method, p.url+path, body))(t)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.transport.RoundTrip(request)
	testkit.Check(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	return openReply{response.StatusCode, response.Header, response.Body}
}

// fetch makes a request that must succeed, and returns its reply's body.
func (p *tlsProxy) fetch(t *testing.T, method, path string, body io.Reader, headers ...string) string {
	t.Helper()
	response := p.open(t, method, path, body, headers...)
	reply := testkit.Must(io.ReadAll(response.body))(t)
	if response.status != http.StatusOK {
		t.Fatalf("%s %s answered %d: %.500s", method, path, response.status, reply)
	}
	return string(reply)
}

func (p *tlsProxy) bearer() string { return "Bearer " + p.server.LeadKey }
