package domain

import "strings"

// QueueKind says what a queue's items are.
type QueueKind string

// The kinds of queue.
const (
	TraceQueue   QueueKind = "traces" // or spans
	SessionQueue QueueKind = "sessions"
	PairQueue    QueueKind = "pairs"
)

// MaxQuietSeconds is the longest that a queue can wait for a session to go quiet.
const MaxQuietSeconds = 7 * 24 * 60 * 60

func (s QueueSettings) checkKind() error {
	switch {
	case s.Kind != TraceQueue && s.Kind != SessionQueue && s.Kind != PairQueue:
		return Invalid("kind", "must be traces, sessions or pairs")
	case s.Kind == PairQueue && s.Rule != nil:
		return Invalid("rule", "can't fill a queue of pairs; add them by comparing two filters")
	case s.Kind == PairQueue && len(s.NoteQuestions) > 0:
		return Invalid("note_questions",
			"can't be asked of pairs, since a note is about one trace; each answer takes a comment")
	case s.QuietSeconds < 0 || s.QuietSeconds > MaxQuietSeconds:
		return Invalid("quiet_seconds", "must be a whole number from 0 to %d", MaxQuietSeconds)
	default:
		return nil
	}
}

// CheckKind refuses items that a queue of some kind doesn't take.
func (n NewItems) CheckKind(kind QueueKind) error {
	switch {
	case n.Sessions != nil && kind != SessionQueue:
		return Invalid("sessions", "can't go in a queue of %s; make one whose kind is sessions", kind)
	case n.Traces != nil && kind != TraceQueue:
		return Invalid("traces", "can't go in a queue of %s", kind)
	case n.Spans != nil && kind != TraceQueue:
		return Invalid("spans", "can't go in a queue of %s", kind)
	case n.SpansWith != "" && kind != TraceQueue:
		return Invalid("spans_with", "can't go in a queue of %s", kind)
	default:
		return nil
	}
}

// Noun is what one item of this kind is called.
func (k QueueKind) Noun() string { return strings.TrimSuffix(string(k), "s") }
