package notes

import (
	"cmp"

	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Restore stores a clean note from an archive under its own id, and reports whether it was new or newer.
// Its quote isn't looked for, since the text may be read differently now.
func Restore(r scores.Restorer, label domain.ArchivedLabel) (isStored bool, _ error) {
	trace, err := traces.FindTarget(r.Tx, label.TraceID, label.SpanID)
	if err != nil {
		return false, err
	}
	withID := func(id string) *row {
		return loadOne(r.Tx, store.Where(`s.project = ? AND s.id = ?`, r.Project, id), trace.Key)
	}
	old := withID(label.ID)
	isNewer := old != nil && isImported(r.Tx, old.Author) && label.UpdatedAt.After(old.UpdatedAt)
	if old != nil && !isNewer {
		return false, nil
	}
	tx, err := r.AsAuthor(label)
	if err != nil {
		return false, err
	}
	if old != nil {
		note := *old
		note.Text = label.Text
		note.Quote = label.Quote
		note.Modes = spellAsKnown(tx, label.Modes)
		update(tx, old, &note)
		return true, nil
	}
	if withKey(tx, trace.Key, label.Key) != nil {
		label.Key = "" // an author has one note of each key
	}
	note := &row{trace: trace.Key, thread: cmp.Or(label.ReplyTo, label.ID), Note: domain.Note{
		ID:        label.ID,
		Key:       label.Key,
		TraceID:   label.TraceID,
		SpanID:    domain.Optional(label.SpanID),
		Text:      label.Text,
		Quote:     label.Quote,
		Modes:     spellAsKnown(tx, label.Modes),
		ReplyTo:   domain.Optional(label.ReplyTo),
		Question:  domain.Optional(label.Name),
		Author:    tx.Caller.Author,
		CreatedAt: cmp.Or(label.CreatedAt, store.TimeOf(tx.Now)),
		UpdatedAt: store.TimeOf(tx.Now),
	}}
	if answered := withID(label.ReplyTo); answered != nil {
		note.thread = answered.thread
	}
	if err := checkRoom(tx, trace.Key); err != nil {
		return false, err
	}
	insert(tx, note)
	return true, nil
}

func isImported(tx *store.Tx, author domain.Author) bool {
	return tx.Exists(`SELECT 1 FROM authors WHERE id = ? AND imported`, author.ID)
}
