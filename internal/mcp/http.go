package mcp

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// Handler serves the tools over stateless streamable HTTP, calling api with each request's key.
func Handler(api *client.Client) http.Handler {
	withKey := func(header http.Header) *client.Client {
		if words := strings.Fields(header.Get("Authorization")); len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
			return api.WithKey(words[1])
		}
		return api.WithKey("")
	}
	server := newServer(func(request *mcp.CallToolRequest) *client.Client { return withKey(request.Extra.Header) })
	transport := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
			// That check refuses a reverse proxy on this machine. A page that rebinds DNS has no key, and is refused anyway.
			DisableLocalhostProtection: true,
		},
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := withKey(r.Header).Me(r.Context()); err != nil {
			refuse(w, domain.AsError(err))
			return
		}
		transport.ServeHTTP(w, r)
	})
}

func refuse(w http.ResponseWriter, cause *domain.Error) {
	if cause.Code == domain.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	} else {
		w.Header().Set("Retry-After", "2")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cause.Code.Status())
	_ = json.MarshalWrite(w, failure{cause}, domain.JSONOutput)
}
