package domain

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the kind of a failure, as the API names it.
type Code string

// The kinds of failure.
const (
	Unauthorized   Code = "unauthorized"
	Forbidden      Code = "forbidden"
	NotFound       Code = "not_found"
	ScoreLimit     Code = "score_limit"
	Conflict       Code = "conflict"
	CursorExpired  Code = "cursor_expired"
	TooLarge       Code = "too_large"
	InvalidRequest Code = "invalid_request"
	RateLimited    Code = "rate_limited"
	Unavailable    Code = "unavailable"
)

// Status is the HTTP status that goes with the code.
func (c Code) Status() int {
	switch c {
	case Unauthorized:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case ScoreLimit, Conflict:
		return http.StatusConflict
	case CursorExpired:
		return http.StatusGone
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case InvalidRequest:
		return http.StatusUnprocessableEntity
	case RateLimited:
		return http.StatusTooManyRequests
	default:
		return http.StatusServiceUnavailable
	}
}

// Error is a failure whose message is safe to show to the caller.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Field   string `json:"field,omitzero" doc:"The parameter or field at fault, if there is one."`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid reports bad input. The message starts with the field's name, and should say what it accepts.
func Invalid(field, format string, args ...any) *Error {
	return &Error{Code: InvalidRequest, Field: field, Message: field + " " + fmt.Sprintf(format, args...)}
}

// AsError returns err as the caller may see it. Anything but an Error is the
// server's own trouble: its text stays out, and the caller is told to retry.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return Errorf(Unavailable, "the database is unavailable; try again shortly")
}

// HasCode reports whether err is an Error with this code.
func HasCode(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
