package queues

import (
	"context"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// reviewsAtOnce is how many reviews one transaction changes, while a reviewer's submission may be waiting.
const reviewsAtOnce = 50

// asideRecord is what it takes to restore one piece of work.
type asideRecord struct {
	State  domain.WorkState `json:"state"`
	Stood  bool             `json:"stood"`
	Scores []domain.Score   `json:"scores"`
}

// sweep is a change to all of one reviewer's work in a queue.
type sweep struct {
	aside  bool // what the reviewer is afterwards
	op     domain.HistoryOp
	states []string
	change func(*reviewer, *itemRow, *work) error
}

// SetAside takes all of a reviewer's answers in a queue out of the scores, and reopens their items for others.
func (s Service) SetAside(ctx context.Context, caller domain.Caller, queueID, who string) (domain.Moved, error) {
	return s.sweepWork(ctx, caller, queueID, who, sweep{
		aside:  true,
		op:     domain.OpWorkSetAside,
		states: []string{string(domain.Submitted), string(domain.Reopened), string(domain.Given)},
		change: (*reviewer).setWorkAside,
	})
}

// Restore undoes SetAside. Reviews that others have made meanwhile stay too.
func (s Service) Restore(ctx context.Context, caller domain.Caller, queueID, who string) (domain.Moved, error) {
	return s.sweepWork(ctx, caller, queueID, who, sweep{
		op:     domain.OpWorkRestored,
		states: []string{string(domain.SetAside)},
		change: (*reviewer).restoreWork,
	})
}

// sweepWork goes a batch at a time. If it is cut short, calling it again finishes it.
func (s Service) sweepWork(
	ctx context.Context,
	caller domain.Caller,
	queueID, who string,
	sweep sweep,
) (moved domain.Moved, _ error) {
	var after int64
	step := func(tx *store.Tx, queue *Row) (more bool, _ error) {
		r, err := reviewerInPath(tx, queue, who)
		if err != nil {
			return false, err
		}
		if r.setAside != sweep.aside {
			r.setAside = sweep.aside
			r.endLease()
			r.record(caller, sweep.op, "")
		}
		batch := r.workInStates(after, reviewsAtOnce, sweep.states...)
		for _, w := range batch {
			if err := sweep.change(r, itemAt(tx, queue, w.position), w); err != nil {
				return false, err
			}
			after = w.position
			if w.wasEverSubmitted() && !w.isGold() {
				moved.Reviews++
			}
		}
		r.save()
		return len(batch) == reviewsAtOnce, nil
	}
	err := s.Store.Repeat(context.WithoutCancel(ctx), caller, store.LockReviewsInBulk, inQueue(queueID, step))
	return moved, err
}

func (r *reviewer) setWorkAside(item *itemRow, w *work) (err error) {
	record := asideRecord{State: w.state, Stood: w.stands}
	record.Scores, err = r.withdraw(item, w)
	if err != nil {
		return err
	}
	w.aside = r.ToJSON(record)
	r.move(item, w, domain.SetAside)
	return nil
}

func (r *reviewer) restoreWork(item *itemRow, w *work) error {
	var record asideRecord
	if err := store.FromJSON(w.aside, &record); err != nil {
		return err
	}
	w.aside = ""
	if record.State.Awaited() && item.Done { // others have finished it meanwhile
		r.move(item, w, domain.Replaced)
		return nil
	}
	if record.Stood {
		if err := r.reinstate(item, w, record.Scores); err != nil {
			return err
		}
	}
	r.move(item, w, record.State)
	return nil
}
