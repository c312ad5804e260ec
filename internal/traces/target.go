package traces

import (
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Target is a part of the trace, as something to judge.
func (t *Row) Target(part domain.TracePart) store.Target {
	return store.Target{Trace: t.Key, TraceID: t.HexID(), Part: part}
}

// FindPart finds a trace, and checks that it has the span, or is a turn of the session, that the part names.
func FindPart(tx *store.Tx, traceID string, part domain.TracePart) (store.Target, error) {
	trace, err := FindTarget(tx, traceID, domain.OrZero(part.SpanID()))
	if err != nil {
		return store.Target{}, err
	}
	if part.IsSession() && part != domain.SessionPart(trace.Session.Value) {
		return store.Target{}, errNotATurn()
	}
	return trace.Target(part), nil
}
