package receiver

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"

	"google.golang.org/grpc/codes"

	"divergent/internal/domain"
	"divergent/internal/ingest"
)

// failure is an export's error, with the HTTP status that it gets.
type failure struct {
	status  int
	message string
}

func (f *failure) Error() string { return f.message }

// errPanicked is a 500, which exporters don't retry: the same request would only fail again.
var errPanicked = &failure{
	http.StatusInternalServerError,
	"a fault in the server kept it from reading this request; its log has the details",
}

// survive runs an export, and makes a panic that request's failure.
func survive(ctx context.Context, export func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.ErrorContext(ctx, "reading an export panicked", "cause", cause, "stack", string(debug.Stack()))
			err = errPanicked
		}
	}()
	return export()
}

func unreadable(err error) error {
	if errors.Is(err, ingest.ErrTooRepetitive) {
		return &failure{http.StatusRequestEntityTooLarge, err.Error()}
	}
	return &failure{http.StatusBadRequest, err.Error()}
}

// failureOf makes trouble with the database a 503: exporters retry that, and drop the batch on a 500.
func failureOf(ctx context.Context, err error) *failure {
	if known, ok := errors.AsType[*failure](err); ok {
		return known
	}
	shown := domain.AsError(err)
	if shown.Code == domain.Unavailable && ctx.Err() == nil {
		slog.ErrorContext(ctx, "could not store an export", "error", err)
	}
	return &failure{shown.Code.Status(), shown.Message}
}

func (f *failure) code() codes.Code {
	switch f.status {
	case http.StatusBadRequest:
		return codes.InvalidArgument
	case http.StatusUnauthorized:
		return codes.Unauthenticated
	case http.StatusForbidden:
		return codes.PermissionDenied
	case http.StatusRequestEntityTooLarge, http.StatusTooManyRequests:
		return codes.ResourceExhausted
	case http.StatusUnsupportedMediaType, http.StatusMethodNotAllowed:
		return codes.Unimplemented
	case http.StatusInternalServerError:
		return codes.Internal
	default:
		return codes.Unavailable
	}
}

func (f *failure) asAPIError() *domain.Error {
	code := domain.InvalidRequest
	switch f.status {
	case http.StatusRequestEntityTooLarge:
		code = domain.TooLarge
	case http.StatusServiceUnavailable:
		code = domain.Unavailable
	}
	return domain.Errorf(code, "%s", f.message)
}
