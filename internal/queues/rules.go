package queues

import (
	"context"
	"iter"
	"slices"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// QuietAfter is how long a trace must have had no new span for a rule to take it.
// OpenTelemetry's SDKs export every 5 seconds.
const QuietAfter = 10 * time.Second

// ruleState is how far a queue's rule has got.
type ruleState struct {
	author  string // who "me" is in its filter
	added   int
	seen    int64 // the key of the last new trace examined
	touched int64 // traces that changed up to this time have been examined
	seq     int64 // and those whose scores changed up to this point in the feed
}

func saveRuleState(tx *store.Tx, queue *Row) {
	rule := queue.rule
	tx.Exec(`UPDATE queues SET rule_author = ?, rule_added = ?, rule_seen = ?, rule_touched = ?, rule_seq = ?
		WHERE project = ? AND id = ?`,
		rule.author, rule.added, rule.seen, rule.touched, rule.seq, tx.Project, queue.ID)
}

// restartRule has a new or changed rule look at every trace.
func restartRule(tx *store.Tx, queue *Row, old *domain.QueueRule) error {
	if _, err := traces.Select(tx, queue.Rule.Filter); err != nil {
		return err
	}
	queue.rule = ruleState{author: tx.Caller.Author.ID, added: queue.addedBy(old), seq: scores.FeedSeq(tx)}
	saveRuleState(tx, queue)
	return nil
}

// addedBy is where the next rule's count starts. A changed rule goes on counting, and a new one starts afresh.
func (q *Row) addedBy(old *domain.QueueRule) int {
	if old == nil {
		return 0
	}
	return q.rule.added
}

// PreviewRule counts the traces already here that a rule would add, if it were saved now.
func (s Service) PreviewRule(
	ctx context.Context,
	caller domain.Caller,
	preview domain.RulePreview,
) (domain.Added, error) {
	rule, err := preview.Rule.Clean()
	if err != nil {
		return domain.Added{}, err
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (count domain.Added, err error) {
		queue := &Row{}
		queue.Kind = preview.Kind
		if preview.Queue != "" {
			queue, err = Find(tx, preview.Queue)
			if err != nil {
				return count, err
			}
		}
		draws, err := drawsOf(tx, queue, rule)
		if err != nil {
			return count, err
		}
		room := max(*rule.MaxItems-queue.addedBy(queue.Rule), 0)
		for drawn := range draws {
			fresh, present := takenBy(tx, queue, drawn)
			count.Added = min(count.Added+len(fresh), room)
			count.Already += len(present)
			if count.Added == room {
				break
			}
		}
		return count, nil
	})
}

// drawsOf yields, a batch at a time, a rule's sample of all that is here.
func drawsOf(tx *store.Tx, queue *Row, rule domain.QueueRule) (iter.Seq[[]candidate], error) {
	if queue.ofSessions() {
		drawn, err := drawSessions(tx, queue, rule.Filter, rule.Sample, rule.Seed)
		return slices.Chunk(drawn, db.MaxList), err
	}
	selected, err := traces.Select(tx, rule.Filter)
	return func(yield func([]candidate) bool) {
		for matching := range keysInBatches(tx, selected) {
			if !yield(draw(tx, matching, rule.Sample, rule.Seed)) {
				return
			}
		}
	}, err
}

// drawByRule takes the rule's sample of some traces, or of their sessions.
func drawByRule(tx *store.Tx, queue *Row, keys []int64) ([]candidate, error) {
	if queue.ofSessions() {
		return sessionsByRule(tx, queue, keys)
	}
	selected, err := traces.Select(tx, queue.Rule.Filter)
	if err != nil {
		return nil, err
	}
	return draw(tx, traces.Keeps(tx, selected, keys), queue.Rule.Sample, queue.Rule.Seed), nil
}

// takenBy parts what a rule has drawn and may add from what the queue has.
func takenBy(tx *store.Tx, queue *Row, drawn []candidate) (fresh []candidate, present []*itemRow) {
	fresh, present = splitByPresence(tx, queue, drawn)
	return withoutRemoved(tx, queue, fresh), present
}

// RunRules lets each queue's rule examine the traces that have gone quiet, or been scored, since it last looked.
func (s Service) RunRules(ctx context.Context) error {
	projects, err := s.Store.Projects(ctx)
	if err != nil {
		return err
	}
	for _, project := range projects {
		server := store.Server(project)
		due, err := store.Read(ctx, s.Store, server, queuesWithWorkForRule)
		if err != nil {
			return err
		}
		for _, id := range due {
			err := s.Store.Repeat(ctx, server, store.LockTracesAndReviewsInBulk, func(tx *store.Tx) (bool, error) {
				return runRule(tx, id), nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func queuesWithWorkForRule(tx *store.Tx) (ids []string, _ error) {
	for _, queue := range All(tx) {
		if len(unexamined(tx, queue)) > 0 {
			ids = append(ids, queue.ID)
		}
	}
	return ids, nil
}

// unexamined returns the next traces for a rule to examine, and moves its state past them.
func unexamined(tx *store.Tx, queue *Row) []int64 {
	if queue.Rule == nil || queue.Archived || queue.rule.added >= *queue.Rule.MaxItems {
		return nil
	}
	state := &queue.rule
	keys := slices.Concat(state.nextTouched(tx), state.nextArrived(tx), state.nextScored(tx))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// isQuiet says whether something that happened to a trace was long enough ago. A time
// in the future came from a wrong clock, and waiting for it would hold up all later traces.
func isQuiet(tx *store.Tx, at int64) bool {
	return at <= tx.Now-QuietAfter.Microseconds() || at > tx.Now+store.ClockSlack
}

func (r *ruleState) nextArrived(tx *store.Tx) (keys []int64) {
	arrived := db.All(tx, scanMoment, `SELECT trace, COALESCE(received_at, trace) FROM traces
		WHERE project = ? AND trace > ? ORDER BY trace LIMIT ?`, tx.Project, r.seen, itemsAtOnce)
	for _, trace := range arrived {
		if !isQuiet(tx, trace.at) {
			break
		}
		keys = append(keys, trace.key)
		r.seen = trace.key
	}
	return keys
}

func (r *ruleState) nextTouched(tx *store.Tx) []int64 {
	from := r.touched
	if from > tx.Now { // the clock has been set back since the rule last looked
		from = tx.Now - time.Minute.Microseconds()
	}
	r.touched = tx.Now - QuietAfter.Microseconds()
	// One that hasn't come up as new yet is examined when it does.
	return db.Column[int64](tx, `SELECT trace FROM traces `+tx.UsingIndex("traces_by_touch")+`
		WHERE project = ? AND touched_at > ? AND touched_at <= ? AND trace + 0 <= ?`,
		tx.Project, from, r.touched, r.seen)
}

func (r *ruleState) nextScored(tx *store.Tx) (keys []int64) {
	tx.Each(`SELECT seq, trace FROM score_changes WHERE project = ? AND seq > ? ORDER BY seq LIMIT ?`,
		db.Args(tx.Project, r.seq, itemsAtOnce), func(row db.Row) error {
			var key int64
			err := row.Scan(&r.seq, &key)
			keys = append(keys, key)
			return err
		})
	return keys
}

// moment is when something happened to a trace.
type moment struct {
	key, at int64
}

func scanMoment(row db.Row) (m moment, err error) {
	err = row.Scan(&m.key, &m.at)
	return m, err
}

// onlyQuiet leaves out the traces that have changed lately. Each comes up again once it is quiet.
func onlyQuiet(tx *store.Tx, keys []int64) (quiet []int64) {
	changed := db.All(tx, scanMoment, `SELECT trace, COALESCE(touched_at, received_at, trace) FROM traces
		WHERE project = ? AND trace IN (?)`, tx.Project, db.In(keys))
	for _, trace := range changed {
		if isQuiet(tx, trace.at) {
			quiet = append(quiet, trace.key)
		}
	}
	return quiet
}

func runRule(tx *store.Tx, queueID string) (more bool) {
	queue, err := Find(tx, queueID)
	if err != nil {
		return false // deleted meanwhile
	}
	keys := unexamined(tx, queue)
	if len(keys) == 0 {
		return false
	}
	author := store.Server(tx.Project)
	author.Author.ID = queue.rule.author
	for batch := range slices.Chunk(keys, itemsAtOnce) {
		// The filter was checked when it was set. It fails now only if it names a queue that has gone, and takes nothing.
		drawn, err := drawByRule(tx.As(author), queue, onlyQuiet(tx, batch))
		if err == nil {
			addByRule(tx, queue, drawn)
		}
	}
	saveRuleState(tx, queue)
	return true
}

func addByRule(tx *store.Tx, queue *Row, drawn []candidate) {
	rule := *queue.Rule
	chosen := domain.Choice{
		How:    domain.ChosenRule,
		Filter: &rule.Filter,
		Sample: rule.Sample,
		Seed:   rule.Seed,
		At:     store.TimeOf(tx.Now),
	}
	fresh, present := takenBy(tx, queue, drawn)
	noteDrawn(tx, queue, present, chosen)
	fresh, _ = store.Page(fresh, *rule.MaxItems-queue.rule.added)
	queue.rule.added += insertItems(tx, queue, fresh, chosen)
}

// alertRules has the rules that filter by a queue look again at traces that have just joined it.
func alertRules(tx *store.Tx, joined *Row, keys []int64) {
	watches := func(queue *Row) bool { return domain.OrZero(queue.Rule).Filter.Queue == joined.ID }
	if len(keys) > 0 && slices.ContainsFunc(All(tx), watches) {
		tx.Exec(`UPDATE traces SET touched_at = ? WHERE project = ? AND trace IN (?)`, tx.Now, tx.Project, db.In(keys))
	}
}
