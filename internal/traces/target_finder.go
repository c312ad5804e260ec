package traces

import (
	"encoding/hex"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// TargetFinder finds the targets of many scores, most of them with one query.
type TargetFinder struct {
	tx   *store.Tx
	keys map[string]int64 // by trace id
}

// NewTargetFinder looks up the traces that some clean scores name.
func NewTargetFinder(tx *store.Tx, scores []domain.NewScore) TargetFinder {
	finder := TargetFinder{tx: tx, keys: map[string]int64{}}
	if tx.Caller.IsAnnotator() {
		return finder // FindPart asks which traces they may read
	}
	ids := make([][]byte, len(scores))
	for i, score := range scores {
		ids[i], _ = hex.DecodeString(score.TraceID)
	}
	tx.Each(`SELECT trace_id, trace FROM traces WHERE project = ? AND trace_id IN (?)`,
		db.Args(tx.Project, db.In(slices.CompactFunc(ids, slices.Equal))), func(row db.Row) error {
			var id []byte
			var key int64
			err := row.Scan(&id, &key)
			finder.keys[hex.EncodeToString(id)] = key
			return err
		})
	return finder
}

// Find is FindPart. With no trace, a session is judged through its last turn.
func (f TargetFinder) Find(traceID string, part domain.TracePart) (store.Target, error) {
	if key, found := f.keys[traceID]; found && part == domain.WholeTrace {
		return store.Target{Trace: key, TraceID: traceID}, nil
	}
	if traceID != "" {
		return FindPart(f.tx, traceID, part)
	}
	session, err := FindSession(f.tx, domain.SessionRef{Session: domain.OrZero(part.SessionID())})
	if err != nil {
		return store.Target{}, err
	}
	return session.Target(f.tx), nil
}
