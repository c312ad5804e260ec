package queues

import (
	"maps"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Draw is one way in which a queue took traces, sessions or spans from a filter, once or again and again.
type Draw struct {
	domain.Choice       // as it was last made
	FirstAt       int64 // when it was first made
	First, Last   int64 // the keys of the oldest and the newest trace that it took

	queue   string
	records map[string]bool // as its items have them, one for each time that it was made
}

// Served is how an item stands that a draw put in its queue.
type Served struct {
	IsOwn, IsReviewed bool
	Position          int64
}

// Serves gives a test of whether the draw itself put something in the queue, and so set its turn to be
// reviewed, and of whether a review there has answered a name.
func (d Draw) Serves(tx *store.Tx, name string) func(trace int64, part domain.TracePart) Served {
	answered := store.Exists(`queue_answers a WHERE a.project = i.project AND a.queue = i.queue
		AND a.position = i.position AND a.name = ? AND NOT a.withdrawn`)
	query := `SELECT i.trace, i.part, i.chosen, i.position, ` + answered + `
		FROM queue_items i WHERE i.project = ? AND i.queue = ?`
	items := map[target]Served{}
	tx.Each(query, db.Args(name, tx.Project, d.queue), func(row db.Row) error {
		var item target
		var record string
		var served Served
		err := row.Scan(&item.trace, &item.part, &record, &served.Position, &served.IsReviewed)
		served.IsOwn = d.records[record]
		items[item.key()] = served
		return err
	})
	return func(trace int64, part domain.TracePart) Served { return items[target{trace, part}.key()] }
}

// Takes reports whether the draw would take a part of the trace with an id, if its filter kept it.
func (d Draw) Takes(traceID []byte, part domain.TracePart) bool {
	return takes(traceID, part, d.Sample, d.Seed)
}

// Draws lists a queue's draws, and gives a test of whether any of them took something.
func Draws(tx *store.Tx, queueID string) (draws []Draw, wasTaken func(trace int64, part domain.TracePart) bool) {
	const drawn = ` FROM queue_items WHERE project = ? AND queue = ? AND other_trace IS NULL AND drawn <> ''`
	records := db.All(tx, scanDraw, `SELECT drawn, min(trace), max(trace)`+drawn+` GROUP BY drawn ORDER BY 2`,
		tx.Project, queueID)
	places := map[string]int{}
	for _, record := range records {
		way := tx.ToJSON([]any{record.How, record.Filter, record.Sample, record.Seed})
		place, known := places[way]
		if !known {
			places[way] = len(draws)
			record.queue = queueID
			draws = append(draws, record)
			continue
		}
		draw := &draws[place]
		maps.Copy(draw.records, record.records)
		draw.FirstAt = min(draw.FirstAt, record.FirstAt)
		draw.Last = max(draw.Last, record.Last)
		if record.At.After(draw.At) {
			draw.At = record.At
		}
	}
	taken := map[target]bool{}
	for _, item := range db.All(tx, scanTarget, `SELECT trace, part`+drawn, tx.Project, queueID) {
		taken[item.key()] = true
	}
	return draws, func(trace int64, part domain.TracePart) bool { return taken[target{trace, part}.key()] }
}

func scanDraw(row db.Row) (draw Draw, _ error) {
	var record string
	if err := row.Scan(&record, &draw.First, &draw.Last); err != nil {
		return draw, err
	}
	err := store.FromJSON(record, &draw.Choice)
	draw.FirstAt = draw.At.UnixMicro()
	draw.records = map[string]bool{record: true}
	return draw, err
}

// takes goes by a session's id alone, so that a long conversation is no likelier to be drawn than a short one.
func takes(traceID []byte, part domain.TracePart, share *float64, seed domain.Seed) bool {
	if share == nil {
		return true
	}
	if session := part.SessionID(); session != nil {
		return lot(*session+"\x00"+string(seed)) < *share
	}
	return lot(string(traceID)+string(part)+string(seed)) < *share
}
