package queues

import (
	"context"
	"slices"
	"time"

	"divergent/internal/store"
	"divergent/internal/traces"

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

func saveRuleState(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queues SET rule_author = ?, rule_added = ?, rule_seen = ?, rule_seq = ? WHERE org = ? AND id = ?`,
		queue.rule.author, queue.rule.added, queue.rule.seen, queue.rule.seq, tx.Org, queue.ID)
}

// RunRules lets each queue's rule examine the traces that have gone quiet, or been scored, since it last looked.
func (s Service) RunRules(ctx context.Context) error {
	orgs, err := s.Store.Orgs(ctx)
	for _, org := range orgs {
		due, err := store.Read(ctx, s.Store, store.Server(org), func(tx *store.Tx) ([]*Row, error) {
			return slices.DeleteFunc(All(tx), func(queue *Row) bool {
				_, moved := unexamined(tx, queue)
				return !moved
			}), nil
		})
		for _, queue := range due {
			if err == nil {
				err = s.Store.Repeat(
					ctx,
					store.Server(org),
					store.LockTracesAndReviewsInBulk,
					func(tx *store.Tx) (bool, error) { return runRule(tx, queue.ID), nil },
				)
			}
		}
		if err != nil {
			return err
		}
	}
	return err
}

// unexamined returns the next traces for a rule to examine, and moves its state past them.
func unexamined(tx *store.Tx, queue *Row) (keys []int64, moved bool) {
	if queue.Rule == nil || queue.Archived || queue.rule.added >= *queue.Rule.MaxItems {
		return nil, false
	}
	state, quiet := &queue.rule, tx.Now-QuietAfter.Microseconds()
	upTo := quiet
	arrived := db.Column[int64](tx, `SELECT trace FROM traces WHERE org = ? AND trace > ? AND trace <= ?
		ORDER BY trace LIMIT ?`, tx.Org, state.seen, quiet, itemsAtOnce)
	if len(arrived) == itemsAtOnce {
		upTo = arrived[itemsAtOnce-1]
	}
	touched := db.Column[int64](tx, `SELECT trace
		FROM traces `+tx.UsingIndex("traces_by_touch")+` WHERE org = ? AND touched_at > ? AND touched_at <= ?`,
		tx.Org, state.seen, upTo)
	keys = slices.Concat(arrived, touched)
	tx.Each(`SELECT seq, trace FROM score_changes WHERE org = ? AND seq > ? ORDER BY seq LIMIT ?`,
		db.Args(tx.Org, state.seq, itemsAtOnce), func(row db.Row) error {
			keys = append(keys, 0)
			return row.Scan(&state.seq, &keys[len(keys)-1])
		})
	state.seen = max(state.seen, upTo)
	slices.Sort(keys)
	return slices.Compact(keys), len(keys) > 0
}

func runRule(tx *store.Tx, queueID string) (more bool) {
	queue, err := Find(tx, queueID)
	if err != nil {
		return false // deleted meanwhile
	}
	keys, more := unexamined(tx, queue)
	if !more {
		return false
	}
	owner := store.Server(tx.Org)
	owner.Author.ID = queue.rule.author
	// The filter was checked when it was set. It fails now only if it names a queue that has gone, which matches nothing.
	if selected, err := traces.Select(tx.As(owner), queue.Rule.Filter); err == nil {
		for batch := range slices.Chunk(keys, itemsAtOnce) {
			// One that isn't quiet yet comes up again when it is.
			quiet := db.Column[int64](tx, `SELECT trace FROM traces
				WHERE org = ? AND trace IN (?) AND COALESCE(touched_at, trace) <= ?`,
				tx.Org, db.In(batch), tx.Now-QuietAfter.Microseconds())
			fresh, _ := store.Page(notInQueue(tx, queue, sampled(tx, traces.Keeps(tx, selected, quiet), queue.Rule.Sample)),
				*queue.Rule.MaxItems-queue.rule.added)
			queue.rule.added += insertItems(tx, queue, fresh,
				domain.Choice{How: domain.ChosenRule, Filter: &queue.Rule.Filter, Sample: queue.Rule.Sample})
		}
	}
	saveRuleState(tx, queue)
	return true
}

// alertRules has the rules that filter by a queue look again at traces that have just joined it.
func alertRules(tx *store.Tx, joined *Row, keys []int64) {
	if len(keys) > 0 &&
		slices.ContainsFunc(All(tx), func(queue *Row) bool { return domain.OrZero(queue.Rule).Filter.Queue == joined.ID }) {
		tx.Exec(`UPDATE traces SET touched_at = ? WHERE org = ? AND trace IN (?)`, tx.Now, tx.Org, db.In(keys))
	}
}
