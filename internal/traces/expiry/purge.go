package expiry

import (
	"context"
	"errors"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// removedTrace has vanished, and its spans are still to be deleted.
type removedTrace struct {
	key int64
	id  string
}

// purgeAll deletes the spans of a project's removed traces. Those on a damaged page have to stay.
func (s Service) purgeAll(ctx context.Context, caller domain.Caller) error {
	waiting, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]removedTrace, error) {
		scan := func(row db.Row) (trace removedTrace, err error) {
			err = row.Scan(&trace.key, &trace.id)
			return trace, err
		}
		return db.All(tx, scan, `SELECT trace, trace_id FROM purges WHERE project = ?`, tx.Project), nil
	})
	if err != nil {
		return err
	}
	for _, trace := range waiting {
		if err := s.purge(ctx, caller, trace); err != nil && !errors.Is(err, db.ErrDamaged) {
			return err
		}
	}
	return nil
}

func (s Service) purge(ctx context.Context, caller domain.Caller, trace removedTrace) error {
	defer s.Store.NoteDeletion()
	err := s.Store.Repeat(ctx, caller, store.LockTraces, func(tx *store.Tx) (bool, error) {
		return purgeBatch(tx, trace.key), nil
	})
	if errors.Is(err, db.ErrDamaged) {
		s.Store.ReportDamage(trace.id, err)
	}
	return err
}

// purgeBatch deletes some of a removed trace's spans, and reports whether there may be more.
func purgeBatch(tx *store.Tx, trace int64) (more bool) {
	blocksAtOnce := 8
	if mustGoGently(tx) {
		blocksAtOnce = 1
	}
	deleteSome := func(table, key string, limit int) bool {
		ofTrace := ` FROM ` + table + ` WHERE project = ? AND trace = ?`
		statement := `DELETE` + ofTrace + ` AND (` + key + `) IN (SELECT ` + key + ofTrace + ` ORDER BY ` + key + ` LIMIT ?)`
		return tx.Affected(statement, tx.Project, trace, tx.Project, trace, limit) > 0
	}
	if deleteSome("spans", "start_ns, span_id", store.BatchRows) {
		return true
	}
	if deleteSome("awaited_spans", "span_id", store.BatchRows) {
		return true
	}
	if deleteSome("span_blocks", "block", blocksAtOnce) {
		return true
	}
	if releasePieces(tx, trace, 8*blocksAtOnce) {
		return true
	}
	tx.Exec(`DELETE FROM purges WHERE project = ? AND trace = ?`, tx.Project, trace)
	return false
}

// mustGoGently says whether deleting much at once could fail: on a full disk, or
// where some of it may be on a damaged page. It also lets the transaction use the disk's reserve.
func mustGoGently(tx *store.Tx) bool {
	diskIsFull := tx.UseReserve()
	return diskIsFull || tx.Store.DB.MetDamage()
}
