// Package figures turns the scores of one name into the figures that a lead reads.
// It does no I/O. docs/audit-methods.md explains each figure.
package figures

import "divergent/internal/domain"

// Target is what is judged: store.Target, less the trace id that no figure needs.
type Target struct {
	Trace int64 // the trace's key
	Part  domain.TracePart
}

// Key is the same for all that is said of one target. A session's scores may be on any of its turns.
func (t Target) Key() Target {
	if t.Part.IsSession() {
		t.Trace = 0
	}
	return t
}

// Rating is one author's value for one target.
type Rating struct {
	Target
	Author *domain.Author // one shared pointer for each author
	Value  domain.Value
}

// Effort is one person's work in queues.
type Effort struct {
	Author         *domain.Author
	Reviews, Skips int
	Seconds        []float64 // from claim to first submission, for each review
}

// Disputed is a target that people gave different values.
type Disputed struct {
	Target
	Width float64 // from 0 to 1
	Ruled bool
}
