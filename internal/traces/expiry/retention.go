package expiry

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// tracesAtOnce is the most that one transaction examines.
const tracesAtOnce = 256

// tally counts what one sweep expired.
type tally struct {
	traces, judged int
}

func (t *tally) log(project int64) {
	if t.traces > 0 {
		slog.Info("traces expired", "project", project, "traces", t.traces, "judged", t.judged)
	}
}

// olderThan finds up to a limit of the keys of traces whose retention started by a cutoff.
type olderThan func(tx *store.Tx, cutoff int64, limit int) []int64

func retentionChores(options store.Options, expired *tally) (chores []chore) {
	ordinary, reviewed := options.Retention, options.ReviewedRetention
	if ordinary > 0 {
		chores = append(chores, expireAfter(ordinary, inLine(false), expired))
	}
	if reviewed > 0 {
		chores = append(chores, expireAfter(reviewed, inLine(true), expired))
	}
	// Judged traces are spared only once the ordinary retention is up, which is then too late.
	if reviewed > 0 && (ordinary == 0 || reviewed < ordinary) {
		chores = append(chores, expireAfter(reviewed, judgedTraces, expired))
	}
	return chores
}

// inLine looks at the front of one of the two lines that traces wait in: those spared as judged, and the rest.
func inLine(spared bool) olderThan {
	return func(tx *store.Tx, cutoff int64, limit int) []int64 {
		return db.Column[int64](tx, `SELECT trace FROM traces `+tx.UsingIndex("traces_by_retention")+`
			WHERE project = ? AND spared = ? AND retained_from <= ? ORDER BY retained_from LIMIT ?`,
			tx.Project, spared, cutoff, limit)
	}
}

func judgedTraces(tx *store.Tx, cutoff int64, limit int) []int64 {
	isOld := store.Exists(`traces t WHERE t.project = h.project AND t.trace = h.trace AND t.retained_from <= ?`)
	return db.Column[int64](tx, `SELECT trace FROM holds h WHERE project = ? AND reason = 'judged' AND `+isOld+` LIMIT ?`,
		tx.Project, cutoff, limit)
}

func expireAfter(retention time.Duration, find olderThan, expired *tally) chore {
	findDue := func(tx *store.Tx, limit int) []int64 { return find(tx, tx.Now-retention.Microseconds(), limit) }
	var committed tally
	return chore{
		locks: store.LockTracesAndReviewsInBulk,
		isDue: func(tx *store.Tx) bool { return len(findDue(tx, 1)) > 0 },
		step: func(tx *store.Tx) bool {
			committed = *expired
			keys := findDue(tx, tracesAtOnce)
			due := traces.WithKeys(tx, keys)
			expireOrSpare(tx, due, expired)
			return len(due) > 0
		},
		aroundDamage: func(ctx context.Context, data *store.Store, server domain.Caller) error {
			*expired = committed
			return expireOneByOne(ctx, data, server, findDue, expired)
		},
	}
}

// expireOrSpare removes the traces whose time is up, and moves those that something holds out of the line.
func expireOrSpare(tx *store.Tx, due []*traces.Row, expired *tally) {
	// As many spans as a batch of ingest writes, or a little more, so that taking turns keeps up with it.
	const spansAtOnce = 2 * store.BatchRows
	options := tx.Store.Options
	holds := traces.HoldsOn(tx, due)
	var doomed []*traces.Row
	spans := 0
	for _, trace := range slices.Backward(due) {
		hold := holds[trace.Key]
		lifetime := hold.Lifetime(options)
		switch {
		case hold.Queued:
			tx.Exec(`UPDATE traces SET retained_from = NULL WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
		case lifetime == 0 || *trace.RetainedFrom > tx.Now-lifetime.Microseconds():
			spared := lifetime != options.Retention
			tx.Exec(`UPDATE traces SET spared = ? WHERE project = ? AND trace = ?`, spared, tx.Project, trace.Key)
		case spans < spansAtOnce:
			doomed = append(doomed, trace)
			spans += min(trace.Spans, store.BatchRows)
			expired.traces++
			if hold.Judged {
				expired.judged++
			}
		}
	}
	if len(doomed) > 0 {
		PublishForScored(tx, domain.TraceExpired, doomed)
		Remove(tx, doomed)
	}
}
