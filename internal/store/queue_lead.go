package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// withQueue runs a lead's action on one queue.
func withQueue[T any](queueID string, act func(*tx, *queueRow) (T, error)) func(*tx) (T, error) {
	return func(tx *tx) (result T, _ error) {
		queue, err := tx.queue(queueID)
		if err != nil {
			return result, err
		}
		return act(tx, queue)
	}
}

// Reopen sends an item back, with a note, to one or all of those who submitted or skipped it. Their scores stay until they submit again.
func (s *Store) Reopen(ctx context.Context, caller domain.Caller, queueID, itemID string, reason domain.Reason) (domain.ItemResult, error) {
	if err := domain.CheckComment("reason", reason.Reason); err != nil {
		return domain.ItemResult{}, err
	}
	return write(ctx, s, caller, toReview, withQueue(queueID, func(tx *tx, queue *queueRow) (result domain.ItemResult, _ error) {
		item, err := tx.item(queue, itemID)
		if err != nil {
			return result, err
		}
		theirs := where(`org = ? AND queue = ? AND position = ?`, tx.org, queue.ID, item.position)
		if reason.Author != "" {
			author, err := tx.knownAuthorID("author", reason.Author)
			if err != nil {
				return result, err
			}
			theirs.and(`author = ?`, author)
		}
		submitters := db.Column[string](tx.Tx, `SELECT author FROM queue_work WHERE `+theirs.sql()+` AND state = 'submitted'`, theirs.args...)
		tx.Exec(`UPDATE queue_work SET state = 'reopened', flagged = FALSE, note = ? WHERE `+theirs.sql()+` AND state IN ('submitted', 'skipped')`,
			append(db.Args(reason.Reason), theirs.args...)...)
		tx.Exec(`UPDATE queue_reviewers SET reviewed = reviewed - 1 WHERE org = ? AND queue = ? AND author IN (?)`, tx.org, queue.ID, db.In(submitters))
		if tx.addReviews(queue, item, -len(submitters)); item.Done {
			return result, domain.Errorf(domain.Conflict, "the item would still have all the reviews it needs, so nobody would be given it; send it back to everyone who handled it")
		}
		tx.rewindFrontiers(queue, item.position)
		return domain.ItemResult{Item: tx.asMine(item, tx.myWork(item))}, nil
	}))
}

// ClearFlags marks an item's flags as dealt with.
func (s *Store) ClearFlags(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.Deleted, error) {
	return write(ctx, s, caller, toReview, withQueue(queueID, func(tx *tx, queue *queueRow) (domain.Deleted, error) {
		item, err := tx.item(queue, itemID)
		if err == nil {
			tx.Exec(`UPDATE queue_work SET flagged = FALSE WHERE org = ? AND queue = ? AND position = ?`, tx.org, queue.ID, item.position)
		}
		return domain.Deleted{Deleted: itemID}, err
	}))
}

// Release frees the items that one reviewer holds.
func (s *Store) Release(ctx context.Context, caller domain.Caller, queueID string, release domain.Release) (domain.Released, error) {
	return write(ctx, s, caller, toReview, withQueue(queueID, func(tx *tx, queue *queueRow) (domain.Released, error) {
		author, err := tx.knownAuthorID("author", release.Author)
		var result domain.Released
		if tx.endLease(queue, author, tx.Int(`SELECT claimed FROM queue_reviewers WHERE org = ? AND queue = ? AND author = ?`, tx.org, queue.ID, author)) {
			result.Released++
		}
		// Or their open tab would take the item straight back.
		tx.Exec(`UPDATE queue_reviewers SET claimed = 0 WHERE org = ? AND queue = ? AND author = ?`, tx.org, queue.ID, author)
		return result, err
	}))
}

