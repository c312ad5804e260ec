// Package handlers has a file for each screen. A handler reads the request,
// calls the API with the reviewer's own key, and renders a view.
package handlers

import (
	"bytes"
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
	"divergent/views/account"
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

	namedProject string // the slug in the address, if any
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

// SignedIn serves a page with the visitor's key, in the project that its address names.
func (s *Site) SignedIn(handle func(*Visit) error) echo.HandlerFunc {
	return s.Anyone(func(v *Visit) error {
		if err := v.identify(); err != nil {
			return err
		}
		if err := v.enterProject(); err != nil {
			return err
		}
		if len(v.caller.Projects) == 0 {
			return v.renderStatus(http.StatusForbidden, account.Waiting())
		}
		if v.lacksProjectInAddress() {
			return v.goTo(v.Request().URL.RequestURI())
		}
		return handle(v)
	})
}

// identify finds whose key the cookie carries, and makes the visit's calls with it.
func (v *Visit) identify() error {
	key := v.site.Sessions.Key(v.Request())
	if key == "" {
		return domain.Errorf(domain.Unauthorized, "sign in first")
	}
	if err := v.useKey(key); err != nil || v.caller.SignInID != "" {
		return err
	}
	// The cookie carries the person's own key, as the first version's did. That is a sign-in by key.
	options, err := v.api.SignInOptions(v.ctx)
	if options.ProviderOnly {
		return domain.Errorf(domain.Unauthorized, "sign in again")
	}
	return err
}

func (v *Visit) useKey(key string) error {
	api := v.site.API.WithKey(key)
	caller, err := api.Me(v.ctx)
	if domain.HasCode(err, domain.RateLimited) { // the API limits only keys that are wrong
		return domain.Errorf(domain.Unauthorized, "sign in again")
	}
	if err != nil {
		return err
	}
	v.api, v.caller = api, caller
	if caller.Project.Slug == "" && len(caller.Projects) > 0 { // their role in the key's own project has ended
		v.caller, err = caller.In(caller.Projects[0].Slug)
	}
	return err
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
	html, err := v.html(component, page)
	if err != nil {
		return err
	}
	return v.HTMLBlob(status, html)
}

// html renders a component for this visitor, in a buffer. All HTML goes through here, to have its addresses completed.
func (v *Visit) html(component templ.Component, buffer *bytes.Buffer) ([]byte, error) {
	err := component.Render(layout.WithViewer(v.ctx, v.viewer()), buffer)
	return v.base().Page(buffer.Bytes()), err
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
