package queues

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Draw is one way in which a queue took whole traces from a filter, once or again and again.
type Draw struct {
	domain.Choice       // as it was last made
	FirstAt       int64 // when it was first made
	First, Last   int64 // the keys of the oldest and the newest trace that it took
}

// Takes reports whether the draw would take the trace with an id, if its filter kept it.
func (d Draw) Takes(traceID []byte) bool { return takes(traceID, d.Sample, d.Seed) }

// Draws lists a queue's draws, and the keys of all the traces that they took, in order.
func Draws(tx *store.Tx, queueID string) (draws []Draw, taken []int64) {
	const drawn = ` FROM queue_items WHERE project = ? AND queue = ? AND part = '' AND drawn <> ''`
	records := db.All(tx, scanDraw, `SELECT drawn, min(trace), max(trace)`+drawn+` GROUP BY drawn ORDER BY 2`,
		tx.Project, queueID)
	places := map[string]int{}
	for _, record := range records {
		way := tx.ToJSON([]any{record.How, record.Filter, record.Sample, record.Seed})
		place, known := places[way]
		if !known {
			places[way] = len(draws)
			draws = append(draws, record)
			continue
		}
		draw := &draws[place]
		draw.FirstAt = min(draw.FirstAt, record.FirstAt)
		draw.Last = max(draw.Last, record.Last)
		if record.At.After(draw.At) {
			draw.At = record.At
		}
	}
	taken = db.Column[int64](tx, `SELECT trace`+drawn, tx.Project, queueID)
	slices.Sort(taken)
	return draws, taken
}

func scanDraw(row db.Row) (draw Draw, _ error) {
	var record string
	if err := row.Scan(&record, &draw.First, &draw.Last); err != nil {
		return draw, err
	}
	err := store.FromJSON(record, &draw.Choice)
	draw.FirstAt = draw.At.UnixMicro()
	return draw, err
}

func takes(traceID []byte, share *float64, seed domain.Seed) bool {
	return share == nil || lot(string(traceID)+string(seed)) < *share
}
