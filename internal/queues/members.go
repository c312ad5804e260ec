package queues

import (
	"divergent/internal/domain"
	"divergent/internal/store"
)

// AddReviewer lets someone work a queue, and reports whether they couldn't before.
// A queue that is open to every reviewer stays so when it names an annotator.
func AddReviewer(tx *store.Tx, queueID string, who domain.Caller) (wasAdded bool, _ error) {
	queue, err := Find(tx, queueID)
	if err != nil {
		return false, err
	}
	id := who.Author.ID
	if queue.Names(id) || queue.Admits(id) && !who.IsAnnotator() {
		return false, nil
	}
	queue.OpenToAll = queue.Admits(id)
	queue.Reviewers = append(queue.Reviewers, id)
	SaveSettings(tx, queue)
	return true, nil
}

// heldByAuthor is the condition on queue_work for the items that an author holds. It takes the
// project, the author and the time. Nobody holds any but the one that they last claimed in each queue.
const heldByAuthor = `(project, queue, position, author) IN (
	SELECT project, queue, claimed, author FROM queue_reviewers WHERE project = ? AND author = ?)
	AND lease_until > ?`

// CountLeases counts the items that an author holds in this project.
func CountLeases(tx *store.Tx, author string) int {
	return int(tx.Int(`SELECT count(*) FROM queue_work WHERE `+heldByAuthor, tx.Project, author, tx.Now))
}

// FreeLeases gives the items that an author holds in this project back to their queues.
func FreeLeases(tx *store.Tx, author string) {
	tx.Exec(`UPDATE queue_work SET lease_until = 0 WHERE `+heldByAuthor, tx.Project, author, tx.Now)
}
