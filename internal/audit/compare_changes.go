package audit

import (
	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// closingTurns is how far back from a session's end its last answer is looked for.
const closingTurns = 10

func describeChanges(tx *store.Tx, changes []figures.Change) []domain.InputChange {
	if len(changes) == 0 {
		return nil
	}
	var keys []int64
	for _, change := range changes {
		keys = append(keys, change.A.Example.Trace, change.B.Example.Trace)
	}
	rows := traces.ByKey(tx, keys)
	described := make([]domain.InputChange, len(changes))
	for i, change := range changes {
		described[i] = domain.InputChange{
			InputPreview: inputPreview(tx, rows[change.B.Example.Trace], change.B.Example.Part),
			Difference:   change.Difference,
			Verdict:      change.Verdict,
			A:            describeOutcome(tx, change.A, rows[change.A.Example.Trace]),
			B:            describeOutcome(tx, change.B, rows[change.B.Example.Trace]),
		}
	}
	return described
}

func describeOutcome(tx *store.Tx, outcome figures.Outcome, trace *traces.Row) domain.Outcome {
	described := domain.Outcome{
		Mean:          outcome.Mean,
		Items:         outcome.Items,
		TraceID:       trace.HexID(),
		SpanID:        outcome.Example.Part.SpanID(),
		SessionID:     outcome.Example.Part.SessionID(),
		Turns:         1,
		OutputPreview: domain.Optional(trace.Output.Value),
	}
	if !outcome.Example.Part.IsSession() {
		return described
	}
	if session := traces.SessionUpTo(tx, trace); session != nil {
		described.Turns = len(session.Turns)
		described.OutputPreview = lastAnswer(tx, session)
	}
	return described
}

// lastAnswer may not be the last turn's, which is often a goodbye that nobody answered.
func lastAnswer(tx *store.Tx, session *traces.Session) (preview *string) {
	keys := session.Keys()
	keys = keys[max(len(keys)-closingTurns, 0):]
	rows := traces.ByKey(tx, keys)
	for _, key := range keys {
		if turn := rows[key]; turn != nil && turn.Output.Value != "" {
			preview = &turn.Output.Value
		}
	}
	return preview
}
