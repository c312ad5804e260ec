// Package web is the dashboard's HTTP server. It has no key and no database of
// its own: every call to the API carries the signed-in reviewer's key.
package web

import (
	"log/slog"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"divergent/handlers"
	"divergent/internal/client"
	"divergent/session"
	"divergent/web/address"
)

// Options configure the dashboard.
type Options struct {
	API           *client.Client
	APIURL        string // where apps reach the API, if not at the dashboard's own address
	PublicURL     string
	SessionSecret string
}

// No inline script or style, and no request to anywhere else, whatever a trace holds.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; " +
	"img-src 'self' data:; media-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// New makes the dashboard.
func New(options Options) http.Handler {
	site := &handlers.Site{
		API:       options.API,
		Sessions:  session.New(options.SessionSecret, address.PrefixOf(options.PublicURL)),
		APIURL:    options.APIURL,
		PublicURL: options.PublicURL,
	}
	e := echo.New()
	e.HTTPErrorHandler = site.HandleError
	e.Pre(site.TakeProject)
	e.Use(
		middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: logPanic}),
		middleware.SecureWithConfig(middleware.SecureConfig{
			ContentSecurityPolicy: contentSecurityPolicy,
			ContentTypeNosniff:    "nosniff",
			XFrameOptions:         "DENY",
			ReferrerPolicy:        "same-origin",
		}),
		keepPrivate,
		refuseCrossOrigin(options.PublicURL),
		middleware.BodyLimitWithConfig(middleware.BodyLimitConfig{Limit: "2M", Skipper: takesFile}),
	)
	addRoutes(e, site)
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.EnableZstd(false))
	if err != nil {
		panic(err) // the options are constants
	}
	return compress(e)
}

// takesFile reports whether a route reads its body as it arrives, and bounds what it keeps of it.
func takesFile(c echo.Context) bool { return c.Path() == "/import" || c.Path() == "/import/preview" }

func logPanic(c echo.Context, err error, stack []byte) error {
	slog.Error("a page panicked", "route", c.Path(), "error", err, "stack", string(stack))
	return err
}

// keepPrivate keeps prompts out of caches, where they would outlive signing out.
func keepPrivate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("Cache-Control", "no-store")
		c.Response().Header().Add("Vary", "HX-Request")
		return next(c)
	}
}
