// Package handlers has a file for each screen. A handler reads the request,
// calls the API with the reviewer's own key, and renders a view.
package handlers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/session"
	"divergent/views/layout"
)

// Site is what all visits share.
type Site struct {
	API               *client.Client // with no key
	Sessions          *session.Store
	APIURL, PublicURL string
}

// Visit is one request.
type Visit struct {
	echo.Context
	site   *Site
	ctx    context.Context
	api    *client.Client
	caller domain.Caller
}

const visitKey = "visit"

func (s *Site) visit(c echo.Context) *Visit {
	if v, ok := c.Get(visitKey).(*Visit); ok {
		return v
	}
	v := &Visit{Context: c, site: s, ctx: c.Request().Context(), api: s.API}
	c.Set(visitKey, v)
	return v
}

// Anyone serves a page that needs no key.
func (s *Site) Anyone(handle func(*Visit) error) echo.HandlerFunc {
	return func(c echo.Context) error { return handle(s.visit(c)) }
}

// SignedIn serves a page with the visitor's key.
func (s *Site) SignedIn(handle func(*Visit) error) echo.HandlerFunc {
	return s.Anyone(func(v *Visit) (err error) {
		key := s.Sessions.Key(v.Request())
		if key == "" {
			return domain.Errorf(domain.Unauthorized, "sign in first")
		}
		v.api = s.API.WithKey(key)
		v.caller, err = v.api.Me(v.ctx)
		if err != nil {
			return err
		}
		return handle(v)
	})
}

func (v *Visit) isHtmx() bool { return v.Request().Header.Get("HX-Request") == "true" }

func (v *Visit) isSecure() bool { return strings.HasPrefix(v.origin(), "https:") }

// origin is the dashboard's address, as the visitor sees it.
func (v *Visit) origin() string { return cmp.Or(v.site.PublicURL, v.Scheme()+"://"+v.Request().Host) }

func (v *Visit) viewer() layout.Viewer {
	return layout.Viewer{Caller: v.caller, APIURL: cmp.Or(v.site.APIURL, v.origin()), Zone: v.zone()}
}

func (v *Visit) render(component templ.Component) error {
	return v.renderStatus(http.StatusOK, component)
}

func (v *Visit) renderStatus(status int, component templ.Component) error {
	page := templ.GetBuffer()
	defer templ.ReleaseBuffer(page)
	if err := component.Render(layout.WithViewer(v.ctx, v.viewer()), page); err != nil {
		return err
	}
	return v.HTMLBlob(status, page.Bytes())
}

// form is the posted fields, with the query's.
func (v *Visit) form() url.Values {
	values, _ := v.FormParams() // a form that can't be read has no fields, and the API then names one that it needs
	return values
}

// text is a form's field, trimmed, with the line ends that were typed.
func (v *Visit) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.FormValue(name), "\r\n", "\n"))
}

// inputError returns err if it is about what the visitor typed.
func inputError(err error) *domain.Error {
	if domain.HasCode(err, domain.InvalidRequest) {
		return inReviewersWords(domain.AsError(err))
	}
	return nil
}
