package traces

import (
	"math"

	"divergent/internal/db"
	"divergent/internal/store"
)

// A trace's key only ever grows, while the clock may be set back. So when a trace was
// received is kept apart. Until that happens the two are equal, and a stretch of time is a range of keys.

// receivedAt is the SQL for when a row of traces was received.
const receivedAt = `COALESCE(received_at, trace)`

// outOfStep is the SQL for a project's traces whose keys are ahead of when they were received.
func outOfStep(tx *store.Tx) string {
	return ` FROM traces ` + tx.UsingIndex("traces_out_of_step") + ` WHERE project = ? AND received_at <> trace`
}

// narrowByTime keeps the traces received from since up to until.
func (s *Selection) narrowByTime(tx *store.Tx, since, until string) error {
	if err := tx.TimeRange(since, until, &s.After, &s.Before); err != nil {
		return err
	}
	isBounded := s.After > math.MinInt64 || s.Before < math.MaxInt64
	if !isBounded || !tx.Exists(`SELECT 1`+outOfStep(tx), tx.Project) {
		return nil
	}
	// No key is less than its time, so only the upper bound has to go.
	inTime := allTraces(tx)
	inTime.where.And(receivedAt+` > ? AND `+receivedAt+` < ?`, s.After, s.Before)
	s.sources = append(s.sources, inTime)
	s.Before = math.MaxInt64
	return nil
}

// ReceivedTimes returns a function from the key of a trace in the selection to when it was received.
func (s *Selection) ReceivedTimes(tx *store.Tx) func(key int64) int64 {
	times := map[int64]int64{}
	tx.Each(`SELECT trace, received_at`+outOfStep(tx)+` AND trace > ? AND trace < ?`,
		db.Args(tx.Project, s.After, s.Before), func(row db.Row) error {
			var key, received int64
			err := row.Scan(&key, &received)
			times[key] = received
			return err
		})
	return func(key int64) int64 {
		if received, differs := times[key]; differs {
			return received
		}
		return key
	}
}
