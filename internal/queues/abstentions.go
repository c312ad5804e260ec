package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
)

const oneAbstention = `project = ? AND trace = ? AND part = ? AND name = ? AND author = ? AND queue = ?`

func (r *reviewer) abstentionKey(item *itemRow, name string) []any {
	return db.Args(r.Project, item.trace, string(item.part), name, r.author.ID, r.queue.ID)
}

// abstain stores an answer of "can't judge", with its history.
func (r *reviewer) abstain(item *itemRow, answer domain.Answer) {
	var before string
	saidBefore := r.Get(`SELECT comment FROM abstentions WHERE `+oneAbstention, r.abstentionKey(item, answer.Name),
		&before)
	if saidBefore && before == answer.Comment {
		return
	}
	r.saveAbstention(item, answer)
	history.Record(r.Tx, history.Event{
		Op:         domain.OpCantJudge,
		Author:     r.author.ID,
		TraceID:    item.TraceID,
		Part:       item.part,
		Name:       answer.Name,
		OldComment: before,
		NewComment: answer.Comment,
	})
}

func (r *reviewer) saveAbstention(item *itemRow, answer domain.Answer) {
	r.Exec(`INSERT INTO abstentions (project, trace, part, name, author, queue, trace_id, updated_at, comment)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, trace, part, name, author, queue)
		DO UPDATE SET updated_at = excluded.updated_at, comment = excluded.comment`,
		append(r.abstentionKey(item, answer.Name), item.TraceID, r.Now, answer.Comment)...)
}

func (r *reviewer) dropAbstention(item *itemRow, name string) {
	r.Exec(`DELETE FROM abstentions WHERE `+oneAbstention, r.abstentionKey(item, name)...)
}

// AbstentionsOn lists the visible answers of "can't judge" on some traces, oldest first.
func AbstentionsOn(tx *store.Tx, keys ...int64) []domain.Abstention {
	wanted := tx.Visible().And(`s.trace IN (?)`, db.In(keys))
	return db.All(tx, scanAbstention, `SELECT s.trace_id, s.part, s.name, s.comment, s.queue, s.updated_at,
			k.id, k.name, k.kind, k.imported
		FROM abstentions s JOIN authors k ON k.id = s.author
		WHERE `+wanted.SQL()+` ORDER BY s.updated_at, s.name, s.author, s.queue`, wanted.Args...)
}

func scanAbstention(row db.Row) (said domain.Abstention, err error) {
	var part, comment string
	var updated int64
	err = row.Scan(&said.TraceID, &part, &said.Name, &comment, &said.QueueID, &updated,
		&said.Author.ID, &said.Author.Name, &said.Author.Kind, &said.Author.Imported)
	said.SpanID = domain.TracePart(part).SpanID()
	said.SessionID = domain.TracePart(part).SessionID()
	said.OtherTraceID = domain.TracePart(part).OtherTraceID()
	said.Comment = domain.Optional(comment)
	said.UpdatedAt = store.TimeOf(updated)
	return said, err
}

// ScoreKey tells one of a name's scores from the others.
type ScoreKey struct {
	Trace  int64
	Part   domain.TracePart
	Author string
}

// KeyOf is the key of an author's score of a part of a trace.
func KeyOf(trace int64, part domain.TracePart, author string) ScoreKey {
	return ScoreKey{Trace: target{trace, part}.key().trace, Part: part, Author: author}
}

// Uncounted finds the scores of one name that figures leave out: answers to gold items and,
// in one queue's figures, those whose author said there that they couldn't judge.
func Uncounted(tx *store.Tx, name, queueID string) map[ScoreKey]bool {
	uncounted := map[ScoreKey]bool{}
	query := `SELECT trace, part, author FROM scores ` + tx.UsingIndex("scores_on_gold") + `
		WHERE project = ? AND name = ? AND on_gold
		UNION ALL
		SELECT trace, part, author FROM preferences ` + tx.UsingIndex("preferences_on_gold") + `
		WHERE project = ? AND name = ? AND on_gold
		UNION ALL
		SELECT trace, part, author FROM abstentions ` + tx.UsingIndex("abstentions_by_queue") + `
		WHERE project = ? AND queue = ? AND name = ?`
	tx.Each(query, db.Args(tx.Project, name, tx.Project, name, tx.Project, queueID, name), func(row db.Row) error {
		var key ScoreKey
		err := row.Scan(&key.Trace, &key.Part, &key.Author)
		uncounted[KeyOf(key.Trace, key.Part, key.Author)] = true
		return err
	})
	return uncounted
}
