package mcp

import (
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/web/address"
)

// Handler serves the tools over stateless streamable HTTP, calling api with each request's key and project.
func Handler(api *client.Client, publicURL string) http.Handler {
	withKey := func(header http.Header) *client.Client {
		inProject := api.InProject(header.Get(domain.ProjectHeader))
		words := strings.Fields(header.Get("Authorization"))
		if len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
			return inProject.WithKey(words[1])
		}
		return inProject.WithKey("")
	}
	// The tools' schemas take memory that a server with no agents can do without.
	server := sync.OnceValue(func() *mcp.Server {
		return newServer(func(request *mcp.CallToolRequest) *client.Client { return withKey(request.Extra.Header) })
	})
	transport := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server() },
		&mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
			// That check refuses a reverse proxy on this machine. A page that rebinds DNS has no key, and is refused anyway.
			DisableLocalhostProtection: true,
		},
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isForeign(r, publicURL) {
			refuse(w, domain.Errorf(domain.Forbidden, "a page on another site can't call these tools"))
			return
		}
		if _, err := withKey(r.Header).Me(r.Context()); err != nil {
			refuse(w, domain.AsError(err))
			return
		}
		serveMessage(w, r, transport)
	})
}

// isForeign reports whether a browser sent a request from another site. Other clients send no Origin.
func isForeign(r *http.Request, publicURL string) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return false
	}
	if publicURL != "" {
		return !strings.EqualFold(origin, address.OriginOf(publicURL))
	}
	parsed, err := url.Parse(origin)
	return err != nil || !strings.EqualFold(parsed.Host, r.Host)
}

func refuse(w http.ResponseWriter, cause *domain.Error) {
	switch cause.Code {
	case domain.Unauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case domain.Unavailable, domain.RateLimited:
		w.Header().Set("Retry-After", "2")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cause.Code.Status())
	_ = json.MarshalWrite(w, failure{cause}, domain.JSONOutput)
}
