package queues

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Items lists one page of a queue's items, with who did what.
func (s Service) Items(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	query domain.ItemQuery,
) (domain.ItemPage, error) {
	var after int64
	if query.After != "" {
		if err := store.ParseCursor("after", "i", query.After, &after); err != nil {
			return domain.ItemPage{}, err
		}
	}
	list := func(tx *store.Tx, queue *Row) (page domain.ItemPage, _ error) {
		index, wanted := itemsInState(tx, queue, query.State)
		wanted.And(`i.position > ?`, after)
		items, more := store.Page(firstItems(tx, index, wanted, query.Limit+1), query.Limit)
		if more {
			page.Next = store.MakeCursor("i", items[len(items)-1].position)
		}
		page.Items = describeItems(tx, queue, items)
		return page, nil
	}
	return store.Read(ctx, s.Store, caller, inQueue(queueID, list))
}

// itemsInState gives the conditions for one state of an ItemQuery, and the index to use, if any.
func itemsInState(tx *store.Tx, queue *Row, state string) (index string, _ *store.Conditions) {
	all := itemsOf(tx, queue)
	switch state {
	case "open":
		return "queue_items_by_state", all.And(`i.done = FALSE`)
	case "done":
		return "queue_items_by_state", all.And(`i.done = TRUE AND i.role = ''`)
	case "stuck":
		return stuckItems(tx, queue)
	case "waiting":
		return "queue_items_begun", all.And(isBegun + ` AND i.waiting > 0`)
	case "gold":
		return "queue_items_known", knownItems(tx, queue)
	case "flagged":
		flagged := `SELECT position FROM queue_work ` + tx.UsingIndex("queue_work_flagged") + `
			WHERE project = ? AND queue = ? AND flagged`
		return "", all.And(`i.position IN (`+flagged+`)`, tx.Project, queue.ID)
	case "cant_judge":
		abstained := `SELECT (SELECT o.position FROM queue_items o ` + tx.UsingIndex("queue_items_by_trace") + `
				WHERE o.project = a.project AND o.trace = a.trace AND o.queue || '' = a.queue AND o.part = a.part)
			FROM abstentions a ` + tx.UsingIndex("abstentions_by_queue") + ` WHERE a.project = ? AND a.queue = ?`
		return "", all.And(`i.position IN (`+abstained+`)`, tx.Project, queue.ID)
	default:
		return "", all
	}
}

func countInState(tx *store.Tx, queue *Row, state string) int {
	index, wanted := itemsInState(tx, queue, state)
	return countItems(tx, index, wanted)
}

// describeItems gives items as a lead sees them.
func describeItems(tx *store.Tx, queue *Row, items []*itemRow) (described []domain.ItemStatus) {
	byKey := traces.ByKey(tx, tracesOf(items))
	isOrdinary := func(item *itemRow) bool { return item.role == domain.OrdinaryItem }
	key := answerKeyTo(tx, queue, slices.DeleteFunc(slices.Clone(items), isOrdinary)...)
	work := describeWork(tx, queue, items, key)
	index, stuck := stuckItems(tx, queue)
	stuck.And(`i.position IN (?)`, db.In(positionsOf(items)))
	stuckPositions := positionsOf(firstItems(tx, index, stuck, len(items)))

	for _, item := range items {
		trace := domain.OrZero(byKey[item.trace])
		status := domain.ItemStatus{
			Item:      item.Item,
			TraceName: trace.Name.Value,
			StartedAt: trace.StartedAt(),
			Preview:   domain.Optional(trace.InputPreview()),
			Needed:    item.needed,
			Stuck:     slices.Contains(stuckPositions, item.position),
			Work:      work[item.position],
		}
		if item.part.IsSession() {
			describeSession(tx, &status)
		}
		tx.Fail(store.FromJSON(item.drawn, &status.Drawn))
		if !isOrdinary(item) {
			status.Gold = &domain.Gold{Practice: item.Practice, Answers: key.right[item.position]}
		}
		described = append(described, status)
	}
	return described
}

// describeWork lists who did what, by position. A lease that has run out is nothing.
func describeWork(tx *store.Tx, queue *Row, items []*itemRow, key answerKey) map[int64][]domain.Work {
	authors := tx.AuthorsByID()
	byPosition := map[int64][]domain.Work{}
	for _, w := range workOnItems(tx, queue, items...) {
		if w.state == domain.Leased && !w.isHeld(tx.Now) && !w.flagged {
			continue
		}
		shown := domain.Work{
			Author:  domain.OrZero(authors[w.author]),
			State:   w.state,
			Flagged: w.flagged,
			Reason:  domain.Optional(w.reason),
			Note:    domain.Optional(w.note),
			Answers: w.answers,
		}
		tested := w.goldAnswers
		if w.state == domain.Practiced {
			tested = w.answers
		}
		_, misses := key.grade(w.position, tested)
		for _, miss := range misses {
			shown.Missed = append(shown.Missed, miss.Name)
		}
		byPosition[w.position] = append(byPosition[w.position], shown)
	}
	return byPosition
}
