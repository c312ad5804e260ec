package web

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"divergent/internal/domain"
	"divergent/web/address"
)

// refuseCrossOrigin keeps other sites from posting forms with a visitor's cookie.
func refuseCrossOrigin(publicURL string) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if publicURL != "" {
		_ = protection.AddTrustedOrigin(address.OriginOf(publicURL)) // it has been checked
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if publicURL == "" {
				restorePort(c.Request())
			}
			if protection.Check(c.Request()) != nil {
				return domain.Errorf(domain.Forbidden,
					"this request came from another site, and was refused; behind a proxy, start div with --public-url")
			}
			return next(c)
		}
	}
}

// restorePort puts back the port that a proxy dropped from Host, as nginx's stock
// "Host $host" does. Without it, our own forms look foreign and our links lead nowhere.
//
// It trusts a page on another port of the same host only where the browser can't
// say that it is another origin. Such a page's server is sent our cookie anyway.
func restorePort(r *http.Request) {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" {
		return
	}
	page, err := url.Parse(cmp.Or(r.Header.Get("Origin"), r.Referer()))
	if err == nil && page.Host == r.Host+":"+page.Port() {
		r.Host = page.Host
	}
}
