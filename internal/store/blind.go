package store

import "divergent/internal/domain"

// underBlindReview holds for a row, aliased s, whose trace is an unfinished item of a blind queue.
const underBlindReview = `EXISTS (SELECT 1 FROM queue_items i WHERE i.org = s.org AND i.trace = s.trace AND NOT i.done
	AND (SELECT q.blind FROM queues q WHERE q.org = i.org AND q.id = i.queue))`

func (tx *tx) blinded() bool { return !tx.caller.Can(domain.ToAudit) }

// visible keeps the scores, corrections or rulings, aliased s, that the caller may see.
// Every query that shows one to a caller, or filters by one, starts from it.
func (tx *tx) visible() *conditions {
	visible := where(`s.org = ?`, tx.org)
	if tx.blinded() {
		visible.and(`(s.author = ? OR NOT `+underBlindReview+`)`, tx.caller.Author.ID)
	}
	return visible
}
