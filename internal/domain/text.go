package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLabelLength bounds the names and ids that are kept outside a span's content.
const MaxLabelLength = 1000

// Label makes text from a trace fit for a database column. PostgreSQL can't hold
// NUL, so neither engine is given one. Filters pass through it too, and so still match.
func Label(text string) string {
	return strings.ReplaceAll(Clip(strings.ToValidUTF8(text, "\ufffd"), MaxLabelLength), "\x00", "\ufffd")
}

// Clip returns the first limit characters of text.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for offset := range text {
		limit--
		if limit < 0 {
			return text[:offset]
		}
	}
	return text
}

// checkText refuses text that is too long, or that a database couldn't give back unchanged.
func checkText(field, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return errTooLong(field, limit, length)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Invalid(field, "must be UTF-8 text without NUL characters")
	}
	return nil
}

// MaxNameLength bounds the name of an org, a key or a queue.
const MaxNameLength = 100

// CleanName trims the name of an org, a key or a queue, and checks it.
func CleanName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return "", Invalid(field, "is required: 1 to %d characters on one line", MaxNameLength)
	}
	return name, checkText(field, name, MaxNameLength)
}

// Optional is nil for the zero value, which the API writes as null.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero undoes Optional.
func OrZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
