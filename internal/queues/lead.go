package queues

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// withQueue runs a lead's action on one queue.
func withQueue[T any](queueID string, act func(*store.Tx, *Row) (T, error)) func(*store.Tx) (T, error) {
	return func(tx *store.Tx) (result T, _ error) {
		queue, err := Find(tx, queueID)
		if err != nil {
			return result, err
		}
		return act(tx, queue)
	}
}

// Reopen sends an item back, with a note, to one or all of those who submitted or skipped it. Their scores stay until they submit again.
func (s Service) Reopen(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	reason domain.Reason,
) (domain.ItemResult, error) {
	if err := domain.CheckComment("reason", reason.Reason); err != nil {
		return domain.ItemResult{}, err
	}
	return store.Write(
		ctx,
		s.Store,
		caller,
		store.LockReviews,
		withQueue(queueID, func(tx *store.Tx, queue *Row) (result domain.ItemResult, _ error) {
			item, err := findItem(tx, queue, itemID)
			if err != nil {
				return result, err
			}
			theirs := store.Where(`project = ? AND queue = ? AND position = ?`, tx.Project, queue.ID, item.position)
			if reason.Author != "" {
				author, err := tx.KnownAuthorID("author", reason.Author)
				if err != nil {
					return result, err
				}
				theirs.And(`author = ?`, author)
			}
			submitters := db.Column[string](
				tx,
				`SELECT author FROM queue_work WHERE `+theirs.SQL()+` AND state = 'submitted'`,
				theirs.Args...)
			tx.Exec(`UPDATE queue_work SET state = 'reopened', flagged = FALSE, note = ?
			WHERE `+theirs.SQL()+` AND state IN ('submitted', 'skipped')`,
				append(db.Args(reason.Reason), theirs.Args...)...)
			tx.Exec(`UPDATE queue_reviewers SET reviewed = reviewed - 1 WHERE project = ? AND queue = ? AND author IN (?)`,
				tx.Project, queue.ID, db.In(submitters))
			if addReviews(tx, queue, item, -len(submitters)); item.Done {
				return result, domain.Errorf(
					domain.Conflict,
					"the item would still have all the reviews it needs, so nobody would be given it; send it back to everyone who handled it",
				)
			}
			rewindFrontiers(tx, queue, item.position)
			return domain.ItemResult{Item: asMine(tx, item, myWork(tx, item))}, nil
		}),
	)
}

// ClearFlags marks an item's flags as dealt with.
func (s Service) ClearFlags(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.Deleted, error) {
	return store.Write(
		ctx,
		s.Store,
		caller,
		store.LockReviews,
		withQueue(queueID, func(tx *store.Tx, queue *Row) (domain.Deleted, error) {
			item, err := findItem(tx, queue, itemID)
			if err == nil {
				tx.Exec(`UPDATE queue_work SET flagged = FALSE WHERE project = ? AND queue = ? AND position = ?`,
					tx.Project, queue.ID, item.position)
			}
			return domain.Deleted{Deleted: itemID}, err
		}),
	)
}

// Release frees the items that one reviewer holds.
func (s Service) Release(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	release domain.Release,
) (domain.Released, error) {
	return store.Write(
		ctx,
		s.Store,
		caller,
		store.LockReviews,
		withQueue(queueID, func(tx *store.Tx, queue *Row) (domain.Released, error) {
			author, err := tx.KnownAuthorID("author", release.Author)
			var result domain.Released
			if endLease(tx, queue, author, tx.Int(`SELECT claimed FROM queue_reviewers
			WHERE project = ? AND queue = ? AND author = ?`, tx.Project, queue.ID, author)) {
				result.Released++
			}
			// Or their open tab would take the item straight back.
			tx.Exec(`UPDATE queue_reviewers SET claimed = 0 WHERE project = ? AND queue = ? AND author = ?`,
				tx.Project, queue.ID, author)
			return result, err
		}),
	)
}

