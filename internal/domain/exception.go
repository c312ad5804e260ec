package domain

import "strings"

// ExceptionEvent is the name of a span event that records an exception.
const ExceptionEvent = "exception"

// IsException reports whether an event with this name records an exception.
// A log record is named for what failed, as in gen_ai.client.operation.exception.
func IsException(eventName string) bool {
	return eventName == ExceptionEvent || strings.HasSuffix(eventName, "."+ExceptionEvent)
}
