package traces

import (
	"slices"
	"time"

	"divergent/internal/db"
	"divergent/internal/store"
)

// Reason says why a trace is kept past the ordinary retention.
type Reason string

// The reasons. Each also keeps the earlier turns of the trace's session.
const (
	Judged Reason = "judged" // a person has said something of it
	Queued Reason = "queued"
)

// Hold is all that keeps one trace.
type Hold struct {
	Queued       bool // it, or a later turn, is in a queue
	Judged       bool
	BeforeJudged bool // a later turn is judged
}

// Lifetime is how long a trace with this hold is kept. Zero is for good.
func (h Hold) Lifetime(options store.Options) time.Duration {
	ordinary, reviewed := options.Retention, options.ReviewedRetention
	switch {
	case h.Queued:
		return 0
	case h.Judged:
		return reviewed
	case !h.BeforeJudged:
		return ordinary
	case ordinary == 0 || reviewed == 0:
		return 0
	default:
		return max(ordinary, reviewed)
	}
}

type holdRow struct {
	key     int64
	reason  Reason
	session string
	start   int64
}

func scanHold(row db.Row) (hold holdRow, err error) {
	err = row.Scan(&hold.key, &hold.reason, &hold.session, &hold.start)
	return hold, err
}

// HoldsOn finds what keeps each of some traces, by key.
func HoldsOn(tx *store.Tx, rows []*Row) map[int64]Hold {
	turns := map[string][]*Row{}
	var sessions []string
	for _, row := range rows {
		if session := row.Session.Value; session != "" {
			turns[session] = append(turns[session], row)
			sessions = append(sessions, session)
		}
	}
	// A session's row has no key, and has the start of its last turn that is held.
	found := db.All(tx, scanHold, `SELECT trace, reason, '', 0 FROM holds WHERE project = ? AND trace IN (?)
		UNION ALL
		SELECT 0, reason, session_id, max(start_ns) FROM holds `+tx.UsingIndex("holds_by_session")+`
		WHERE project = ? AND session_id IN (?) AND session_id <> '' GROUP BY session_id, reason`,
		tx.Project, db.In(KeysOf(rows)), tx.Project, db.In(sessions))

	holds := map[int64]Hold{}
	for _, each := range found {
		if each.session == "" {
			hold := holds[each.key]
			hold.Queued = hold.Queued || each.reason == Queued
			hold.Judged = hold.Judged || each.reason == Judged
			holds[each.key] = hold
		}
		for _, turn := range turns[each.session] {
			if turn.Start <= each.start {
				hold := holds[turn.Key]
				hold.Queued = hold.Queued || each.reason == Queued
				hold.BeforeJudged = hold.BeforeJudged || each.reason == Judged
				holds[turn.Key] = hold
			}
		}
	}
	return holds
}

// KeysOf lists the keys of some traces.
func KeysOf(rows []*Row) []int64 {
	keys := make([]int64, len(rows))
	for i, row := range rows {
		keys[i] = row.Key
	}
	return keys
}

// AddHold keeps some traces, and their earlier turns. It needs the reviews lock.
func AddHold(tx *store.Tx, reason Reason, keys ...int64) {
	tx.Exec(`INSERT INTO holds (project, trace, reason, session_id, start_ns)
		SELECT project, trace, CAST(? AS TEXT), session_id, start_ns FROM traces WHERE project = ? AND trace IN (?)
		ON CONFLICT DO NOTHING`, string(reason), tx.Project, db.In(keys))
}

// MoveHolds follows a trace whose session or start has changed, as when its root span comes last.
func MoveHolds(tx *store.Tx, trace *Row) {
	tx.Exec(`UPDATE holds SET session_id = ?, start_ns = ? WHERE project = ? AND trace = ?`,
		trace.Session.Value, trace.Start, tx.Project, trace.Key)
}

// DropHold ends one reason for keeping some traces. It needs the reviews lock.
//
// A trace that only this hold was keeping starts its retention afresh, so
// that deleting a score or a queue by mistake doesn't take the trace with it.
func DropHold(tx *store.Tx, reason Reason, keys ...int64) {
	dropped := db.All(tx, scanHold, `DELETE FROM holds WHERE project = ? AND trace IN (?) AND reason = ?
		RETURNING trace, reason, session_id, start_ns`, tx.Project, db.In(keys), string(reason))
	if len(dropped) == 0 {
		return
	}
	var sessions []string
	for _, hold := range dropped {
		sessions = append(sessions, hold.session)
	}
	const isSetAside = ` AND (spared OR retained_from IS NULL)`
	setAside := db.Column[int64](tx, `SELECT trace FROM traces WHERE project = ? AND trace IN (?)`+isSetAside+`
		UNION
		SELECT trace FROM traces `+tx.UsingIndex("traces_by_session")+`
		WHERE project = ? AND session_id IN (?) AND session_id <> ''`+isSetAside,
		tx.Project, db.In(keys), tx.Project, db.In(sessions))
	for batch := range slices.Chunk(setAside, db.MaxList) {
		restartUnheld(tx, WithKeys(tx, batch))
	}
}

func restartUnheld(tx *store.Tx, rows []*Row) {
	holds := HoldsOn(tx, rows)
	var freed []int64
	for _, row := range rows {
		hold := holds[row.Key]
		leftQueue := row.RetainedFrom == nil && !hold.Queued
		if leftQueue || hold == (Hold{}) {
			freed = append(freed, row.Key)
		}
	}
	tx.Exec(`UPDATE traces SET retained_from = ?, spared = FALSE WHERE project = ? AND trace IN (?)`,
		tx.Now, tx.Project, db.In(freed))
}
