package db_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"divergent/internal/db"
	. "divergent/internal/testkit"
)

// SQLite's own merging is off, so without ours the index would keep a segment for each write, and all that was deleted.
func TestTheTermIndexStaysLevelAsTracesExpire(t *testing.T) {
	const project, kept, rounds, everywhere = 1, 40, 400, 7
	database := open(t, NewDatabase(t, SQLite))
	random := rand.New(rand.NewPCG(1, 2))
	var early, late, segments, found int64
	for round := range int64(rounds) {
		trace := db.TraceTerms{Trace: round + 1, Terms: []int64{everywhere}}
		for range 200 {
			trace.Terms = append(trace.Terms, random.Int64N(1<<60))
		}
		Check(t, database.Write(t.Context(), db.Bulk, func(tx *db.Tx) error {
			tx.AddTerms(project, []db.TraceTerms{trace})
			if round >= kept {
				tx.DeleteTerms(project, []int64{trace.Trace - kept})
			}
			size := tx.Int(`SELECT sum(length(block)) FROM trace_terms_data`)
			late = max(late, size)
			if round < kept {
				early = size
			}
			segments = max(segments, tx.Int(`SELECT count(DISTINCT segid) FROM trace_terms_idx`))
			_, condition, args := tx.MatchTerms(project, []int64{everywhere})
			found = tx.Int(`SELECT count(*) FROM trace_terms WHERE `+condition, args...)
			return nil
		}))
	}
	if found != kept || segments > 24 || late > 3*early {
		t.Errorf("%d of %d traces are found, in up to %d segments, and the index grew from %d to %d bytes", found, kept,
			segments, early, late)
	}
}

func TestSmallWritesMergeTheTermIndexToo(t *testing.T) {
	database := open(t, NewDatabase(t, SQLite))
	for trace := range int64(60) {
		Check(t, database.Write(t.Context(), db.Bulk, func(tx *db.Tx) error {
			tx.AddTerms(1, []db.TraceTerms{{Trace: trace + 1, Terms: []int64{7, 100 + trace}}})
			if segments := tx.Int(
				`SELECT count(DISTINCT segid) FROM trace_terms_idx`,
			); segments > 16 ||
				trace == 59 && segments == 0 {
				return fmt.Errorf("%d small writes left %d segments", trace+1, segments)
			}
			return nil
		}))
	}
}
