package snapshots

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Delete deletes a snapshot.
func (s Service) Delete(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	snapshot, err := store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Snapshot, error) {
		snapshot, err := find(tx, id, isWhole)
		tx.Exec(`UPDATE snapshots SET original_sha256 = '' WHERE project = ? AND id = ?`, tx.Project, snapshot.ID)
		return snapshot, err
	})
	if err != nil {
		return domain.Deleted{}, err
	}
	return domain.Deleted{Deleted: snapshot.ID}, s.discard(ctx, caller, snapshot.ID)
}

// discard deletes a snapshot that isn't whole, a few lines at a time.
func (s Service) discard(ctx context.Context, caller domain.Caller, id string) error {
	const linesInOneStep = 100
	defer s.Store.NoteDeletion()
	return s.Store.Repeat(context.WithoutCancel(ctx), caller, store.LockReviewsInBulk, func(tx *store.Tx) (bool, error) {
		positions := db.Column[int64](tx, `SELECT position FROM snapshot_lines WHERE project = ? AND snapshot = ?
			ORDER BY position LIMIT ?`, tx.Project, id, linesInOneStep)
		if len(positions) == 0 {
			tx.Exec(`DELETE FROM snapshots WHERE project = ? AND id = ?`, tx.Project, id)
			return false, nil
		}
		deleteLines(tx, id, positions)
		return true, nil
	})
}

func deleteLines(tx *store.Tx, id string, positions []int64) {
	for _, table := range []string{"snapshot_lines", "snapshot_sources"} {
		tx.Exec(`DELETE FROM `+table+` WHERE project = ? AND snapshot = ? AND position IN (?)`,
			tx.Project, id, db.In(positions))
	}
}

// TakeOut deletes a trace's content from every snapshot, and reports whether one had any. It needs the reviews lock.
func TakeOut(tx *store.Tx, traceID string) (found bool) {
	positions := map[string][]int64{}
	query := `SELECT snapshot, position FROM snapshot_sources ` + tx.UsingIndex("snapshot_sources_by_trace") + `
		WHERE project = ? AND trace_id = ?`
	tx.Each(query, db.Args(tx.Project, traceID), func(row db.Row) error {
		var id string
		var position int64
		err := row.Scan(&id, &position)
		positions[id] = append(positions[id], position)
		return err
	})
	for id, lines := range positions {
		own := slices.DeleteFunc(lines, func(position int64) bool { return takeOutOfPair(tx, id, position, traceID) })
		deleteLines(tx, id, own)
		removed := max(len(own), 1) // a trace that was only a pair's other side counts too
		tx.Exec(`UPDATE snapshots SET items = items - ?, removed = removed + ?, sha256 = '' WHERE project = ? AND id = ?`,
			len(own), removed, tx.Project, id)
	}
	return len(positions) > 0
}

// takeOutOfPair keeps the rest of a line that has a trace only as a pair's other side, and reports whether it is one.
func takeOutOfPair(tx *store.Tx, id string, position int64, traceID string) bool {
	const where = ` WHERE project = ? AND snapshot = ? AND position = ?`
	var line []byte
	tx.Get(`SELECT line FROM snapshot_lines`+where, db.Args(tx.Project, id, position), &line)
	if !isOnlyInAPair(line, traceID) {
		return false
	}
	tx.Exec(`UPDATE snapshot_lines SET line = ?`+where, withoutPair(line, traceID), tx.Project, id, position)
	tx.Exec(`DELETE FROM snapshot_sources`+where+` AND trace_id = ?`, tx.Project, id, position, traceID)
	return true
}
