package expiry

import (
	"divergent/internal/db"
	"divergent/internal/store"
)

// piecesUsed counts the pieces of each of some traces that has any.
func piecesUsed(tx *store.Tx, keys []int64) map[int64]int {
	counts := map[int64]int{}
	query := `SELECT trace, count(*) FROM piece_uses WHERE project = ? AND trace IN (?) GROUP BY trace`
	tx.Each(query, db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
		var key, count int64
		err := row.Scan(&key, &count)
		counts[key] = int(count)
		return err
	})
	return counts
}

// releasePieces ends a trace's use of up to so many pieces, and deletes those that no other trace uses.
// It needs the traces lock, and reports whether there were any.
func releasePieces(tx *store.Tx, trace int64, limit int) bool {
	const ofTrace = ` FROM piece_uses WHERE project = ? AND trace = ?`
	released := db.Column[[]byte](tx, `SELECT piece`+ofTrace+` LIMIT ?`, tx.Project, trace, limit)
	if len(released) == 0 {
		return false
	}
	tx.Exec(`DELETE`+ofTrace+` AND piece IN (?)`, tx.Project, trace, db.In(released))
	isUsed := store.Exists(`piece_uses u ` + tx.UsingIndex("piece_uses_by_piece") + `
		WHERE u.project = pieces.project AND u.piece = pieces.piece`)
	tx.Exec(`DELETE FROM pieces WHERE project = ? AND piece IN (?) AND NOT `+isUsed, tx.Project, db.In(released))
	return true
}
