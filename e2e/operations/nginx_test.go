package operations_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

// nginxConfig keeps nginx in the foreground, and its files in one folder.
const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path body;
  proxy_temp_path proxy;
  fastcgi_temp_path fastcgi;
  uwsgi_temp_path uwsgi;
  scgi_temp_path scgi;
  %s
}
`

// The headers are those of Debian's proxy_params, and the buffers are nginx's defaults.
const stockNginxServer = `server {
  listen %s;
  location / {
    proxy_pass %s;
    proxy_set_header Host $host;
    proxy_set_header X-Real-IP $remote_addr;
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    proxy_set_header X-Forwarded-Proto $scheme;
  }
}`

// installed finds a program where make setup puts it, or else on PATH.
func installed(t *testing.T, name, inItsFolder string) string {
	program, err := exec.LookPath(filepath.Join("../../.tools", name, inItsFolder))
	if err != nil {
		program, err = exec.LookPath(name)
	}
	if err != nil {
		t.Fatalf("%s is not installed; run make setup: %v", name, err)
	}
	return program
}

// startNginx runs one server block, which listens on addr.
func startNginx(t *testing.T, addr, serverBlock string) {
	dir := t.TempDir()
	config := filepath.Join(dir, "nginx.conf")
	testkit.Check(t, os.WriteFile(config, fmt.Appendf(nil, nginxConfig, serverBlock), 0o600))
	background(t, exec.Command(installed(t, "nginx", "usr/sbin/nginx"), "-p", dir, "-c", config, "-e", "stderr"))
	testkit.Eventually(t, "nginx listens", func() bool { return listens(addr) })
}

func behindNginx(t *testing.T, server *testkit.Process) testkit.Site {
	addr := freeAddr(t)
	startNginx(t, addr, fmt.Sprintf(stockNginxServer, addr, server.URL))
	return testkit.NewSite("http://" + addr)
}

func TestSigningInWorksBehindNginxOnAnyPort(t *testing.T) {
	t.Parallel()
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	proxy := behindNginx(t, server)
	for _, test := range []struct {
		headers []string
		status  int
	}{
		{[]string{"Origin", proxy.URL}, http.StatusSeeOther}, // over plain HTTP, browsers send no Sec-Fetch-Site
		{[]string{"Origin", proxy.URL, "Sec-Fetch-Site", "same-origin"}, http.StatusSeeOther},
		{[]string{"Origin", "http://127.0.0.1:1", "Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{[]string{"Origin", "http://other.example:8080"}, http.StatusForbidden},
		{[]string{"Origin", "http://127.0.0.1.example:8080"}, http.StatusForbidden},
		{[]string{"Origin", "null", "Referer", proxy.URL}, http.StatusForbidden},
	} {
		reply := proxy.PostSignIn(t, server.LeadKey, "", test.headers...)
		testkit.Equal(t, fmt.Sprint("the status with ", test.headers), reply.Status, test.status)
	}
	direct := server.PostSignIn(t, server.LeadKey, "", "Origin", proxy.URL)
	testkit.Equal(t, "the status for another port, where Host has its own", direct.Status, http.StatusForbidden)

	// With no traces yet, the page says where to send them.
	page := get(t, proxy, "/traces", "", "Cookie", proxy.SignIn(t, server.LeadKey), "Referer", proxy.URL+"/signin")
	testkit.Contains(t, string(page.Body), proxy.URL)
}

func TestALongLinkSurvivesSigningInBehindNginx(t *testing.T) {
	t.Parallel()
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	proxy := behindNginx(t, server)
	link := "/traces?q=" + url.QueryEscape(strings.Repeat("配送", 300))

	asked := get(t, proxy, link, "")
	testkit.Equal(t, "the status when signed out", asked.Status, http.StatusUnauthorized)
	testkit.Contains(t, string(asked.Body), `action="/signin"`, html.EscapeString(link))
	fragment := get(t, proxy, "/queues", "", "HX-Request", "true", "HX-Current-URL", proxy.URL+link)
	testkit.Equal(t, "what a script is told", fragment.Header.Get("HX-Refresh"), "true")

	signedIn := proxy.PostSignIn(t, server.LeadKey, link, "Origin", proxy.URL)
	testkit.Equal(t, "the status of signing in", signedIn.Status, http.StatusOK)
	testkit.Contains(t, string(signedIn.Body), `http-equiv="refresh" content="0; url=`+html.EscapeString(link))
	testkit.Contains(t, signedIn.Header.Get("Set-Cookie"), "HttpOnly")
}
