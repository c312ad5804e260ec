package otlp

import (
	"fmt"
	"strings"
)

// MismatchError reports JSON of another type than OTLP has at that place.
type MismatchError struct {
	Expected string
	Pointer  string // RFC 6901
	Offset   int64  // in bytes
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("expected %s at byte %d (%.200q)", e.Expected, e.Offset, e.Pointer)
}

// IgnoredError reports JSON that has no records where OTLP has them, but has something under other names.
// OTLP has unknown fields ignored, so without it another tool's file would be taken for an empty request.
type IgnoredError struct {
	Names    []string
	Expected string // the path at which records belong
}

func (e *IgnoredError) Error() string {
	return fmt.Sprintf("nothing is at %s, and these fields were ignored: %s", e.Expected, strings.Join(e.Names, ", "))
}
