package testkit

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Equal fails the test unless two values are deeply equal.
func Equal[T any](t Failer, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %.1500s\nwant %.1500s", what, show(got), show(want))
	}
}

// show prefers JSON, which follows pointers.
func show(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil || string(encoded) == "{}" {
		return fmt.Sprintf("%+v", value)
	}
	return string(encoded)
}

// Contains fails the test unless a text has each of some parts.
func Contains(t Failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks fails the test if a text has any of some parts.
func Lacks(t Failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%.3000q", part, text)
		}
	}
}
