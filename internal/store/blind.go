package store

import "divergent/internal/domain"

// underBlindReview holds for a row, aliased s, whose trace is an unfinished item of a blind queue.
func (tx *tx) underBlindReview() string {
	return exists(`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + ` WHERE i.org = s.org AND i.trace = s.trace AND NOT i.done
		AND (SELECT q.blind FROM queues q WHERE q.org = i.org AND q.id = i.queue)`)
}

func (tx *tx) blinded() bool { return !tx.caller.Can(domain.ToAudit) }

// visible keeps the scores, corrections or rulings, aliased s, that the caller may see.
// Every query that shows one to a caller, or filters by one, starts from it.
func (tx *tx) visible() *conditions {
	visible := where(`s.org = ?`, tx.org)
	if tx.blinded() {
		visible.and(`(s.author = ? OR NOT `+tx.underBlindReview()+`)`, tx.caller.Author.ID)
	}
	return visible
}

// visibleQueue leaves out a rule's tests of scores, which would tell how each of its items was scored.
func (tx *tx) visibleQueue(queue *queueRow) domain.Queue {
	shown := queue.Queue
	if tx.blinded() && shown.Rule != nil {
		shown.Rule = new(*shown.Rule)
		filter := &shown.Rule.Filter
		filter.Score, filter.ScoreBy, filter.ScoredBy, filter.UnscoredBy, filter.Disputed = nil, "", "", "", false
	}
	return shown
}
