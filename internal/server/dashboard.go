package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"divergent/internal/client"
	"divergent/web"
)

// DashboardOptions are those of `div dashboard`.
type DashboardOptions struct {
	Addr, APIURL, PublicURL string
	SessionSecret           string
	DataDir                 string // where a secret is kept, if none is given
}

// Dashboard runs the dashboard alone, in front of an API elsewhere, until ctx ends.
func Dashboard(ctx context.Context, options DashboardOptions, out io.Writer) error {
	listener, err := listen(ctx, options.Addr, "--addr")
	if err != nil {
		return err
	}
	defer listener.Close()
	if options.SessionSecret == "" {
		options.SessionSecret, err = keptSecret(filepath.Join(options.DataDir, "session-secret"))
		if err != nil {
			return fmt.Errorf("keeping the session secret: %w; set DIVERGENT_SESSION_SECRET instead", err)
		}
	}
	api := client.New(options.APIURL)
	mux := http.NewServeMux()
	mux.Handle(
		"/",
		web.New(
			web.Options{API: api, APIURL: options.APIURL, PublicURL: options.PublicURL, SessionSecret: options.SessionSecret},
		),
	)
	mux.Handle("GET /healthz", health(api.Health))
	mux.Handle("GET /readyz", health(api.Ready))
	fmt.Fprintf(out, "The dashboard is running at %s, in front of %s\n", addressOf(listener, options.PublicURL),
		options.APIURL)
	return run(ctx, listener, underPublicPath(options.PublicURL, mux))
}

// keptSecret reads the secret in a file, making it first if need be. Linking a
// finished file into place means that dashboards starting at once agree on it.
func keptSecret(path string) (string, error) {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		draft := path + "." + rand.Text()
		defer os.Remove(draft)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(draft, []byte(rand.Text()+rand.Text()), 0o600), os.Link(draft, path))
		if err != nil && !errors.Is(err, os.ErrExist) {
			return "", err
		}
	}
	secret, err := os.ReadFile(path)
	if err == nil && len(secret) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return string(secret), err
}
