package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// TraceNotes lists a trace's notes, oldest first.
func (s Service) TraceNotes(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	viewpoint domain.Viewpoint,
) (domain.Notes, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Notes, error) {
		trace, err := traces.Find(tx, traceID)
		if err != nil {
			return domain.Notes{}, err
		}
		if err := tx.SeeFrom(viewpoint); err != nil {
			return domain.Notes{}, err
		}
		return domain.Notes{Notes: On(tx, trace.Key), Blind: tx.HidesOthersOn(trace.Key)}, nil
	})
}

// NotesOfTraces lists the notes of several traces at once, such as a page of a session's turns.
// A trace that has gone, or that the caller may not read, has none.
func (s Service) NotesOfTraces(
	ctx context.Context,
	caller domain.Caller,
	query domain.TracesNotesQuery,
) (domain.Notes, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Notes, _ error) {
		if err := tx.SeeFrom(query.Viewpoint); err != nil {
			return result, err
		}
		ids := strings.Split(query.Traces, ",")
		missing := 0
		for _, id := range ids {
			trace, err := traces.Find(tx, id)
			if domain.HasCode(err, domain.NotFound) && missing < len(ids)-1 {
				missing++ // some turns of a session may have gone since its page was opened
				continue
			}
			if err != nil {
				return result, err
			}
			result.Notes = append(result.Notes, On(tx, trace.Key)...)
			result.Blind = result.Blind || tx.HidesOthersOn(trace.Key)
		}
		return result, nil
	})
}

// AddNote adds a note or a reply, and reports whether it is new: one with a key that was used before is not.
func (s Service) AddNote(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	request domain.NewNote,
) (note domain.Note, created bool, err error) {
	request, err = request.Clean()
	if err != nil {
		return note, false, err
	}
	note, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Note, error) {
		trace, err := traces.FindTarget(tx, traceID, request.SpanID)
		if err != nil {
			return domain.Note{}, err
		}
		created = withKey(tx, trace.Key, request.Key) == nil
		return Add(tx, trace, request, "")
	})
	return note, created, err
}

// withKey finds the caller's note that has a key, or gives nil.
func withKey(tx *store.Tx, trace int64, key string) *row {
	if key == "" {
		return nil
	}
	mine := store.Where(`s.project = ? AND s.author = ? AND s.own_key = ?`, tx.Project, tx.Caller.Author.ID, key)
	return loadOne(tx, mine, trace)
}

// Add stores a clean note as the caller's, in place of theirs with the same key.
// question is the queue's question that it answers, if any.
func Add(tx *store.Tx, trace *traces.Row, request domain.NewNote, question string) (domain.Note, error) {
	if old := withKey(tx, trace.Key, request.Key); old != nil {
		return change(tx, trace, old, domain.NoteChange{Text: &request.Text, Modes: &request.Modes, Quote: request.Quote})
	}
	note := &row{trace: trace.Key, Note: domain.Note{
		Key:       request.Key,
		ID:        domain.NewID("note"),
		TraceID:   trace.HexID(),
		SpanID:    domain.Optional(request.SpanID),
		Text:      request.Text,
		Quote:     request.Quote,
		Modes:     spellAsKnown(tx, request.Modes),
		ReplyTo:   domain.Optional(request.ReplyTo),
		Question:  domain.Optional(question),
		Author:    tx.Caller.Author,
		CreatedAt: store.TimeOf(tx.Now),
		UpdatedAt: store.TimeOf(tx.Now),
	}}
	if err := joinThread(tx, note); err != nil {
		return domain.Note{}, err
	}
	if err := checkQuote(tx, trace, note.Note); err != nil {
		return domain.Note{}, err
	}
	if err := checkRoom(tx, trace.Key); err != nil {
		return domain.Note{}, err
	}
	insert(tx, note)
	return note.Note, nil
}

func checkRoom(tx *store.Tx, trace int64) error {
	if tx.Int(`SELECT count(*) FROM notes WHERE project = ? AND trace = ?`, tx.Project, trace) < domain.MaxNotesPerTrace {
		return nil
	}
	return domain.Errorf(domain.Conflict,
		"this trace has %d notes, the most it can hold; change or delete one", domain.MaxNotesPerTrace)
}

