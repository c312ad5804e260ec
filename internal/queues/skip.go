package queues

import (
	"context"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// Skip gives an item up for others, and with flag also brings it to a lead's notice. A submitted review stands.
func (s Service) Skip(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	reason domain.Reason,
	flag bool,
) (domain.ItemResult, error) {
	if err := domain.CheckComment("reason", reason.Reason); err != nil {
		return domain.ItemResult{}, err
	}
	if reason.Author != "" {
		return domain.ItemResult{}, domain.Invalid("author", "is only for reopen")
	}
	skip := func(r *reviewer, item *itemRow, w *work, _ *domain.ItemResult) error {
		return r.skip(item, w, reason.Reason, flag)
	}
	return s.actOnItem(ctx, caller, queueID, itemID, skip)
}

func (r *reviewer) skip(item *itemRow, w *work, reason string, flag bool) error {
	if isPractice(item, w) && (!flag || w.state == "") {
		return domain.Errorf(domain.Conflict, "a practice item can't be skipped; give your best answer")
	}
	if flag || !w.flagged {
		w.reason = reason
	}
	w.flagged = w.flagged || flag
	if w.state.Handled() || isPractice(item, w) {
		r.saveWork(w)
		return nil
	}
	// Answers that were sent back, and that their author now leaves to others, must not count beside the new ones.
	if _, err := r.withdraw(item, w); err != nil {
		return err
	}
	w.byFlag = flag
	r.turns++
	r.skipped = item.position
	r.move(item, w, domain.Skipped)
	return nil
}

// Unskip takes back a skip or a flag. The caller gets the item again, unless someone else has taken their place.
func (s Service) Unskip(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	unskip := func(r *reviewer, item *itemRow, w *work, _ *domain.ItemResult) error {
		if w.state != domain.Skipped {
			return nil
		}
		r.unskip(item, w)
		if r.mayLease(item, w) {
			r.endLease()
			r.extendLease(w)
		}
		return nil
	}
	return s.actOnItem(ctx, caller, queueID, itemID, unskip)
}

func (r *reviewer) unskip(item *itemRow, w *work) {
	w.flagged = false
	w.byFlag = false
	w.reason = ""
	r.turns--
	r.skipped = 0
	r.move(item, w, domain.Leased)
}

// UnskipAll lets the caller be given again the items that they skipped. Those with an open flag stay as they are.
func (s Service) UnskipAll(ctx context.Context, caller domain.Caller, queueID string) (domain.Unskipped, error) {
	var result domain.Unskipped
	var after int64
	err := s.Store.Repeat(ctx, caller, store.LockReviewsInBulk, func(tx *store.Tx) (more bool, _ error) {
		r, err := reviewerOf(tx, queueID)
		if err != nil {
			return false, err
		}
		skipped := r.workInStates(after, reviewsAtOnce, string(domain.Skipped))
		for _, w := range skipped {
			after = w.position
			if !w.flagged {
				r.unskip(itemAt(tx, r.queue, w.position), w)
				result.Unskipped++
			}
		}
		r.save()
		return len(skipped) == reviewsAtOnce, nil
	})
	return result, err
}

// ClearFlags marks an item's flags as dealt with.
func (s Service) ClearFlags(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.Deleted, error) {
	clearFlags := func(tx *store.Tx, queue *Row) (domain.Deleted, error) {
		item, err := findItem(tx, queue, itemID)
		if err != nil {
			return domain.Deleted{}, err
		}
		tx.Exec(`UPDATE queue_work SET flagged = FALSE WHERE project = ? AND queue = ? AND position = ?`,
			tx.Project, queue.ID, item.position)
		return domain.Deleted{Deleted: itemID}, nil
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, clearFlags))
}
