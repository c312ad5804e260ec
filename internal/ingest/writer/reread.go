package writer

import (
	"context"
	"log/slog"
	"math"
	"reflect"
	"time"

	"divergent/internal/db"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
	"divergent/internal/traces/wordindex"
)

// One step reads up to so many traces, and stops early at a batch of spans.
const rereadTraces = 128

const progressEvery = 10 * time.Second

// Reread brings the traces that an earlier release summarised up to this one's reading, newest
// first. Each step records how far it has come, so a restart, or another server, carries on from there.
func (s *Service) Reread(ctx context.Context) error {
	projects, err := s.Store.Projects(ctx)
	if err != nil {
		return err
	}
	for _, project := range projects {
		if err := s.rereadProject(ctx, project); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) rereadProject(ctx context.Context, project int64) error {
	server := store.Server(project)
	left, err := store.Read(ctx, s.Store, server, func(tx *store.Tx) (int64, error) {
		return tx.Int(`SELECT count(*) FROM traces`+whereStale, tx.Project, rereadBelow(tx), rollup.Version), nil
	})
	if err != nil {
		return err
	}
	anyToDo := left > 0
	var logged time.Time
	for {
		if anyToDo && time.Since(logged) > progressEvery {
			slog.Info("reading stored traces again", "project", project, "left", left)
			logged = time.Now()
		}
		// Reading is the slow part, so it holds no lock.
		step, err := store.Read(ctx, s.Store, server, readStep)
		if err != nil {
			return err
		}
		if step.isDone {
			break
		}
		if _, err := store.Write(ctx, s.Store, server, store.LockTraces, step.save); err != nil {
			return err
		}
		s.index().KeepUp(ctx)
		left = max(left-int64(len(step.readings)), 0)
	}
	if anyToDo {
		slog.Info("finished reading stored traces again", "project", project)
	}
	return nil
}

const whereStale = ` WHERE project = ? AND trace < ? AND reader < ?`

// rereadBelow is the key below which traces may still be stale.
func rereadBelow(tx *store.Tx) int64 {
	below := int64(math.MaxInt64)
	tx.Get(`SELECT below FROM rereads WHERE project = ? AND reader >= ?`, db.Args(tx.Project, rollup.Version), &below)
	return below
}

// rereadStep is a run of traces that have been read again, and are yet to be saved.
type rereadStep struct {
	readings []*reading
	below    int64 // the next step starts here
	isDone   bool
}

func readStep(tx *store.Tx) (rereadStep, error) {
	below := rereadBelow(tx)
	step := rereadStep{isDone: below == 0}
	stale := db.All(tx, traces.Scan, traces.SelectRows+whereStale+` ORDER BY trace DESC LIMIT ?`,
		tx.Project, below, rollup.Version, rereadTraces)
	var words search.Gatherer
	spans := 0
	for _, trace := range stale {
		if spans >= store.BatchRows {
			break
		}
		spans += trace.Spans
		step.below = trace.Key
		var fresh *reading
		damaged := tx.SurviveDamage(trace.HexID(), func() { fresh = readAfresh(tx, trace, &words) })
		if tx.Failed() { // as when the server is shutting down
			break
		}
		if damaged || fresh == nil {
			slog.Error("a damaged trace keeps its old summary", "trace", trace.HexID())
			continue
		}
		step.readings = append(step.readings, fresh)
	}
	return step, nil
}

func (step rereadStep) save(tx *store.Tx) (struct{}, error) {
	keys := make([]int64, len(step.readings))
	for i, fresh := range step.readings {
		keys[i] = fresh.old.Key
	}
	current := traces.ByKey(tx, keys)
	var values valueTerms
	var words []wordindex.Owed
	for _, fresh := range step.readings {
		trace := current[fresh.old.Key]
		if trace == nil {
			continue // it has gone meanwhile
		}
		if !reflect.DeepEqual(trace, fresh.old) {
			// It has changed since it was read. Under the lock, it can't again.
			fresh = readAfresh(tx, trace, new(search.Gatherer))
		}
		if fresh != nil {
			values.replace(trace.Key, fresh.save(tx).Terms(tx.Project))
			words = append(words, wordindex.Owed{Entry: postings.Entry{Trace: trace.Key, Terms: fresh.words}})
		}
	}
	values.save(tx)
	wordindex.Add(tx, words)
	tx.Exec(`INSERT INTO rereads (project, reader, below) VALUES (?, ?, ?)
		ON CONFLICT (project) DO UPDATE SET reader = excluded.reader, below = excluded.below`,
		tx.Project, rollup.Version, step.below)
	return struct{}{}, nil
}
