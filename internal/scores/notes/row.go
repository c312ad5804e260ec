package notes

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// row is a stored note.
type row struct {
	domain.Note
	trace  int64
	thread string
}

func scanRow(scanned db.Row) (*row, error) {
	var note row
	var span, replyTo, question, quote string
	var created, updated int64
	err := scanned.Scan(
		&note.trace,
		&note.thread,
		&note.Key,
		&note.ID,
		&note.TraceID,
		&span,
		&replyTo,
		&question,
		&created,
		&updated,
		&quote,
		&note.Text,
		&note.Author.ID,
		&note.Author.Name,
		&note.Author.Kind,
		&note.Author.Imported,
	)
	if err != nil {
		return nil, err
	}
	note.SpanID = domain.Optional(span)
	note.ReplyTo = domain.Optional(replyTo)
	note.Question = domain.Optional(question)
	note.CreatedAt = store.TimeOf(created)
	note.UpdatedAt = store.TimeOf(updated)
	return &note, store.FromJSON(quote, &note.Quote)
}

// load reads some traces' notes, aliased s, with their modes. They come oldest first.
func load(tx *store.Tx, wanted *store.Conditions, keys ...int64) []*row {
	wanted.And(`s.trace IN (?)`, db.In(keys))
	found := db.All(tx, scanRow, `SELECT s.trace, s.thread, s.own_key, s.id, s.trace_id, s.part, s.reply_to, s.question,
			s.created_at, s.updated_at, s.quote, s.body, k.id, k.name, k.kind, k.imported
		FROM notes s JOIN authors k ON k.id = s.author WHERE `+wanted.SQL()+` ORDER BY s.trace, s.id`, wanted.Args...)
	if len(found) == 0 {
		return nil
	}
	modes := map[string][]string{}
	tx.Each(`SELECT note, name FROM note_modes WHERE project = ? AND trace IN (?) ORDER BY trace, note, place`,
		db.Args(tx.Project, db.In(keys)), func(scanned db.Row) error {
			var note, name string
			err := scanned.Scan(&note, &name)
			modes[note] = append(modes[note], name)
			return err
		})
	for _, note := range found {
		note.Modes = modes[note.ID]
	}
	return found
}

// loadOne reads a trace's one note that passes some conditions, or gives nil.
func loadOne(tx *store.Tx, wanted *store.Conditions, trace int64) *row {
	found := load(tx, wanted, trace)
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// On lists a trace's notes that the caller may see, oldest first.
func On(tx *store.Tx, trace int64) (notes []domain.Note) {
	for _, note := range load(tx, tx.VisibleNotes(), trace) {
		notes = append(notes, note.Note)
	}
	return notes
}

func quoteColumn(tx *store.Tx, quote *domain.Quote) string {
	if quote == nil {
		return ""
	}
	return tx.ToJSON(quote)
}

// insert stores a new note. Like update and remove, it needs the reviews lock.
func insert(tx *store.Tx, note *row) {
	tx.Exec(`INSERT INTO notes (project, trace, id, part, trace_id, author, reply_to, thread, own_key, question,
			created_at, updated_at, quote, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Project, note.trace, note.ID, domain.OrZero(note.SpanID), note.TraceID, note.Author.ID,
		domain.OrZero(note.ReplyTo), note.thread, note.Key, domain.OrZero(note.Question),
		note.CreatedAt.UnixMicro(), note.UpdatedAt.UnixMicro(), quoteColumn(tx, note.Quote), note.Text)
	index(tx, note)
	record(tx, domain.OpNoteAdded, nil, note)
	scores.HoldAsJudged(tx, note.trace)
}

// update stores what a note now says, unless that is what it said.
func update(tx *store.Tx, old, note *row) {
	if old.Text == note.Text && details(tx, old) == details(tx, note) {
		return
	}
	note.UpdatedAt = store.TimeOf(tx.Now)
	tx.Exec(`UPDATE notes SET updated_at = ?, quote = ?, body = ? WHERE project = ? AND trace = ? AND id = ?`,
		tx.Now, quoteColumn(tx, note.Quote), note.Text, tx.Project, note.trace, note.ID)
	unindex(tx, old)
	index(tx, note)
	record(tx, domain.OpNoteChanged, old, note)
}

// remove deletes a note. The replies to it are other people's work, and stay.
func remove(tx *store.Tx, note *row) {
	tx.Exec(`DELETE FROM notes WHERE project = ? AND trace = ? AND id = ?`, tx.Project, note.trace, note.ID)
	unindex(tx, note)
	record(tx, domain.OpNoteDeleted, note, nil)
	scores.ReleaseUnlessJudged(tx, note.trace)
}

// index lets filters find a note by its modes and its words.
func index(tx *store.Tx, note *row) {
	var tags []any
	for place, name := range note.Modes {
		tags = append(tags, tx.Project, note.trace, note.ID, traces.ModeKey(name), name, int64(place), note.Author.ID)
	}
	tx.Insert("note_modes", []string{"project", "trace", "note", "mode", "name", "place", "author"}, tags)
	traces.RemarksChanged(tx, note.trace)
	traces.Touch(tx, note.trace)
}

func unindex(tx *store.Tx, note *row) {
	tx.Exec(`DELETE FROM note_modes WHERE project = ? AND trace = ? AND note = ?`, tx.Project, note.trace, note.ID)
	traces.RemarksChanged(tx, note.trace)
}

// details is all of a note that can change but its text, as the history has it.
func details(tx *store.Tx, note *row) string {
	return tx.ToJSON(domain.NoteDetails{ID: note.ID, Modes: note.Modes, Quote: note.Quote})
}

// record adds to the history. A new note has no old, and a deleted one no current.
func record(tx *store.Tx, op domain.HistoryOp, old, current *row) {
	event := history.Event{Op: op}
	note := current
	if old != nil {
		note = old
		event.OldValue = details(tx, old)
		event.OldComment = old.Text
	}
	if current != nil {
		event.NewValue = details(tx, current)
		event.NewComment = current.Text
	}
	event.Author = note.Author.ID
	event.TraceID = note.TraceID
	event.Part = domain.SpanPart(domain.OrZero(note.SpanID))
	history.Record(tx, event)
}
