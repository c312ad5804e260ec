package main

import (
	"strings"
	"testing"

	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// The harness checks every reply itself, so a run without an error shows that each section still works.
func TestEverySectionRunsAtATinySize(t *testing.T) {
	var out strings.Builder
	err := run(
		t.Context(),
		strings.Fields(
			"-spans 1000 -repeats 1 -huge-spans 600 -queue-items 10,40 -busy 1s -senders 1 -settle 0 -shapes whole,streamed,small,chat",
		),
		&out,
	)
	if err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	if strings.Contains(out.String(), "a wrong answer") {
		t.Errorf("a search for words went wrong:\n%s", &out)
	}
	_, targets, _ := strings.Cut(out.String(), "## Targets")
	for _, target := range []string{"Whole traces: peak memory", "Streamed traces: disk over", "Streamed traces: PostgreSQL's ingest", "Search for", "Slowest filter", "Agreement", "Adding spans", "Claim or submit", "Eight reviewers"} {
		if !strings.Contains(targets, "| "+target) {
			t.Errorf("the report has no target for %q:\n%s", target, targets)
		}
	}
}