// joinThread puts a reply in its note's thread and, unless it names a span, on that note's span.
func joinThread(tx *store.Tx, note *row) error {
	if note.ReplyTo == nil {
		note.thread = note.ID
		return nil
	}
	answered := loadOne(tx, tx.VisibleNotes().And(`s.id = ?`, *note.ReplyTo), note.trace)
	if answered == nil {
		return domain.Invalid("reply_to", "must be a note on this trace; that one may have been deleted")
	}
	note.thread = answered.thread
	note.SpanID = cmp.Or(note.SpanID, answered.SpanID)
	return nil
}

// find loads a note that the caller may see, with its trace.
func find(tx *store.Tx, traceID, noteID string) (*traces.Row, *row, error) {
	trace, err := traces.Find(tx, traceID)
	if err != nil {
		return nil, nil, err
	}
	note := loadOne(tx, tx.VisibleNotes().And(`s.id = ?`, domain.Label(noteID)), trace.Key)
	if note == nil {
		return nil, nil, domain.Errorf(domain.NotFound, "this trace has no note with this id; it may have been deleted")
	}
	return trace, note, nil
}

// UpdateNote changes the caller's note or, with traces:write, the modes of anyone's.
func (s Service) UpdateNote(
	ctx context.Context,
	caller domain.Caller,
	traceID, noteID string,
	request domain.NoteChange,
) (domain.Note, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Note, error) {
		trace, note, err := find(tx, traceID, noteID)
		if err != nil {
			return domain.Note{}, err
		}
		isAnothers := note.Author.ID != caller.Author.ID
		if isAnothers && (request.Text != nil || request.Quote != nil) {
			return domain.Note{}, domain.Errorf(domain.Forbidden, "only its author can change what a note says; reply to it")
		}
		retags := request.Modes != nil || len(request.AddModes)+len(request.RemoveModes) > 0
		if isAnothers && retags && !caller.Can(domain.ToWrite) {
			return domain.Note{}, domain.Errorf(domain.Forbidden,
				"changing the modes of another author's note needs the scope traces:write; a reply can propose some")
		}
		return change(tx, trace, note, request)
	})
}

func change(tx *store.Tx, trace *traces.Row, old *row, request domain.NoteChange) (_ domain.Note, err error) {
	note := *old
	if request.Text != nil {
		note.Text = *request.Text
	}
	if request.IfText != nil && !domain.SameText(old.Text, *request.IfText) && !domain.SameText(old.Text, note.Text) {
		return note.Note, domain.Errorf(domain.Conflict, "this note was changed after you opened it; reload to see how")
	}
	note.Modes, err = changedModes(tx, old.Modes, request)
	if err != nil {
		return note.Note, err
	}
	if err := domain.CheckNote(note.Text, note.Modes); err != nil {
		return note.Note, err
	}
	if request.Quote != nil {
		note.Quote = request.Quote
		if err := checkQuote(tx, trace, note.Note); err != nil {
			return note.Note, err
		}
	}
	update(tx, old, &note)
	return note.Note, nil
}

func changedModes(tx *store.Tx, modes []string, request domain.NoteChange) (_ []string, err error) {
	if request.Modes != nil {
		modes, err = domain.CleanModeNames("modes", *request.Modes)
		if err != nil {
			return nil, err
		}
	}
	added, err := domain.CleanModeNames("add_modes", request.AddModes)
	if err != nil {
		return nil, err
	}
	kept := slices.Clone(modes)
	for _, name := range request.RemoveModes {
		kept = withoutMode(kept, name)
	}
	return spellAsKnown(tx, append(kept, added...)), nil
}

func withoutMode(modes []string, unwanted string) []string {
	key := traces.ModeKey(unwanted)
	return slices.DeleteFunc(slices.Clone(modes), func(name string) bool { return traces.ModeKey(name) == key })
}

// DeleteNote deletes the caller's note or, with traces:write, anyone's.
func (s Service) DeleteNote(ctx context.Context, caller domain.Caller, traceID, noteID string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		_, note, err := find(tx, traceID, noteID)
		if err != nil {
			return domain.Deleted{}, err
		}
		if note.Author.ID != caller.Author.ID && !caller.Can(domain.ToWrite) {
			return domain.Deleted{}, domain.Errorf(domain.Forbidden,
				"deleting another author's note needs the scope traces:write")
		}
		remove(tx, note)
		return domain.Deleted{Deleted: note.ID}, nil
	})
}