// Progress counts a queue's work, person by person.
func (s *Store) Progress(ctx context.Context, caller domain.Caller, queueID string) (domain.Progress, error) {
	return read(ctx, s, caller, withQueue(queueID, func(tx *tx, queue *queueRow) (domain.Progress, error) {
		authors := tx.authorsByID()
		return domain.Progress{
			RuleAdded: queue.rule.added,
			Flagged:   int(tx.Int(`SELECT count(DISTINCT position) FROM queue_work `+tx.UsingIndex("queue_work_flagged")+` WHERE org = ? AND queue = ? AND flagged`, tx.org, queue.ID)),
			Reviewers: db.All(tx.Tx, func(row db.Row) (p domain.ReviewerProgress, err error) {
				var author string
				var last int64
				err = row.Scan(&author, &p.Submitted, &p.Skipped, &p.Flagged, &p.Leases, &last)
				p.Author, p.LastAt = domain.OrZero(authors[author]), timeOf(last)
				return p, err
			}, `SELECT author, count(CASE WHEN state = 'submitted' THEN 1 END), count(CASE WHEN state = 'skipped' THEN 1 END),
				count(CASE WHEN flagged THEN 1 END), count(CASE WHEN state = 'leased' AND lease_until > ? THEN 1 END), max(updated_at)
				FROM queue_work WHERE org = ? AND queue = ? GROUP BY author ORDER BY 2 DESC, 1`, tx.now, tx.org, queue.ID),
		}, nil
	}))
}

// Items lists one page of a queue's items, with who did what.
func (s *Store) Items(ctx context.Context, caller domain.Caller, queueID string, query domain.ItemQuery) (domain.ItemPage, error) {
	var after int64
	if query.After != "" {
		if err := parseCursor("after", "i", query.After, &after); err != nil {
			return domain.ItemPage{}, err
		}
	}
	return read(ctx, s, caller, withQueue(queueID, func(tx *tx, queue *queueRow) (result domain.ItemPage, _ error) {
		wanted, index := where(`i.org = ? AND i.queue = ? AND i.position > ?`, tx.org, queue.ID, after), ""
		if query.State == "flagged" {
			wanted.and(`i.position IN (SELECT position FROM queue_work `+tx.UsingIndex("queue_work_flagged")+` WHERE org = ? AND queue = ? AND flagged)`, tx.org, queue.ID)
		} else if query.State != "" {
			wanted.and(`i.done = ?`, query.State == "done")
			index = tx.UsingIndex("queue_items_by_state")
		}
		items, more := page(db.All(tx.Tx, scanItem, selectItems+index+` WHERE `+wanted.sql()+` ORDER BY i.position LIMIT ?`, wanted.with(query.Limit+1)...), query.Limit)
		if more {
			result.Next = makeCursor("i", items[len(items)-1].position)
		}
		var positions, arrivals []int64
		for _, item := range items {
			positions, arrivals = append(positions, item.position), append(arrivals, item.trace)
		}
		traces, work := tx.tracesByArrival(arrivals), tx.workOn(queue, positions)
		for _, item := range items {
			trace := domain.OrZero(traces[item.trace])
			result.Items = append(result.Items, domain.ItemStatus{
				Item: item.Item, TraceName: trace.Name.Value, Preview: domain.Optional(trace.Input.Value), Work: work[item.position],
			})
		}
		return result, nil
	}))
}

func (tx *tx) workOn(queue *queueRow, positions []int64) map[int64][]domain.Work {
	byPosition := map[int64][]domain.Work{}
	tx.Each(`SELECT w.position, w.state, w.flagged, w.reason, w.note, k.id, k.name, k.kind FROM queue_work w JOIN api_keys k ON k.id = w.author
		WHERE w.org = ? AND w.queue = ? AND w.position IN (?) AND (w.state <> 'leased' OR w.lease_until > ?) ORDER BY w.updated_at, w.author`,
		db.Args(tx.org, queue.ID, db.In(positions), tx.now), func(row db.Row) error {
			var position int64
			var w domain.Work
			var reason, note string
			err := row.Scan(&position, &w.State, &w.Flagged, &reason, &note, &w.Author.ID, &w.Author.Name, &w.Author.Kind)
			w.Reason, w.Note = domain.Optional(reason), domain.Optional(note)
			byPosition[position] = append(byPosition[position], w)
			return err
		})
	return byPosition
}
