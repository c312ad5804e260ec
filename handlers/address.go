package handlers

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"divergent/internal/domain"
	"divergent/web/address"
)

// TakeProject takes the project out of a request's address before it is routed, and puts it into any redirect.
func (s *Site) TakeProject(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		v := s.visit(c)
		c.Request().URL, v.namedProject = address.WithoutProject(c.Request().URL)
		c.Response().Before(func() { v.base().Headers(c.Response().Header()) })
		return next(c)
	}
}

// base is what goes in front of this visit's addresses.
func (v *Visit) base() address.Base {
	return address.Base{Prefix: address.PrefixOf(v.site.PublicURL), Project: v.caller.Project.Slug}
}

// enterProject moves the visit into the project that its address names. An address that names
// none is the default project's or, for someone with no role there, their own.
func (v *Visit) enterProject() error {
	caller, err := v.caller.In(cmp.Or(v.namedProject, domain.DefaultProject))
	if err != nil && v.namedProject != "" {
		return err
	}
	v.caller = caller
	v.api = v.api.InProject(caller.Project.Slug)
	return nil
}

// lacksProjectInAddress reports whether a page's address would mean another project to someone else.
func (v *Visit) lacksProjectInAddress() bool {
	isPage := v.Request().Method == http.MethodGet && !v.isHtmx()
	return isPage && v.namedProject == "" && v.caller.Project.Slug != domain.DefaultProject
}

// InAnyProject lets a link with only a trace's id find it in another of the visitor's projects.
func InAnyProject(handle func(*Visit) error) func(*Visit) error {
	return func(v *Visit) error {
		err := handle(v)
		if !domain.HasCode(err, domain.NotFound) || v.hasTrace(v.caller.Project) {
			return err
		}
		for _, each := range v.caller.Projects {
			if v.hasTrace(each.Project) {
				return v.goTo(address.In(each.Slug, v.Request().URL.RequestURI()))
			}
		}
		return err
	}
}

func (v *Visit) hasTrace(project domain.Project) bool {
	_, err := v.api.InProject(project.Slug).Trace(v.ctx, v.Param("trace"), domain.SpanQuery{Limit: 1})
	return err == nil
}
