package queues

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// reviewerRow is a row of queue_reviewers: where one author stands in one queue.
type reviewerRow struct {
	frontier int64 // no open item before this position is left for them
	claimed  int64 // the positions last leased, submitted and given up
	previous int64
	skipped  int64

	reviewed int
	turns    int
	recent   speeds

	paused           domain.PauseReason
	resumedAt        int64
	setAside         bool
	practicePassed   bool
	practiceFailures int
}

const reviewerColumns = `frontier, claimed, previous, skipped, reviewed, turns, recent,
	paused, resumed_at, set_aside, practice_passed, practice_failures`

func (r *reviewerRow) fields() []any {
	return db.Args(&r.frontier, &r.claimed, &r.previous, &r.skipped, &r.reviewed, &r.turns, &r.recent,
		&r.paused, &r.resumedAt, &r.setAside, &r.practicePassed, &r.practiceFailures)
}

// isStopped reports whether the queue takes no more work from them.
func (r *reviewerRow) isStopped() bool { return r.paused != "" || r.setAside }

// reviewersOf loads everyone who has a place in a queue, by id.
func reviewersOf(tx *store.Tx, queue *Row) map[string]reviewerRow {
	all := map[string]reviewerRow{}
	query := `SELECT ` + reviewerColumns + `, author FROM queue_reviewers WHERE project = ? AND queue = ?`
	tx.Each(query, db.Args(tx.Project, queue.ID), func(row db.Row) error {
		var author string
		var each reviewerRow
		err := row.Scan(append(each.fields(), &author)...)
		all[author] = each
		return err
	})
	return all
}

// reviewer is one author in one queue. The transaction's caller is that author, or a lead who acts on their work.
type reviewer struct {
	*store.Tx
	reviewerRow
	queue  *Row
	author domain.Author
}

func loadReviewer(tx *store.Tx, queue *Row, author domain.Author) *reviewer {
	r := &reviewer{Tx: tx, queue: queue, author: author}
	tx.Get(`SELECT `+reviewerColumns+` FROM queue_reviewers WHERE project = ? AND queue = ? AND author = ?`,
		db.Args(tx.Project, queue.ID, author.ID), r.fields()...)
	return r
}

// reviewerOf checks that the caller may work a queue, and loads where they stand in it.
func reviewerOf(tx *store.Tx, queueID string) (*reviewer, error) {
	queue, err := FindOpen(tx, queueID)
	if err != nil {
		return nil, err
	}
	if !queue.IsOpenTo(tx.Caller.Author.ID, tx.Caller.Scopes) {
		return nil, domain.Errorf(domain.Forbidden, "you are not one of this queue's reviewers; a lead can add you")
	}
	return loadReviewer(tx, queue, tx.Caller.Author), nil
}

// reviewerNamed loads the author whom a lead names by id or by name.
func reviewerNamed(tx *store.Tx, queue *Row, who string) (*reviewer, error) {
	id, err := tx.KnownAuthorID("author", who)
	if err != nil {
		return nil, err
	}
	return reviewerWithID(tx, queue, id), nil
}

func reviewerWithID(tx *store.Tx, queue *Row, id string) *reviewer {
	author, _ := db.One(tx, store.ScanAuthor, `SELECT id, name, kind FROM authors WHERE id = ?`, id)
	return loadReviewer(tx, queue, author)
}

func (r *reviewer) save() {
	r.Exec(`INSERT INTO queue_reviewers (project, queue, author, `+reviewerColumns+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, queue, author) DO UPDATE SET
			frontier = excluded.frontier, claimed = excluded.claimed, previous = excluded.previous,
			skipped = excluded.skipped, reviewed = excluded.reviewed, turns = excluded.turns, recent = excluded.recent,
			paused = excluded.paused, resumed_at = excluded.resumed_at, set_aside = excluded.set_aside,
			practice_passed = excluded.practice_passed, practice_failures = excluded.practice_failures`,
		r.Project, r.queue.ID, r.author.ID,
		r.frontier, r.claimed, r.previous, r.skipped, r.reviewed, r.turns, string(r.recent),
		string(r.paused), r.resumedAt, r.setAside, r.practicePassed, r.practiceFailures)
}

// rewindFrontiers makes every reviewer look again from a position.
func rewindFrontiers(tx *store.Tx, queue *Row, position int64) {
	tx.Exec(`UPDATE queue_reviewers SET frontier = ? WHERE project = ? AND queue = ? AND frontier > ?`,
		position, tx.Project, queue.ID, position)
}

// itemAction is something that a reviewer does with an item. It may add to the result.
type itemAction func(r *reviewer, item *itemRow, w *work, result *domain.ItemResult) error

// actOnItem runs a reviewer's action in a transaction, and returns the item as it then is.
func (s Service) actOnItem(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	act itemAction,
) (domain.ItemResult, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (result domain.ItemResult, _ error) {
		r, err := reviewerOf(tx, queueID)
		if err != nil {
			return result, err
		}
		item, err := findItem(tx, r.queue, itemID)
		if err != nil {
			return result, err
		}
		w := r.workOn(item)
		if err := r.checkMayActOn(item, w); err != nil {
			return result, err
		}
		if err := act(r, item, w, &result); err != nil {
			return result, err
		}
		r.save()
		result.Item = r.showItem(item, w)
		return result, nil
	})
}

func (r *reviewer) checkMayActOn(item *itemRow, w *work) error {
	if r.isStopped() {
		return domain.Errorf(domain.Conflict, "your work in this queue is paused; a lead can let you go on")
	}
	isNewToThem := w.state == "" && item.role != domain.PracticeItem
	if isNewToThem && r.nextPractice() != nil {
		return domain.Errorf(domain.Conflict, "this queue opens with a practice round; claim an item to take it")
	}
	return nil
}
