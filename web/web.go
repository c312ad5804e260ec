// Package web is the dashboard's HTTP server.
package web

import (
	"net/http"

	"divergent/internal/client"
)

// Options configure the dashboard.
type Options struct {
	API                              *client.Client
	APIURL, PublicURL, SessionSecret string
}

// New makes the dashboard.
func New(Options) http.Handler { return http.NotFoundHandler() }
