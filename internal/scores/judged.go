package scores

import (
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// judgementTables hold what authors say of traces. A person's row in any of them makes the trace judged.
var judgementTables = []string{"scores", "corrections", "rulings", "notes", "preferences"}

// HoldAsJudged keeps a trace that the caller, if a person, has just said something of.
func HoldAsJudged(tx *store.Tx, trace int64) {
	if tx.Caller.Author.Kind == domain.Person {
		traces.AddHold(tx, traces.Judged, trace)
	}
}

// ReleaseUnlessJudged lets a trace expire again once the last thing that a person said of it has gone.
func ReleaseUnlessJudged(tx *store.Tx, trace int64) {
	for _, table := range judgementTables {
		if tx.Exists(`SELECT 1 FROM `+table+` s WHERE s.project = ? AND s.trace = ?
			AND (SELECT kind FROM authors WHERE id = s.author) = 'person'`, tx.Project, trace) {
			return
		}
	}
	if !isJudgedAsSideB(tx, trace) {
		traces.DropHold(tx, traces.Judged, trace)
	}
}

// holdTarget is HoldAsJudged for a target, which may be two traces.
func holdTarget(tx *store.Tx, target store.Target) {
	for _, trace := range traces.KeysIn(tx, target) {
		HoldAsJudged(tx, trace)
	}
}

func releaseTarget(tx *store.Tx, target store.Target) {
	for _, trace := range traces.KeysIn(tx, target) {
		ReleaseUnlessJudged(tx, trace)
	}
}
