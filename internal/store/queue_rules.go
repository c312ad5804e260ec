package store

import (
	"context"
	"slices"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// QuietAfter is how long a trace must have had no new span for a rule to take it.
// OpenTelemetry's SDKs export every 5 seconds.
const QuietAfter = 10 * time.Second

// ruleState is how far a queue's rule has got.
type ruleState struct {
	author    string // who "me" is in its filter
	added     int
	seen, seq int64
}

func (tx *tx) saveRuleState(queue *queueRow) {
	tx.Exec(`UPDATE queues SET rule_author = ?, rule_added = ?, rule_seen = ?, rule_seq = ? WHERE org = ? AND id = ?`,
		queue.rule.author, queue.rule.added, queue.rule.seen, queue.rule.seq, tx.org, queue.ID)
}

// RunRules lets each queue's rule examine the traces that have gone quiet, or been scored, since it last looked.
func (s *Store) RunRules(ctx context.Context) error {
	orgs, err := s.orgs(ctx)
	for _, org := range orgs {
		due, err := read(ctx, s, inOrg(org), func(tx *tx) ([]*queueRow, error) {
			return slices.DeleteFunc(tx.queues(), func(queue *queueRow) bool {
				_, moved := tx.unexamined(queue)
				return !moved
			}), nil
		})
		for _, queue := range due {
			if err == nil {
				err = s.repeat(ctx, inOrg(org), toReshapeAll, func(tx *tx) (bool, error) { return tx.runRule(queue.ID), nil })
			}
		}
		if err != nil {
			return err
		}
	}
	return err
}

// unexamined returns the next traces for a rule to examine, and moves its state past them.
func (tx *tx) unexamined(queue *queueRow) (traces []int64, moved bool) {
	if queue.Rule == nil || queue.Archived || queue.rule.added >= *queue.Rule.MaxItems {
		return nil, false
	}
	state, quiet := &queue.rule, tx.now-QuietAfter.Microseconds()
	upTo := quiet
	arrived := db.Column[int64](tx.Tx, `SELECT trace FROM traces WHERE org = ? AND trace > ? AND trace <= ? ORDER BY trace LIMIT ?`, tx.org, state.seen, quiet, itemsAtOnce)
	if len(arrived) == itemsAtOnce {
		upTo = arrived[itemsAtOnce-1]
	}
	touched := db.Column[int64](tx.Tx, `SELECT trace FROM traces `+tx.UsingIndex("traces_by_touch")+` WHERE org = ? AND touched_at > ? AND touched_at <= ?`, tx.org, state.seen, upTo)
	traces = slices.Concat(arrived, touched)
	tx.Each(`SELECT seq, trace FROM score_changes WHERE org = ? AND seq > ? ORDER BY seq LIMIT ?`, db.Args(tx.org, state.seq, itemsAtOnce), func(row db.Row) error {
		traces = append(traces, 0)
		return row.Scan(&state.seq, &traces[len(traces)-1])
	})
	state.seen = max(state.seen, upTo)
	slices.Sort(traces)
	return slices.Compact(traces), len(traces) > 0
}

func (tx *tx) runRule(queueID string) (more bool) {
	queue, err := tx.queue(queueID)
	if err != nil {
		return false // deleted meanwhile
	}
	traces, more := tx.unexamined(queue)
	if !more {
		return false
	}
	owner := inOrg(tx.org)
	owner.Author.ID = queue.rule.author
	// The filter was checked when it was set. It fails now only if it names a queue that has gone, which matches nothing.
	if selected, err := tx.as(owner).selectTraces(queue.Rule.Filter); err == nil {
		for batch := range slices.Chunk(traces, itemsAtOnce) {
			// One that isn't quiet yet comes up again when it is.
			quiet := db.Column[int64](tx.Tx, `SELECT trace FROM traces WHERE org = ? AND trace IN (?) AND COALESCE(touched_at, trace) <= ?`,
				tx.org, db.In(batch), tx.now-QuietAfter.Microseconds())
			fresh, _ := page(tx.notInQueue(queue, tx.sampled(tx.keeps(selected, quiet), queue.Rule.Sample)), *queue.Rule.MaxItems-queue.rule.added)
			queue.rule.added += tx.insertItems(queue, fresh, domain.Choice{How: domain.ChosenRule, Filter: &queue.Rule.Filter, Sample: queue.Rule.Sample})
		}
	}
	tx.saveRuleState(queue)
	return true
}

// alertRules has the rules that filter by a queue look again at traces that have just joined it.
func (tx *tx) alertRules(joined *queueRow, traces []int64) {
	if len(traces) > 0 && slices.ContainsFunc(tx.queues(), func(queue *queueRow) bool { return domain.OrZero(queue.Rule).Filter.Queue == joined.ID }) {
		tx.Exec(`UPDATE traces SET touched_at = ? WHERE org = ? AND trace IN (?)`, tx.now, tx.org, db.In(traces))
	}
}
