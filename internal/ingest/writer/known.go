package writer

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// known is what the database has for some trace ids.
type known struct {
	stored  map[string]*traces.Row
	deleted map[string]bool // lately, so that their spans are refused
	logged  map[string]bool // those that have log records
}

// lockAndLookUp takes one trip. What it finds to be deleted or logged is there after the next tx.Wait.
func lockAndLookUp(tx *store.Tx, ids [][]byte) known {
	since := tx.Now - domain.RefuseDeletedFor.Microseconds()
	var anyDeleted, anyLogged bool // most projects have neither
	tx.LockTraceIDs(ids)
	tx.AskExists(&anyDeleted, `SELECT 1 FROM deleted_traces WHERE project = ? AND deleted_at > ?`, tx.Project, since)
	tx.AskExists(&anyLogged, `SELECT 1 FROM span_logs WHERE project = ?`, tx.Project)
	found := known{stored: traces.ByID(tx, ids)}

	// A rule may have run while this waited for its locks, and would pass over a change dated before that.
	tx.Now = tx.Store.Options.Now().UnixMicro()

	if anyDeleted {
		found.deleted = askForIDs(tx, `SELECT trace_id FROM deleted_traces
			WHERE project = ? AND trace_id IN (?) AND deleted_at + 0 > ?`, tx.Project, db.In(ids), since)
	}
	if anyLogged {
		found.logged = askForIDs(tx, `SELECT DISTINCT trace_id FROM span_logs WHERE project = ? AND trace_id IN (?)`,
			tx.Project, db.In(ids))
	}
	return found
}

func askForIDs(tx *store.Tx, query string, args ...any) map[string]bool {
	ids := map[string]bool{}
	tx.Ask(query, args, func(row db.Row) error {
		var id []byte
		err := row.Scan(&id)
		ids[string(id)] = true
		return err
	})
	return ids
}

// openAll finds the stored traces that some batches add to, and reads what adding needs, in two trips.
func openAll(tx *store.Tx, batches []Batch) (known, map[string]*growingTrace) {
	var all []*ingest.Trace
	var ids [][]byte
	for _, batch := range batches {
		for _, sent := range batch.Traces {
			all = append(all, sent)
			ids = append(ids, sent.ID[:])
		}
	}
	found := lockAndLookUp(tx, ids)
	opened := openStored(tx, found.stored)
	for _, sent := range all {
		if trace := opened[string(sent.ID[:])]; trace != nil && trace.wasListed {
			askAround(tx, trace.Row, trace.ledger, sent.Rows)
		}
	}
	tx.Wait()
	return found, opened
}
