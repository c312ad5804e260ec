package domain

import "strings"

// TracePart says what is judged of a trace: all of it, one span, its session up to it, or it beside another trace.
// It is stored as it is, in columns named part. The API spells it as span_id and session_id.
type TracePart string

// WholeTrace is the part of an ordinary score.
const WholeTrace TracePart = ""

// A span's part is its bare id, which has no colon.
const (
	sessionPrefix = "session:"
	pairPrefix    = "pair:"
)

// SpanPart is one span or, with no id, the whole trace.
func SpanPart(spanID string) TracePart { return TracePart(spanID) }

// SessionPart is a conversation as far as the trace, which is its last turn.
func SessionPart(sessionID string) TracePart { return TracePart(sessionPrefix + sessionID) }

// PairPart is the trace compared with another.
func PairPart(otherTraceID string) TracePart { return TracePart(pairPrefix + otherTraceID) }

// ParsePart reads a request's span_id and session_id, of which it may have one.
func ParsePart(spanID, sessionID string) (TracePart, error) {
	if sessionID == "" {
		spanID, err := ParseOptionalSpanID("span_id", spanID)
		return SpanPart(spanID), err
	}
	if spanID != "" {
		return WholeTrace, Invalid("session_id", "can't go with span_id: judge the conversation or one span")
	}
	return SessionPart(Label(sessionID)), nil
}

// PartOf undoes SpanID and SessionID.
func PartOf(spanID, sessionID *string) TracePart {
	if sessionID != nil {
		return SessionPart(*sessionID)
	}
	return SpanPart(OrZero(spanID))
}

// SpanID is nil unless the part is a span.
func (p TracePart) SpanID() *string {
	if strings.Contains(string(p), ":") {
		return nil
	}
	return Optional(string(p))
}

// SessionID is nil unless the part is a session.
func (p TracePart) SessionID() *string { return p.after(sessionPrefix) }

// OtherTraceID is nil unless the part is a pair.
func (p TracePart) OtherTraceID() *string { return p.after(pairPrefix) }

// IsSession reports whether the part is a whole conversation.
func (p TracePart) IsSession() bool { return strings.HasPrefix(string(p), sessionPrefix) }

func (p TracePart) after(prefix string) *string {
	rest, found := strings.CutPrefix(string(p), prefix)
	if !found {
		return nil
	}
	return &rest
}

// Part is what the score judges of its trace.
func (s Score) Part() TracePart { return pairOr(s.OtherTraceID, PartOf(s.SpanID, s.SessionID)) }

// Part is what the ruling judges of its trace.
func (r Ruling) Part() TracePart { return pairOr(r.OtherTraceID, PartOf(r.SpanID, r.SessionID)) }

func pairOr(otherTraceID *string, otherwise TracePart) TracePart {
	if otherTraceID != nil {
		return PairPart(*otherTraceID)
	}
	return otherwise
}

// Part is what a clean judgement is about.
func (j Judgement) Part() TracePart { return PartOf(Optional(j.SpanID), Optional(j.SessionID)) }

// Part is what a clean edit is about.
func (e Edit) Part() TracePart { return PartOf(Optional(e.SpanID), Optional(e.SessionID)) }

// cleanPart checks a request's span_id and session_id, and spells them as they are stored.
func cleanPart(spanID, sessionID *string) error {
	part, err := ParsePart(*spanID, *sessionID)
	*spanID = OrZero(part.SpanID())
	*sessionID = OrZero(part.SessionID())
	return err
}

// PartKind is the noun for what a part is.
type PartKind string

// The kinds of part.
const (
	OfTrace   PartKind = "trace"
	OfSession PartKind = "session"
	OfSpan    PartKind = "span"
	OfPair    PartKind = "pair"
)

// Kind says what the part is.
func (p TracePart) Kind() PartKind {
	switch {
	case p == WholeTrace:
		return OfTrace
	case p.IsSession():
		return OfSession
	case p.IsPair():
		return OfPair
	default:
		return OfSpan
	}
}
