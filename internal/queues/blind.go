package queues

// What a queue keeps from its reviewers: how others scored, and which items are gold.

import (
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// showQueue leaves out, for a reviewer, a rule's tests of scores, which would tell how each of its items was scored.
func showQueue(tx *store.Tx, queue *Row) domain.Queue {
	shown := queue.Queue
	shown.QueueSettings = tx.SettingsInView(shown.QueueSettings)
	if !tx.Blinded() {
		return shown
	}
	if queue.MixesGold() {
		shown.Counts = loadReviewer(tx, queue, tx.Caller.Author).countsToShow()
	}
	if shown.Rule != nil {
		shown.Rule = new(*shown.Rule)
		filter := &shown.Rule.Filter
		filter.Score = nil
		filter.ScoreBy = ""
		filter.ScoredBy = ""
		filter.UnscoredBy = ""
		filter.Disputed = false
		filter.Mode = ""
		filter.ModeBy = ""
	}
	return shown
}

// seesOwnCounts reports whether the queue's counts are kept from the caller. They stand still after a gold item.
func (r *reviewer) seesOwnCounts() bool { return r.queue.MixesGold() && r.Blinded() }

func (r *reviewer) countsToShow() domain.QueueCounts {
	if !r.seesOwnCounts() {
		return r.queue.Counts
	}
	return domain.QueueCounts{Items: r.reviewed + r.left(), Done: r.reviewed, Reviews: r.reviewed}
}

// showItem is an item with the reviewer's own part in it.
func (r *reviewer) showItem(item *itemRow, w *work) domain.Item {
	shown := item.Item
	shown.Submitted = w.state == domain.Submitted
	shown.SentBack = w.state == domain.Reopened
	shown.Answers = w.answers
	shown.Note = domain.Optional(w.note)
	shown.Practice = isPractice(item, w)
	if w.isHeld(r.Now) {
		shown.LeaseUntil = new(store.TimeOf(w.leaseUntil))
	}
	if r.Blinded() {
		shown.Chosen.Filter = nil // a filter on scores would give other authors' away
	}
	r.shuffleSides(item, &shown)
	if r.queue.MixesGold() || item.role != domain.OrdinaryItem {
		return r.disguise(shown)
	}
	return shown
}

// disguise makes an item look as every other does, whether it is gold or not.
func (r *reviewer) disguise(item domain.Item) domain.Item {
	item.Chosen = domain.Choice{How: domain.ChosenSelected, At: r.queue.CreatedAt}
	item.Done = item.Submitted
	item.Reviews = 0
	if item.Submitted {
		item.Reviews = 1
	}
	return item
}

// tellsOfScores reports whether knowing that a filter kept a trace tells how it was scored or noted.
func tellsOfScores(tx *store.Tx, filter domain.Filter) bool {
	if len(filter.Score) > 0 || filter.Disputed || len(filter.Mode) > 0 || traces.MatchesARemark(tx, filter) {
		return true
	}
	return hasTellingItems(tx, filter.Queue) || hasTellingItems(tx, filter.NotInQueue)
}

func hasTellingItems(tx *store.Tx, queueID string) bool {
	return queueID != "" && tx.Exists(`SELECT 1 FROM queue_items `+tx.UsingIndex("queue_items_telling")+`
		WHERE project = ? AND queue = ? AND telling`, tx.Project, queueID)
}
