package captures

import (
	"embed"
	"io/fs"
	"testing"
)

//go:embed cases
var cases embed.FS

// Case returns a small request that stands for one kind of content, such as a recording or a citation.
// The mastra and google-adk cases are those libraries' own output against a mock model. The others were written for
// this project, those that are named after a library from its source.
func Case(t testing.TB, name string) Capture {
	t.Helper()
	paths, err := fs.Glob(cases, "cases/"+name+".*")
	if err != nil || len(paths) != 1 {
		t.Fatalf("no case named %s", name)
	}
	body, err := cases.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return Capture{Name: name, Requests: []Request{requestIn(paths[0], body)}}
}
