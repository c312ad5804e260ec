package importer

import (
	"maps"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/importer/format"
)

// MostProblems is how many of a file's problems are named. The wrong kind of file has one on every line.
const MostProblems = 100

// Result is what came of importing a file.
type Result struct {
	Counts
	Format    string
	BytesRead int64            // of the file as it is, compressed or not
	Problems  []format.Problem // the first MostProblems
	Filter    domain.Filter    // keeps the traces that came from this file; empty if it has none
}

// Counts says how much the server took, whether or not it had it already.
type Counts struct {
	Sessions      int            `json:"sessions,omitzero"` // made of conversations in records
	Traces        int            `json:"traces"`
	Spans         int            `json:"spans"`
	KnownSpans    int            `json:"known_spans"` // those of Spans that were there already
	RefusedSpans  int            `json:"refused_spans"`
	LogEvents     int            `json:"log_events"`
	Scores        int            `json:"scores"`
	KnownScores   int            `json:"known_scores"`     // those of Scores that were there already
	ChangedScores int            `json:"changed_scores"`   // those of Scores that replaced their author's earlier one
	Others        map[string]int `json:"others,omitempty"` // by noun, like "ruling"
	Skipped       int            `json:"skipped"`          // metrics, and log records that aren't GenAI events
	Faults        int            `json:"faults"`           // rows, lines, scores and files that were left out
}

// Add counts more.
func (c *Counts) Add(more Counts) {
	c.Sessions += more.Sessions
	c.Traces += more.Traces
	c.Spans += more.Spans
	c.RefusedSpans += more.RefusedSpans
	c.LogEvents += more.LogEvents
	c.Scores += more.Scores
	c.KnownScores += more.KnownScores
	c.ChangedScores += more.ChangedScores
	c.KnownSpans += more.KnownSpans
	c.Skipped += more.Skipped
	c.Faults += more.Faults
	if len(more.Others) == 0 {
		return
	}
	others := maps.Clone(more.Others) // a copy of the counts, as progress gives, keeps its own map
	for noun, count := range c.Others {
		others[noun] += count
	}
	c.Others = others
}

// IsEmpty reports whether nothing was imported.
func (c Counts) IsEmpty() bool { return c.Spans+c.LogEvents+c.Scores+len(c.Others) == 0 }

// IsComplete reports whether nothing was left out.
func (c Counts) IsComplete() bool { return c.Faults+c.RefusedSpans == 0 }

// Overlaps says how the file met what the project had, in phrases like "3 scores there already".
func (c Counts) Overlaps() (phrases []string) {
	add := func(count int, noun, what string) {
		if count > 0 {
			phrases = append(phrases, words.Count(count, noun)+" "+what)
		}
	}
	add(c.KnownSpans, "span", "there already")
	add(c.KnownScores, "score", "there already")
	add(c.ChangedScores, "earlier score", "replaced")
	return phrases
}

// Describe is like "9 spans in 2 traces and 6 scores".
func (c Counts) Describe() string {
	var parts []string
	add := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, words.Count(count, noun))
		}
	}
	add(c.Spans, "span")
	if c.Spans > 0 {
		parts[0] += " in " + words.Count(c.Traces, "trace")
	}
	add(c.Sessions, "session")
	add(c.LogEvents, "log event")
	add(c.Scores, "score")
	for _, noun := range slices.Sorted(maps.Keys(c.Others)) {
		add(c.Others[noun], noun)
	}
	if len(parts) == 0 {
		return "nothing"
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
