package queues

import (
	"divergent/internal/domain"
	"divergent/internal/scores"
)

// RestoreAbstention stores a clean answer of "can't judge" from an archive, and reports whether it is new.
func RestoreAbstention(r scores.Restorer, label domain.ArchivedLabel) (isStored bool, _ error) {
	target, err := r.Target(&label)
	if err != nil {
		return false, err
	}
	keyFor := func(author string) []any {
		return []any{r.Project, target.Trace, string(target.Part), label.Name, author, label.QueueID}
	}
	if r.Exists(`SELECT 1 FROM abstentions WHERE `+oneAbstention, keyFor(label.AuthorID)...) {
		return false, nil
	}
	tx, err := r.AsAuthor(label)
	if err != nil {
		return false, err
	}
	added := tx.Affected(
		`INSERT INTO abstentions (project, trace, part, name, author, queue, trace_id, updated_at, comment)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		append(keyFor(tx.Caller.Author.ID), target.TraceID, tx.Now, label.Text)...)
	return added > 0, nil
}
