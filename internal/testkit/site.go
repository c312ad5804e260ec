package testkit

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit/captures"
)

// Site is a server, seen from outside.
type Site struct {
	URL string
	api *client.Client
}

// NewSite points at a server.
func NewSite(url string) Site { return Site{url, client.New(url)} }

// Client calls the site with a key.
func (s Site) Client(key string) *client.Client { return s.api.WithKey(key) }

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Try makes a request. Headers are names and values in turn. Redirects aren't followed.
func (s Site) Try(method, path, key string, body []byte, headers ...string) (Reply, error) {
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, body}, err
}

// Export posts a protobuf trace request, whatever comes of it.
func (s Site) Export(key string, request []byte) (Reply, error) {
	return s.Try(http.MethodPost, "/v1/traces", key, request, "Content-Type", "application/x-protobuf")
}

// Send posts spans, and fails the test unless all are accepted.
func (s Site) Send(t Failer, key string, spans ...Span) {
	t.Helper()
	if reply := Must(s.Export(key, Request(spans...)))(t); reply.Status != http.StatusOK || len(reply.Body) > 0 {
		t.Fatalf("sending spans: %d %q", reply.Status, reply.Body)
	}
}

// SendCapture posts what a real exporter sent.
func (s Site) SendCapture(t Failer, key string, capture captures.Capture) {
	t.Helper()
	for _, request := range capture.Requests {
		if reply := Must(
			s.Try(http.MethodPost, "/v1/traces", key, request.Body, "Content-Type", request.ContentType),
		)(t); reply.Status != http.StatusOK {
			t.Fatalf("sending %s: %d %q", capture.Name, reply.Status, reply.Body)
		}
	}
}

// FormType is the content type of a posted form.
const FormType = "application/x-www-form-urlencoded"

// PostSignIn posts the dashboard's sign-in form, whatever comes of it.
func (s Site) PostSignIn(t Failer, key, next string, headers ...string) Reply {
	t.Helper()
	form := url.Values{"key": {key}, "next": {next}}.Encode()
	return Must(s.Try(http.MethodPost, "/signin", "", []byte(form), append(headers, "Content-Type", FormType)...))(t)
}

// SignIn returns a session as a Cookie header.
func (s Site) SignIn(t Failer, key string) string {
	t.Helper()
	reply := s.PostSignIn(t, key, "")
	Equal(t, "the status of signing in", reply.Status, http.StatusSeeOther)
	cookie := Must(http.ParseSetCookie(reply.Header.Get("Set-Cookie")))(t)
	return cookie.Name + "=" + cookie.Value
}

// AddKey has a lead make a key with one of the preset roles.
func AddKey(t Failer, lead *client.Client, name, role string) domain.Key {
	t.Helper()
	preset, _ := domain.RoleNamed(role)
	return Must(
		lead.CreateKey(context.Background(), domain.NewKey{Name: name, Kind: preset.Kind, Scopes: preset.Scopes}),
	)(t)
}

// Authorized is an HTTP client that sends an Authorization header with every request.
func Authorized(base http.RoundTripper, authorization string) *http.Client {
	return &http.Client{Transport: authorized{base, authorization}}
}

type authorized struct {
	base          http.RoundTripper
	authorization string
}

func (a authorized) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", a.authorization)
	return a.base.RoundTrip(request)
}
