package traces

import (
	"divergent/internal/db"
	"divergent/internal/store"
)

// keysNotReadAgain is keys for the traces from storage format 1 that the background pass hasn't reached. Until it has,
// the index of filter values has the words of their own input and output, and they are found by those.
func (w *wordSearch) keysNotReadAgain(tx *store.Tx, selected Selection, order Direction, limit int) (found []int64) {
	terms := w.query.FormatOneTerms(tx.Project)
	if len(terms) == 0 || tx.Exists(`SELECT 1 FROM rereads WHERE project = ? AND below = 0`, tx.Project) {
		return nil
	}
	for step := min(limit, db.MaxList); len(found) < limit; step = min(4*step, db.MaxList) {
		keys := keysInAll(tx, append([]source{termSource(tx, terms)}, selected.sources...), &selected, order, step)
		found = append(found, w.confirm(tx, keys, limit-len(found))...)
		if len(keys) < step {
			break
		}
		selected.startAfter(keys[len(keys)-1], order)
	}
	return found
}
