// Package captures gives tests the output of real exporters, with the right
// reading of each. Small apps called a mock of OpenAI, Anthropic and Gemini,
// the libraries wrote the spans, and the expected values come from the mock's log.
package captures

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"testing"
)

//go:embed testdata
var files embed.FS

// Capture is what one library sent, in order, and what it should be read as.
type Capture struct {
	Name     string
	Requests []Request
	Traces   []Trace `json:"traces"`
}

// Request is the body of one OTLP trace export.
type Request struct {
	ContentType string
	Body        []byte
}

// Trace is the expected summary of a trace.
type Trace struct {
	ID           string  `json:"id"`
	Name         string  `json:"name"`
	SpanCount    int     `json:"span_count"`
	ErrorCount   int     `json:"error_count"`
	InputTokens  int64   `json:"input_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	SessionID    *string `json:"session_id"`
	UserID       *string `json:"user_id"`
	Environment  *string `json:"environment"`
	Spans        []Span  `json:"spans"`
}

// Span is the expected reading of a span. A field left out is not checked.
type Span struct {
	ID             string   `json:"id"`
	Name           string   `json:"name"`
	Kind           string   `json:"kind"`
	Model          any      `json:"model"` // a name, or a list of names that are all right
	InputTokens    *int64   `json:"input_tokens"`
	OutputTokens   *int64   `json:"output_tokens"`
	InputRoles     []string `json:"input_roles"`
	OutputRoles    []string `json:"output_roles"`
	InputContains  []string `json:"input_contains"` // substrings of the JSON, in order
	OutputContains []string `json:"output_contains"`
}

// All returns every capture.
func All(t testing.TB) []Capture {
	t.Helper()
	folders, err := files.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	all := make([]Capture, len(folders))
	for i, folder := range folders {
		all[i] = Named(t, folder.Name())
	}
	return all
}

// Named returns the capture in one folder.
func Named(t testing.TB, name string) Capture {
	t.Helper()
	paths, err := fs.Glob(files, path.Join("testdata", name, "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no capture named %s", name)
	}
	capture := Capture{Name: name}
	for _, file := range paths {
		body, err := files.ReadFile(file)
		switch {
		case err != nil:
		case path.Base(file) == "expected.json":
			err = json.Unmarshal(body, &capture)
		default:
			capture.Requests = append(capture.Requests, requestIn(file, body))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return capture
}

func requestIn(file string, body []byte) Request {
	if strings.HasSuffix(file, ".pb") {
		return Request{"application/x-protobuf", body}
	}
	return Request{"application/json", body}
}
