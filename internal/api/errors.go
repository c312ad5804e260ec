package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"divergent/internal/domain"
)

// Failure wraps every unsuccessful reply.
type Failure struct {
	Cause *domain.Error `json:"error"`
}

func (f *Failure) Error() string { return f.Cause.Message }

// GetStatus tells huma the HTTP status.
func (f *Failure) GetStatus() int { return f.Cause.Code.Status() }

// GetHeaders tells huma the headers that go with the status.
func (f *Failure) GetHeaders() http.Header {
	switch f.Cause.Code {
	case domain.Unauthorized:
		return http.Header{"Www-Authenticate": {"Bearer"}}
	case domain.Unavailable, domain.RateLimited:
		return http.Header{"Retry-After": {"2"}}
	default:
		return nil
	}
}

func failureOf(ctx context.Context, err error) *Failure {
	shown := domain.AsError(err)
	if shown.Code == domain.Unavailable && ctx.Err() == nil {
		slog.ErrorContext(ctx, "an API call failed", "error", err)
	}
	return &Failure{shown}
}

// WriteError answers with an error, for a route that writes its own reply.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	failure := failureOf(r.Context(), err)
	for name, values := range failure.GetHeaders() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(failure.GetStatus())
	_ = jsonFormat.Marshal(w, failure)
}

// huma makes its own errors through these variables.
func init() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		return &Failure{fromHuma(nil, status, message, causes)}
	}
	huma.NewErrorWithContext = func(ctx huma.Context, status int, message string, causes ...error) huma.StatusError {
		return &Failure{fromHuma(ctx.Operation(), status, message, causes)}
	}
}

func fromHuma(op *huma.Operation, status int, message string, causes []error) *domain.Error {
	if status == http.StatusRequestEntityTooLarge && op != nil {
		return domain.Errorf(domain.TooLarge, "a JSON body can be up to %d MiB", op.MaxBodyBytes>>20)
	}
	detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(causes...))
	if !ok || op == nil {
		return domain.Errorf(domain.InvalidRequest, "%s", message)
	}
	place, name, _ := strings.Cut(detail.Location, ".")
	if place == "body" {
		return domain.Errorf(domain.InvalidRequest, "%s", detail.Message)
	}
	var known []string
	for _, parameter := range op.Parameters {
		if parameter.Name == name && parameter.In == place {
			return domain.Invalid(name, "is not valid. It takes: %s", parameter.Schema.Description)
		} else if parameter.In == "query" {
			known = append(known, parameter.Name)
		}
	}
	if len(known) == 0 {
		known = []string{"none"}
	}
	return domain.Invalid(domain.Clip(name, 64), "is not a parameter of this call, which takes: %s",
		strings.Join(known, ", "))
}
