package queues

// A gold item's right answers are the rulings on it, so correcting one regrades everybody.

import (
	"context"
	"fmt"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// knownItems are a queue's gold and practice items.
func knownItems(tx *store.Tx, queue *Row) *store.Conditions {
	return itemsOf(tx, queue).And(`i.role <> ''`)
}

func withRole(tx *store.Tx, queue *Row, role domain.ItemRole) *store.Conditions {
	return knownItems(tx, queue).And(`i.role = ?`, string(role))
}

// SetGold makes a trace, a span or a pair a gold item, and adds it to the queue if it isn't there.
func (s Service) SetGold(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	request domain.NewGold,
) (domain.ItemStatus, error) {
	set := func(tx *store.Tx, queue *Row) (status domain.ItemStatus, _ error) {
		if err := queue.checkOpen(); err != nil {
			return status, err
		}
		request, err := request.Clean(queue.Criteria)
		if err != nil {
			return status, err
		}
		wanted, answers, err := findGold(tx, queue, request)
		if err != nil {
			return status, err
		}
		item := addIfAbsent(tx, queue, wanted)
		if err := ruleOn(tx, queue, item, answers); err != nil {
			return status, err
		}
		role := domain.GoldItem
		if request.Practice {
			role = domain.PracticeItem
		}
		if err := setRole(tx, queue, item, role); err != nil {
			return status, err
		}
		return describeItems(tx, queue, []*itemRow{item})[0], nil
	}
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, inQueue(queueID, set))
}

// findGold finds the trace, the span, the pair or, in a queue of sessions, the session as far as that
// trace. It also gives the right answers as they are to be stored.
func findGold(tx *store.Tx, queue *Row, request domain.NewGold) (candidate, []domain.Answer, error) {
	if queue.Kind == domain.PairQueue {
		return goldPair(tx, request)
	}
	if request.OtherTrace != "" {
		return candidate{}, nil, domain.Invalid("other_trace", "needs a queue whose kind is pairs")
	}
	trace, err := traces.FindTarget(tx, request.Trace, request.SpanID)
	if err != nil {
		return candidate{}, nil, err
	}
	part := domain.SpanPart(request.SpanID)
	if queue.ofSessions() {
		if trace.Session.Value == "" || request.SpanID != "" {
			return candidate{}, nil, domain.Invalid("trace", "must be a session's last turn, with no span, in this queue")
		}
		part = domain.SessionPart(trace.Session.Value)
	}
	return candidateOf(trace.Target(part)), request.Answers, nil
}

func addIfAbsent(tx *store.Tx, queue *Row, wanted candidate) *itemRow {
	fresh, _ := splitByPresence(tx, queue, []candidate{wanted})
	insertItems(tx, queue, fresh, selectedBy(tx))
	item := itemsFor(tx, queue, []candidate{wanted})[wanted.key()]
	if item == nil { // the transaction has failed, and will say why
		return &itemRow{}
	}
	return item
}

// ruleOn stores an item's right answers, and checks that it then has some.
func ruleOn(tx *store.Tx, queue *Row, item *itemRow, answers []domain.Answer) error {
	standing := rightAnswers(tx, queue, item)[item.position]
	for _, answer := range answers {
		if err := checkValue(tx, item, answer); err != nil {
			return inField("answers."+answer.Name, err)
		}
		if !slices.Contains(standing, answer) {
			scores.SetRuling(tx, item.judged(), judgementOf(answer))
		}
	}
	if len(standing)+len(answers) == 0 {
		return domain.Invalid("answers", "needs the right answer to at least one question, since there is no ruling on any")
	}
	return nil
}

func setRole(tx *store.Tx, queue *Row, item *itemRow, role domain.ItemRole) error {
	if role != domain.OrdinaryItem {
		if err := stopWaiting(tx, queue, item, ""); err != nil {
			return err
		}
	}
	queue.count(item, -1)
	item.role = role
	item.Practice = role == domain.PracticeItem
	queue.count(item, +1)
	settle(tx, queue, item)
	if countItems(tx, "queue_items_known", knownItems(tx, queue)) > domain.MaxGoldItems {
		return domain.Errorf(domain.Conflict, "this queue has %d gold items, the most it can hold", domain.MaxGoldItems)
	}
	return nil
}

// ClearGold makes a gold item an ordinary one. Its rulings stay.
func (s Service) ClearGold(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.Deleted, error) {
	clearGold := func(tx *store.Tx, queue *Row) (domain.Deleted, error) {
		item, err := findItem(tx, queue, itemID)
		if err != nil {
			return domain.Deleted{}, err
		}
		return domain.Deleted{Deleted: itemID}, setRole(tx, queue, item, domain.OrdinaryItem)
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, clearGold))
}

// rightAnswers gives the rulings on some items, by position and in the order of the queue's questions.
func rightAnswers(tx *store.Tx, queue *Row, items ...*itemRow) map[int64][]domain.Answer {
	rulings := map[target][]domain.Answer{}
	wanted, _ := sameAs(queue, asCandidates(items))
	wanted.And(`i.project = ?`, tx.Project)
	tx.Each(`SELECT trace, part, name, data_type, number, category, comment FROM rulings i
		WHERE `+wanted.SQL(), wanted.Args, func(row db.Row) error {
		var on target
		var answer domain.Answer
		value := &answer.Value
		err := row.Scan(&on.trace, &on.part, &answer.Name, &value.Type, &value.Number, &value.Text, &answer.Comment)
		rulings[on.key()] = append(rulings[on.key()], answer)
		return err
	})
	right := map[int64][]domain.Answer{}
	for _, item := range items {
		for _, name := range queue.Criteria {
			if answer, found := domain.AnswerTo(rulings[item.key()], name); found {
				right[item.position] = append(right[item.position], answer)
			}
		}
	}
	return right
}

// isGoldTurn says whether the reviewer's item of this number is to be gold. The salt keeps them from working it out.
func (r *reviewer) isGoldTurn(turn int) bool {
	return r.queue.MixesGold() && lot(fmt.Sprint(r.queue.goldSalt, r.author.ID, turn)) < r.queue.GoldShare
}

// goldLeft are the gold items that can still test the reviewer.
func (r *reviewer) goldLeft() *store.Conditions {
	onTrace := store.ScoreTable(r.queue.Kind == domain.PairQueue) + ` s WHERE s.project = i.project AND s.trace = i.trace`
	scoredBefore := store.Exists(onTrace + ` AND s.part = i.part AND s.author || '' = ? AND s.name || '' IN (?)`)
	if r.queue.ofSessions() {
		scoredBefore = store.Exists(`scores s WHERE s.project = i.project AND s.part = i.part AND ` + store.OfSession + `
			AND s.author || '' = ? AND s.name || '' IN (?)`)
	}
	return withRole(r.Tx, r.queue, domain.GoldItem).
		And(`NOT `+handledBy, r.author.ID).
		And(`NOT `+scoredBefore, r.author.ID, db.In(r.queue.Criteria)).
		And(`(SELECT count(*) FROM `+onTrace+`) <= ?`, domain.MaxScoresPerTrace-len(r.queue.Criteria))
}

// goldAmong counts the gold items that the reviewer would be dealt along with so many ordinary ones.
func (r *reviewer) goldAmong(ordinary int) (gold int) {
	if !r.queue.MixesGold() {
		return 0
	}
	available := countItems(r.Tx, "queue_items_known", r.goldLeft())
	for turn := r.turns; ordinary > 0 && gold < available; turn++ {
		if r.isGoldTurn(turn) {
			gold++
		} else {
			ordinary--
		}
	}
	return gold
}
