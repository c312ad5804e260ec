package handlers

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/views/layout"
)

// HandleError shows any handler's error. A script's request gets it as JSON,
// to put beside the field at fault: the form is never redrawn, so nothing typed is lost.
func (s *Site) HandleError(err error, c echo.Context) {
	v := s.visit(c)
	if c.Response().Committed || v.ctx.Err() != nil {
		return
	}
	switch shown := v.explain(err); {
	case shown.Code == domain.Unauthorized:
		_ = v.askToSignIn()
	case v.isHtmx():
		_ = v.JSON(shown.Code.Status(), shown)
	default:
		_ = v.renderStatus(shown.Code.Status(), layout.ErrorPage(shown))
	}
}

func (v *Visit) explain(err error) *domain.Error {
	if known, ok := errors.AsType[*domain.Error](err); ok {
		return inReviewersWords(known)
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		if routing.Code == http.StatusRequestEntityTooLarge {
			return domain.Errorf(domain.TooLarge, "this is too much to send at once")
		}
		return domain.Errorf(domain.NotFound, "there is no such page")
	}
	slog.ErrorContext(v.ctx, "a page failed", "route", v.Path(), "error", err)
	if _, ok := errors.AsType[*client.UnreachableError](err); ok {
		return domain.Errorf(domain.Unavailable, "the API can't be reached; try again shortly")
	}
	return domain.Errorf(domain.Unavailable, "something went wrong on the server; try again shortly")
}
