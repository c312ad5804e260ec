package apitest

import (
	"encoding/json"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// AsJSON writes a value for a message or a body.
func AsJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// CodeOf is the code that a call failed with, or nothing if it succeeded.
func CodeOf[T any](_ T, err error) domain.Code {
	if err == nil {
		return ""
	}
	return domain.AsError(err).Code
}

// Refused checks a reply's status, its error code, and that its message has each of some words.
func Refused(t Failer, reply Reply, status int, code domain.Code, words ...string) {
	t.Helper()
	var body struct{ Error domain.Error }
	if err := json.Unmarshal(reply.Body, &body); err != nil || reply.Status != status || body.Error.Code != code {
		t.Fatalf("got %d %.500s, want %d %s %q", reply.Status, reply.Body, status, code, words)
	}
	Contains(t, body.Error.Message, words...)
}

// DataOf unwraps a successful reply.
func DataOf[T any](t Failer, reply Reply) T {
	t.Helper()
	var body struct{ Data T }
	if err := json.Unmarshal(reply.Body, &body); err != nil || reply.Status >= 300 {
		t.Fatalf("got %d %.500s (%v)", reply.Status, reply.Body, err)
	}
	return body.Data
}
