package queues

import (
	"context"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// Reopen sends an item back, with a note, to one or all of those who submitted or skipped it. It
// then waits for them. Their scores stay until they submit again, or it goes to someone else.
func (s Service) Reopen(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	reason domain.Reason,
) (domain.ItemResult, error) {
	if err := domain.CheckComment("reason", reason.Reason); err != nil {
		return domain.ItemResult{}, err
	}
	reopen := func(tx *store.Tx, queue *Row) (result domain.ItemResult, _ error) {
		item, err := findOrdinaryItem(tx, queue, itemID)
		if err != nil {
			return result, err
		}
		if err := sendBack(tx, queue, item, reason); err != nil {
			return result, err
		}
		lead := loadReviewer(tx, queue, caller.Author)
		result.Item = lead.showItem(item, lead.workOn(item))
		return result, nil
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, reopen))
}

// findOrdinaryItem is findItem, for an item that a lead is about to put in someone's hands.
func findOrdinaryItem(tx *store.Tx, queue *Row, id string) (*itemRow, error) {
	item, err := findItem(tx, queue, id)
	if err != nil {
		return nil, err
	}
	if item.role != domain.OrdinaryItem {
		return nil, domain.Errorf(domain.Conflict, "a gold item can't be sent back or given, which would give it away")
	}
	return item, queue.checkOpen()
}

func sendBack(tx *store.Tx, queue *Row, item *itemRow, reason domain.Reason) (err error) {
	only := ""
	if reason.Author != "" {
		only, err = tx.KnownAuthorID("author", reason.Author)
		if err != nil {
			return err
		}
	}
	sent := 0
	for _, w := range workOnItems(tx, queue, item) {
		hasHadIt := w.state == domain.Submitted || w.state == domain.Skipped || w.state == domain.Reopened
		if !hasHadIt || w.isGold() || (only != "" && only != w.author) {
			continue
		}
		if r := reviewerWithID(tx, queue, w.author); !r.setAside {
			r.await(item, w, domain.Reopened, reason.Reason)
			sent++
		}
	}
	if only != "" && sent == 0 {
		return domain.Errorf(domain.Conflict, "they have not reviewed or skipped this item; give it to them instead")
	}
	if item.Reviews >= item.needed {
		return domain.Errorf(domain.Conflict,
			"the item would still have all the reviews it needs; send it back to everyone who handled it")
	}
	return nil
}

// await keeps an item for the reviewer, and leaves them a note.
func (r *reviewer) await(item *itemRow, w *work, state domain.WorkState, note string) {
	if w.state == domain.Skipped && r.skipped == item.position {
		r.skipped = 0
	}
	w.flagged = false
	w.byFlag = false
	w.note = note
	r.move(item, w, state)
	r.save()
}

// Give hands items to one reviewer, or to whoever claims them. Anyone else whom they were
// waiting for loses them, and answers that had been sent back stop counting.
func (s Service) Give(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	handover domain.Handover,
) (domain.HandedOver, error) {
	if err := handover.Check(); err != nil {
		return domain.HandedOver{}, err
	}
	give := func(tx *store.Tx, queue *Row) (result domain.HandedOver, _ error) {
		recipient, err := recipientOf(tx, queue, handover.Author)
		if err != nil {
			return result, err
		}
		for _, id := range handover.Items {
			item, err := findOrdinaryItem(tx, queue, id)
			if err != nil {
				return result, err
			}
			given, err := giveItem(tx, queue, item, recipient, handover.Note)
			if err != nil {
				return result, err
			}
			if given {
				result.Given++
			} else {
				result.AlreadyReviewed++
			}
		}
		return result, nil
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, give))
}

// recipientOf is the id of the author whom a handover names, or nothing if it names nobody.
func recipientOf(tx *store.Tx, queue *Row, who string) (string, error) {
	if who == "" {
		return "", nil
	}
	r, err := reviewerNamed(tx, queue, who)
	if err != nil {
		return "", err
	}
	if !staffOf(tx, queue).includes(r.author.ID) {
		return "", domain.Invalid("author",
			"must be able to work this queue, and %s isn't one of its reviewers or is paused", r.author.Name)
	}
	return r.author.ID, nil
}

func giveItem(tx *store.Tx, queue *Row, item *itemRow, recipient, note string) (given bool, _ error) {
	if recipient == "" {
		return true, stopWaiting(tx, queue, item, "")
	}
	w := reviewerWithID(tx, queue, recipient).workOn(item)
	if w.state == domain.Submitted || w.isGold() {
		return false, nil
	}
	if err := stopWaiting(tx, queue, item, recipient); err != nil {
		return false, err
	}
	state := domain.Given
	if w.state == domain.Reopened {
		state = domain.Reopened
	}
	reviewerWithID(tx, queue, recipient).await(item, w, state, note) // loaded afresh, as its frontier may have moved
	if item.Reviews+item.waiting >= item.needed {                    // whoever holds it now would be one too many
		tx.Exec(`UPDATE queue_work SET lease_until = 0 WHERE project = ? AND queue = ? AND position = ?`,
			tx.Project, queue.ID, item.position)
	}
	return true, nil
}

// stopWaiting takes an item from all but one of those whom it was sent back or given to.
func stopWaiting(tx *store.Tx, queue *Row, item *itemRow, except string) error {
	for _, w := range workOnItems(tx, queue, item) {
		if !w.state.Awaited() || w.author == except {
			continue
		}
		r := reviewerWithID(tx, queue, w.author)
		if _, err := r.withdraw(item, w); err != nil {
			return err
		}
		if w.state == domain.Reopened {
			r.move(item, w, domain.Replaced)
		} else {
			w.note = ""
			r.move(item, w, domain.Leased) // as if their lease had run out
		}
		r.save()
	}
	return nil
}

// Release frees the item that one reviewer holds.
func (s Service) Release(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	release domain.Release,
) (domain.Released, error) {
	free := func(tx *store.Tx, queue *Row) (result domain.Released, _ error) {
		r, err := reviewerNamed(tx, queue, release.Author)
		if err != nil || r.claimed == 0 {
			return result, err
		}
		held := r.endLease()
		r.save()
		if held {
			result.Released = 1
		}
		return result, nil
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(queueID, free))
}
