package scores

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// refreshDisputed keeps the disputed filter true to a target's scores and rulings.
func refreshDisputed(tx *store.Tx, target store.Target) {
	RefreshDisputed(tx, append(tracesScoredFor(tx, target.Part), target.Trace))
}

// tracesScoredFor lists the turns that hold a session's scores. Any other part has none.
func tracesScoredFor(tx *store.Tx, part domain.TracePart) []int64 {
	if !part.IsSession() {
		return nil
	}
	about := tx.About(store.Target{Part: part})
	return db.Column[int64](tx, `SELECT DISTINCT s.trace FROM scores s `+tx.IndexFor("scores", part)+`
		WHERE `+about.SQL(), about.Args...)
}

// ScoredWith lists the turns that hold scores of the same sessions as some traces do.
func ScoredWith(tx *store.Tx, keys []int64) (turns []int64) {
	for _, part := range db.Column[domain.TracePart](tx, `SELECT DISTINCT s.part FROM scores s
		WHERE s.project = ? AND s.trace IN (?) AND s.part || '' LIKE 'session:%'`, tx.Project, db.In(keys)) {
		turns = append(turns, tracesScoredFor(tx, part)...)
	}
	return turns
}

// RefreshDisputed works out again whether people disagree on some traces, or on the sessions scored through them.
func RefreshDisputed(tx *store.Tx, keys []int64) {
	for _, trace := range keys {
		tx.Exec(`DELETE FROM disputed_traces WHERE project = ? AND trace = ?`, tx.Project, trace)
		tx.Exec(`INSERT INTO disputed_traces (project, trace)
			SELECT s.project, s.trace FROM scores s
			WHERE s.project = ? AND s.trace = ? AND (SELECT kind FROM authors WHERE id = s.author) = 'person'
			AND CASE WHEN `+store.OfSession+`
				THEN `+isDisputed(`o.part LIKE 'session:%'`)+`
				ELSE `+isDisputed(`o.trace = s.trace`)+` END
			LIMIT 1`, tx.Project, trace)
	}
}

// isDisputed holds for a score, aliased s, that another person's differs from and that has no ruling.
// The condition says where the rows about the same target, aliased o, are found.
func isDisputed(where string) string {
	same := where + ` AND o.project = s.project AND o.part = s.part AND o.name = s.name AND o.data_type = s.data_type`
	differs := store.Exists(`scores o WHERE ` + same + ` AND (o.number <> s.number OR o.category <> s.category)
		AND (SELECT kind FROM authors WHERE id = o.author) = 'person'`)
	return differs + ` AND NOT ` + store.Exists(`rulings o WHERE `+same)
}
