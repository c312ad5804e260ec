// Package sample generates the traces, scores and review work that a new org can
// load to see the product in use. All of it is made up, and marked as generated.
package sample

import (
	"time"

	"divergent/internal/domain"
)

// Set is everything to load.
type Set struct {
	Authors  []domain.NewKey
	Criteria []domain.Criterion
	Queue    domain.QueueSettings
	Traces   []Trace // oldest first

	Preferences []Preference
}

// Trace is one trace, with all that the generated authors did with it.
type Trace struct {
	ID          string
	ReceivedAt  time.Time
	Request     []byte // a protobuf OTLP export request that holds the whole trace
	Queued      bool
	Reviews     []Review // only if Queued
	Scores      []Score  // given outside the queue
	Rulings     []Score
	Corrections []Correction
	Notes       []Note
}

// Note is a note, with the replies to it.
type Note struct {
	Author int // an index into Set.Authors
	domain.NewNote
	Replies []Note
}

// Review is what one author did with a queue item: answered, flagged or skipped it.
type Review struct {
	Author  int // an index into Set.Authors
	Took    time.Duration
	Answers []domain.Answer
	Flag    string // if set, the reason for a flag, and there are no answers
	Skip    bool
}

// Score is a score or a ruling.
type Score struct {
	Author int // an index into Set.Authors
	domain.Judgement
}

// Correction is the answer that an author expected.
type Correction struct {
	Author int // an index into Set.Authors
	domain.NewCorrection
}
