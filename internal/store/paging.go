package store

import (
	"strconv"
	"strings"

	"divergent/internal/domain"
)

// MakeCursor writes a letter that says which list the cursor is for, then its numbers with dots between.
func MakeCursor(list string, numbers ...int64) *string {
	for _, number := range numbers {
		list += "." + strconv.FormatUint(uint64(number), 36)
	}
	return &list
}

// ParseCursor undoes MakeCursor.
func ParseCursor(field, list, cursor string, numbers ...*int64) error {
	parts := strings.Split(cursor, ".")
	if parts[0] != list || len(parts) != len(numbers)+1 {
		return BadCursor(field)
	}
	for i, number := range numbers {
		parsed, err := strconv.ParseUint(parts[i+1], 36, 64)
		if err != nil {
			return BadCursor(field)
		}
		*number = int64(parsed)
	}
	return nil
}

// BadCursor is the error for a cursor that this list didn't give.
func BadCursor(field string) error {
	return domain.Invalid(field, "must be the cursor that the page before gave")
}

// Page cuts a result fetched with one row to spare, and reports whether that row was there.
func Page[T any](rows []T, limit int) (_ []T, more bool) {
	return rows[:min(len(rows), limit)], len(rows) > limit
}

// BatchRows is about how many rows one transaction deletes, while a reviewer's score may be waiting.
const BatchRows = 1000