// Progress counts a queue's work, person by person.
func (s Service) Progress(ctx context.Context, caller domain.Caller, queueID string) (domain.Progress, error) {
	return store.Read(ctx, s.Store, caller, withQueue(queueID, func(tx *store.Tx, queue *Row) (domain.Progress, error) {
		authors := tx.AuthorsByID()
		return domain.Progress{
			RuleAdded: queue.rule.added,
			Flagged: int(tx.Int(`SELECT count(DISTINCT position)
				FROM queue_work `+tx.UsingIndex("queue_work_flagged")+` WHERE project = ? AND queue = ? AND flagged`,
				tx.Project, queue.ID)),
			Reviewers: db.All(tx, func(row db.Row) (p domain.ReviewerProgress, err error) {
				var author string
				var last int64
				err = row.Scan(&author, &p.Submitted, &p.Skipped, &p.Flagged, &p.Leases, &last)
				p.Author, p.LastAt = domain.OrZero(authors[author]), store.TimeOf(last)
				return p, err
			}, `SELECT author, count(CASE WHEN state = 'submitted' THEN 1 END), count(CASE WHEN state = 'skipped' THEN 1 END),
				count(CASE WHEN flagged THEN 1 END), count(CASE WHEN state = 'leased'
				AND lease_until > ? THEN 1 END), max(updated_at)
				FROM queue_work WHERE project = ? AND queue = ? GROUP BY author ORDER BY 2 DESC, 1`, tx.Now, tx.Project, queue.ID),
		}, nil
	}))
}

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
	return store.Read(
		ctx,
		s.Store,
		caller,
		withQueue(queueID, func(tx *store.Tx, queue *Row) (result domain.ItemPage, _ error) {
			wanted, index := store.Where(`i.project = ? AND i.queue = ? AND i.position > ?`, tx.Project, queue.ID, after), ""
			if query.State == "flagged" {
				wanted.And(`i.position IN (SELECT position
				FROM queue_work `+tx.UsingIndex("queue_work_flagged")+` WHERE project = ? AND queue = ? AND flagged)`,
					tx.Project, queue.ID)
			} else if query.State != "" {
				wanted.And(`i.done = ?`, query.State == "done")
				index = tx.UsingIndex("queue_items_by_state")
			}
			items, more := store.Page(db.All(tx, scanItem,
				selectItems+index+` WHERE `+wanted.SQL()+` ORDER BY i.position LIMIT ?`,
				wanted.With(query.Limit+1)...), query.Limit)
			if more {
				result.Next = store.MakeCursor("i", items[len(items)-1].position)
			}
			var positions, arrivals []int64
			for _, item := range items {
				positions, arrivals = append(positions, item.position), append(arrivals, item.trace)
			}
			byKey, work := traces.ByKey(tx, arrivals), workOn(tx, queue, positions)
			for _, item := range items {
				trace := domain.OrZero(byKey[item.trace])
				result.Items = append(result.Items, domain.ItemStatus{
					Item: item.Item, TraceName: trace.Name.Value, Preview: domain.Optional(trace.InputPreview()),
					StartedAt: trace.StartedAt(), Work: work[item.position],
				})
			}
			return result, nil
		}),
	)
}

func workOn(tx *store.Tx, queue *Row, positions []int64) map[int64][]domain.Work {
	byPosition := map[int64][]domain.Work{}
	tx.Each(`SELECT w.position, w.state, w.flagged, w.reason, w.note, k.id, k.name, k.kind FROM queue_work w
		JOIN authors k ON k.id = w.author
		WHERE w.project = ? AND w.queue = ? AND w.position IN (?) AND (w.state <> 'leased' OR w.lease_until > ?)
		ORDER BY w.updated_at, w.author`,
		db.Args(tx.Project, queue.ID, db.In(positions), tx.Now), func(row db.Row) error {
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
