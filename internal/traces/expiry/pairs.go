package expiry

import (
	"slices"

	"divergent/internal/store"
	"divergent/internal/traces"
)

// removeFromPairs deletes what was said of the pairs that have some traces as side b. That is stored under
// side a, where going by a trace's key wouldn't find it. It returns the traces that lose a partner.
func removeFromPairs(tx *store.Tx, keys []int64) (partners []int64) {
	for _, pair := range traces.PairsFrom(tx, keys) {
		partners = append(partners, pair.OtherTrace)
	}
	for _, pair := range traces.PairsTo(tx, keys) {
		partners = append(partners, pair.Trace)
		part := string(pair.Target().Part)
		for _, table := range tx.Store.PartTables {
			switch table {
			case "score_changes": // the feed has no preferences
			case "queue_items", "queue_answers": // gone already, with the queues' counts put right
			case "history":
				tx.Exec(`DELETE FROM history `+tx.UsingIndex("history_by_trace")+`
					WHERE project = ? AND trace_id = ? AND part = ?`, tx.Project, pair.A, part)
			default:
				tx.Exec(`DELETE FROM `+table+` WHERE project = ? AND trace = ? AND part = ?`, tx.Project, pair.Trace, part)
			}
		}
	}
	return slices.DeleteFunc(partners, func(key int64) bool { return slices.Contains(keys, key) })
}
