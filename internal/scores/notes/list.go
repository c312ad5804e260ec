package notes

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// isUntagged holds for a note, aliased s, that waits to be sorted into a mode.
var isUntagged = `s.reply_to = '' AND NOT ` + store.Exists(tagsOfNote)

const tagsOfNote = `note_modes m WHERE m.project = s.project AND m.trace = s.trace AND m.note = s.id`

// Notes lists one page of notes, newest first.
func (s Service) Notes(ctx context.Context, caller domain.Caller, query domain.NoteQuery) (domain.NotePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.NotePage, error) {
		selected, err := traces.Select(tx, query.Filter)
		if err != nil {
			return domain.NotePage{}, err
		}
		wanted, err := noteConditions(tx, query)
		if err != nil {
			return domain.NotePage{}, err
		}
		hasWords := anyText
		if strings.TrimSpace(query.Text) != "" {
			wording, err := traces.ReadWording("text", query.Text)
			if err != nil {
				return domain.NotePage{}, err
			}
			wording.Narrow(wanted)
			hasWords = wording.IsIn
		}
		return page(tx, wanted, hasWords, selected, query.NotePaging)
	})
}

func anyText(string) bool { return true }

func noteConditions(tx *store.Tx, query domain.NoteQuery) (*store.Conditions, error) {
	wanted := tx.Visible()
	traces.ByAuthors(tx, wanted, query.Author)
	traces.ByAuthors(tx, wanted, query.ModeBy)
	if query.Untagged {
		wanted.And(isUntagged)
	}
	if query.Mode != "" {
		wanted.And(store.Exists(tagsOfNote+` AND m.mode = ?`), traces.ModeKey(query.Mode))
	}
	if query.Trace != "" {
		trace, err := traces.Find(tx, query.Trace)
		if err != nil {
			return nil, err
		}
		wanted.And(`s.trace = ?`, trace.Key)
	}
	return wanted, nil
}

// Replies lists what others wrote in a thread after the caller did, newest first.
func (s Service) Replies(ctx context.Context, caller domain.Caller, paging domain.NotePaging) (domain.NotePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.NotePage, error) {
		everyTrace, err := traces.Select(tx, domain.Filter{})
		if err != nil {
			return domain.NotePage{}, err
		}
		me := caller.Author.ID
		wanted := tx.VisibleNotes().And(`s.reply_to <> '' AND s.author <> ?`, me).And(store.FollowsNoteBy, me)
		return page(tx, wanted, anyText, everyTrace, paging)
	})
}

// place is where a note is, with its text.
type place struct {
	trace    int64
	id, text string
}

func scanPlace(scanned db.Row) (at place, err error) {
	err = scanned.Scan(&at.trace, &at.id, &at.text)
	return at, err
}

func tracesOf(places []place) []int64 {
	keys := make([]int64, len(places))
	for i, at := range places {
		keys[i] = at.trace
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

const (
	idPrefix     = "note_"
	afterEveryID = idPrefix + "z"
	placesAtOnce = 500
)

func page(
	tx *store.Tx,
	wanted *store.Conditions,
	isWantedText func(string) bool,
	selected *traces.Selection,
	paging domain.NotePaging,
) (result domain.NotePage, _ error) {
	before := afterEveryID
	if paging.After != "" {
		before = domain.Label(paging.After)
	}
	if !strings.HasPrefix(before, idPrefix) {
		return result, store.BadCursor("after")
	}
	var found []place
	for len(found) <= paging.Limit {
		batch := db.All(tx, scanPlace, `SELECT s.trace, s.id, s.body FROM notes s WHERE `+wanted.SQL()+` AND s.id < ?
			ORDER BY s.id DESC LIMIT ?`, wanted.With(before, placesAtOnce)...)
		kept := traces.Keeps(tx, selected, tracesOf(batch))
		for _, at := range batch {
			if slices.Contains(kept, at.trace) && isWantedText(at.text) {
				found = append(found, at)
			}
			before = at.id
		}
		if len(batch) < placesAtOnce {
			break
		}
	}
	found, more := store.Page(found, paging.Limit)
	if more {
		result.Next = &found[len(found)-1].id
	}
	result.Notes = listed(tx, found)
	return result, nil
}

// listed loads notes with their threads and their traces' previews.
func listed(tx *store.Tx, places []place) []domain.ListedNote {
	keys := tracesOf(places)
	byKey := traces.ByKey(tx, keys)
	byID := map[string]*row{}
	threads := map[string][]domain.Note{}
	for _, note := range load(tx, tx.VisibleNotes(), keys...) {
		byID[note.ID] = note
		threads[note.thread] = append(threads[note.thread], note.Note)
	}
	var notes []domain.ListedNote
	for _, at := range places {
		note, trace := byID[at.id], byKey[at.trace]
		if note == nil || trace == nil { // the transaction has failed
			break
		}
		if !tx.MayReadTrace(trace.Key, trace.Session.Value, trace.Start) {
			continue
		}
		isItself := func(other domain.Note) bool { return other.ID == note.ID }
		notes = append(notes, domain.ListedNote{
			Note:         note.Note,
			SessionID:    domain.Optional(trace.Session.Value),
			InputPreview: domain.Optional(trace.InputPreview()),
			Thread:       slices.DeleteFunc(slices.Clone(threads[note.thread]), isItself),
		})
	}
	return notes
}
