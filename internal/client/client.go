// Package client calls the REST API. The dashboard, the CLI and MCP reach data
// only through it, with the caller's own key, so rules and permissions are written once.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/domain"
	"divergent/internal/version"
)

// Client calls one server with one key. A failure that the server reports is a
// *domain.Error; not reaching the server is an *UnreachableError.
type Client struct {
	baseURL string
	key     string
	project string // a slug; none for the key's own
	http    *http.Client
}

// UnreachableError reports that no answer came from the API.
type UnreachableError struct {
	URL string
	Err error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("can't reach Divergent at %s: %v", e.URL, e.Err)
}
func (e *UnreachableError) Unwrap() error { return e.Err }

// ParseBaseURL checks a server's address, and returns it without a slash at the end.
func ParseBaseURL(address string) (string, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" || parsed.User != nil ||
		parsed.RawQuery != "" {
		return "", errors.New("must be an address like http://127.0.0.1:7420 or https://divergent.example.com")
	}
	return strings.TrimRight(parsed.String(), "/"), nil
}

// New makes a client, with no key yet, for the server at baseURL.
func New(baseURL string) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	transport.ResponseHeaderTimeout = 2 * time.Minute
	return newClient(baseURL, transport)
}

func newClient(baseURL string, transport http.RoundTripper) *Client {
	// Following a redirect could turn a write into a GET that seems to succeed.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{baseURL: baseURL, http: &http.Client{Transport: transport, CheckRedirect: stay}}
}

// WithKey returns a client that sends this key. It shares connections with the first.
func (c *Client) WithKey(key string) *Client {
	keyed := *c
	keyed.key = strings.TrimSpace(key)
	return &keyed
}

// InProject returns a client whose calls work in the project with this slug or, with none, in the key's own.
func (c *Client) InProject(slug string) *Client {
	moved := *c
	moved.project = strings.TrimSpace(slug)
	return &moved
}

// BaseURL is the server's address.
func (c *Client) BaseURL() string { return c.baseURL }

func (c *Client) unreachable(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // its URL may hold what someone searched for
	}
	return &UnreachableError{c.baseURL, err}
}

func (c *Client) send(ctx context.Context, method, path, contentType string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "div/"+version.String())
	request.Header.Set("Content-Type", contentType)
	if c.key != "" {
		request.Header.Set("Authorization",
			"Bearer "+url.PathEscape(c.key)) // a real key needs no escaping; a mistyped one may
	}
	if c.project != "" {
		request.Header.Set(domain.ProjectHeader, url.PathEscape(c.project))
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(err)
	}
	return response, nil
}

// open makes a call, and returns the response if it succeeded.
func (c *Client) open(ctx context.Context, method, path string, query, body any) (_ *http.Response, err error) {
	var encoded []byte
	if body != nil {
		encoded, err = json.Marshal(body)
		if err != nil {
			return nil, domain.Errorf(domain.InvalidRequest, "text must be valid UTF-8, and numbers finite")
		}
	}
	if query != nil {
		path += "?" + domain.EncodeQuery(query).Encode()
	}
	response, err := c.send(ctx, method, path, "application/json", encoded)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	var failure struct {
		Error *domain.Error `json:"error"`
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), &failure) != nil || failure.Error == nil {
		return nil, c.unreachable(fmt.Errorf("something else answered %s", response.Status))
	}
	return nil, failure.Error
}

// call makes a call, and returns its data.
func call[T any](ctx context.Context, c *Client, method, path string, query, body any) (T, error) {
	var reply struct {
		Data T `json:"data"`
	}
	response, err := c.open(ctx, method, path, query, body)
	if err != nil {
		return reply.Data, err
	}
	defer response.Body.Close()
	if err := json.UnmarshalRead(response.Body, &reply, domain.JSONOutput); err != nil {
		return reply.Data, c.unreachable(fmt.Errorf("its reply could not be read: %w", err))
	}
	return reply.Data, nil
}

func get[T any](ctx context.Context, c *Client, path string, query any) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, query, nil)
}

func post[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPost, path, nil, body)
}

func put[T any](ctx context.Context, c *Client, path string, body any) (T, error) {
	return call[T](ctx, c, http.MethodPut, path, nil, body)
}

func remove(ctx context.Context, c *Client, path string, query any) (domain.Deleted, error) {
	return call[domain.Deleted](ctx, c, http.MethodDelete, path, query, nil)
}

// at builds a path whose segments stay segments, whatever they hold.
func at(segments ...string) string {
	path := "/api"
	for _, segment := range segments {
		if segment == "" {
			segment = " "
		}
		path += "/" + strings.ReplaceAll(url.PathEscape(segment), ".", "%2E")
	}
	return path
}

// Health says what keeps the server from working in full, or is nil.
func (c *Client) Health(ctx context.Context) error { return c.probe(ctx, "/healthz") }

// Ready is nil if the server can at least read its data.
func (c *Client) Ready(ctx context.Context) error { return c.probe(ctx, "/readyz") }

func (c *Client) probe(ctx context.Context, path string) error {
	response, err := c.send(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return domain.Errorf(domain.Unavailable, "the API can't be reached")
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	cause, _ := io.ReadAll(io.LimitReader(response.Body, 200))
	return domain.Errorf(domain.Unavailable, "%s", bytes.TrimSpace(cause))
}
