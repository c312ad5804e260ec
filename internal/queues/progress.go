package queues

import (
	"context"
	"slices"
	"strings"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Progress counts a queue's work, person by person.
func (s Service) Progress(ctx context.Context, caller domain.Caller, queueID string) (domain.Progress, error) {
	count := func(tx *store.Tx, queue *Row) (domain.Progress, error) {
		progress := domain.Progress{
			Reviewers:   progressByReviewer(tx, queue),
			HeldBack:    heldBackByQueue(tx, queue),
			Flagged:     countInState(tx, queue, "flagged"),
			Stuck:       countInState(tx, queue, "stuck"),
			Waiting:     countInState(tx, queue, "waiting"),
			CantJudge:   countInState(tx, queue, "cant_judge"),
			Gold:        countInState(tx, queue, "gold"),
			Practice:    countItems(tx, "queue_items_known", withRole(tx, queue, domain.PracticeItem)),
			RuleAdded:   queue.rule.added,
			ReviewsLeft: reviewsLeft(tx, queue),
		}
		progress.NotStarted, progress.Annotators = rollCall(tx, queue, progress.Reviewers)
		if progress.Stuck == 0 { // no pace would finish those
			progress.Pace = paceOf(tx, queue, progress.ReviewsLeft)
		}
		return progress, nil
	}
	return store.Read(ctx, s.Store, caller, inQueue(queueID, count))
}

func progressByReviewer(tx *store.Tx, queue *Row) []domain.ReviewerProgress {
	authors := tx.AuthorsByID()
	reviewers := reviewersOf(tx, queue)
	key := goldKey(tx, queue)
	gold := map[string][]*work{}
	for _, w := range goldWork(tx, queue, "") {
		gold[w.author] = append(gold[w.author], w)
	}
	scan := func(row db.Row) (p domain.ReviewerProgress, err error) {
		var author string
		var last int64
		err = row.Scan(&author, &p.Submitted, &p.Skipped, &p.Flagged, &p.Leases, &last)
		reviewer := reviewers[author]
		p.Standing = reviewer.standing(domain.OrZero(authors[author]))
		p.PracticePassed = reviewer.practicePassed
		p.PracticeFailures = reviewer.practiceFailures
		p.LastAt = store.TimeOf(last)
		p.Accuracy = key.accuracy(gold[author])
		return p, err
	}
	return db.All(tx, scan, `SELECT author,
			count(CASE WHEN state = 'submitted' AND gold_answers = '' THEN 1 END),
			count(CASE WHEN state = 'skipped' AND NOT by_flag THEN 1 END),
			count(CASE WHEN flagged THEN 1 END),
			count(CASE WHEN lease_until > ? THEN 1 END),
			max(updated_at)
		FROM queue_work WHERE project = ? AND queue = ? GROUP BY author ORDER BY 2 DESC, 1`, tx.Now, tx.Project, queue.ID)
}

// rollCall goes through those whom a queue names: who has yet to start, and how many are annotators.
func rollCall(tx *store.Tx, queue *Row, started []domain.ReviewerProgress) (absent []domain.Author, annotators int) {
	for _, m := range membersOf(tx) {
		if !queue.Names(m.ID) {
			continue
		}
		if m.asCaller().IsAnnotator() {
			annotators++
		}
		if !slices.ContainsFunc(started, func(p domain.ReviewerProgress) bool { return p.Author.ID == m.ID }) {
			absent = append(absent, m.Author)
		}
	}
	slices.SortFunc(absent, func(a, b domain.Author) int { return strings.Compare(a.Name, b.Name) })
	return absent, annotators
}

func reviewsLeft(tx *store.Tx, queue *Row) int {
	const owed = `CASE WHEN needed - reviews > waiting THEN needed - reviews ELSE waiting END`
	return int(tx.Int(`SELECT CAST(COALESCE(sum(`+owed+`), 0) AS BIGINT)
		FROM queue_items `+tx.UsingIndex("queue_items_by_state")+` WHERE project = ? AND queue = ? AND done = FALSE`,
		tx.Project, queue.ID))
}

// The present pace is that of the latest reviews, up to this many and this old.
const (
	day              = 24 * time.Hour
	paceWindow       = 7 * day
	mostForPace      = 500
	fewestForPace    = 5
	furthestEstimate = 100 * 365 * day
)

// paceOf goes by the time up to now, so the estimate slips while nobody works.
func paceOf(tx *store.Tx, queue *Row, left int) *domain.Pace {
	if left == 0 || queue.Archived {
		return nil
	}
	times := db.Column[int64](tx, `SELECT submitted_at FROM queue_work
		WHERE project = ? AND queue = ? AND state = 'submitted' AND gold_answers = '' AND submitted_at > ?
		ORDER BY submitted_at DESC LIMIT ?`, tx.Project, queue.ID, tx.Now-paceWindow.Microseconds(), mostForPace)
	if len(times) < fewestForPace {
		return nil
	}
	elapsed := max(time.Duration(tx.Now-times[len(times)-1])*time.Microsecond, time.Second)
	perReview := float64(elapsed) / float64(len(times)-1) // the oldest one only starts the clock
	toGo := min(perReview*float64(left), float64(furthestEstimate))
	return &domain.Pace{
		ReviewsPerDay: float64(day) / perReview,
		FinishesAt:    store.TimeOf(tx.Now).Add(time.Duration(toGo)).Round(time.Second),
	}
}
