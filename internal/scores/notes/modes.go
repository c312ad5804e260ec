package notes

import (
	"cmp"
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// knownName is how a mode is spelled already, as far as the caller may see.
func knownName(tx *store.Tx, key string) (name string, found bool) {
	if tx.Get(`SELECT name FROM modes WHERE project = ? AND mode = ?`, db.Args(tx.Project, key), &name) {
		return name, true
	}
	tagged := tx.Visible().And(`s.mode = ?`, key)
	found = tx.Get(`SELECT s.name FROM note_modes s `+tx.UsingIndex("note_modes_by_mode")+`
		WHERE `+tagged.SQL()+` LIMIT 1`, tagged.Args, &name)
	return name, found
}

// spellAsKnown drops repeats from some modes, and spells those that exist as they are spelled already.
func spellAsKnown(tx *store.Tx, names []string) (spelled []string) {
	seen := map[string]bool{}
	for _, name := range names {
		key := traces.ModeKey(name)
		if !seen[key] {
			known, _ := knownName(tx, key)
			spelled = append(spelled, cmp.Or(known, name))
		}
		seen[key] = true
	}
	return spelled
}

func findMode(tx *store.Tx, field, name string) (known string, _ error) {
	name, err := domain.CleanModeName(field, name)
	if err != nil {
		return "", err
	}
	known, found := knownName(tx, traces.ModeKey(name))
	if !found {
		return "", domain.Errorf(domain.NotFound, "there is no mode named %q", name)
	}
	return known, nil
}

func describe(tx *store.Tx, name, description string) {
	tx.Exec(`INSERT INTO modes (project, mode, name, description) VALUES (?, ?, ?, ?)
		ON CONFLICT (project, mode) DO UPDATE SET name = excluded.name, description = excluded.description`,
		tx.Project, traces.ModeKey(name), name, description)
}

// takeDescription deletes a mode's description, and returns it.
func takeDescription(tx *store.Tx, name string) (description string, found bool) {
	found = tx.Get(`DELETE FROM modes WHERE project = ? AND mode = ? RETURNING description`,
		db.Args(tx.Project, traces.ModeKey(name)), &description)
	return description, found
}

// DescribeMode says what a mode means, and reports whether the mode is new. It then exists even without notes.
func (s Service) DescribeMode(
	ctx context.Context,
	caller domain.Caller,
	request domain.ModeDescription,
) (mode domain.Mode, created bool, err error) {
	name, err := domain.CleanModeName("name", request.Name)
	if err != nil {
		return mode, false, err
	}
	if err := domain.CheckComment("description", request.Description); err != nil {
		return mode, false, err
	}
	mode, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Mode, error) {
		known, found := knownName(tx, traces.ModeKey(name))
		created = !found
		name = cmp.Or(known, name)
		old, wasDescribed := takeDescription(tx, name)
		describe(tx, name, request.Description)
		if !wasDescribed || old != request.Description {
			history.Record(tx, history.Event{
				Op: domain.OpModeDescribed, Name: name, OldComment: old, NewComment: request.Description,
			})
		}
		return countOne(tx, name), nil
	})
	return mode, created, err
}

// MergeModes renames a mode, or gives its notes to one that exists. It returns the mode that is left.
func (s Service) MergeModes(ctx context.Context, caller domain.Caller, request domain.ModeMerge) (domain.Mode, error) {
	into, err := domain.CleanModeName("into", request.Into)
	if err != nil {
		return domain.Mode{}, err
	}
	// It touches many traces, which ingest may be writing in another order.
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, func(tx *store.Tx) (domain.Mode, error) {
		from, err := findMode(tx, "from", request.From)
		if err != nil {
			return domain.Mode{}, err
		}
		if onlyRespells := traces.ModeKey(from) == traces.ModeKey(into); !onlyRespells {
			into = spellAsKnown(tx, []string{into})[0]
		}
		if from != into {
			merge(tx, from, into)
			s.RenameInQueues(tx, from, into)
			traces.RenameModeInViews(tx, from, into)
		}
		return countOne(tx, into), nil
	})
}

func merge(tx *store.Tx, from, into string) {
	fromKey := traces.ModeKey(from)
	intoKey := traces.ModeKey(into)
	for batch := range slices.Chunk(taggedTraces(tx, fromKey), db.MaxList) {
		traces.Touch(tx, batch...)
	}
	if fromKey != intoKey {
		hasBoth := store.Exists(`note_modes m WHERE m.project = note_modes.project AND m.trace = note_modes.trace
			AND m.note = note_modes.note AND m.mode = ?`)
		tx.Exec(`DELETE FROM note_modes `+tx.UsingIndex("note_modes_by_mode")+`
			WHERE project = ? AND mode = ? AND `+hasBoth, tx.Project, fromKey, intoKey)
	}
	tx.Exec(`UPDATE note_modes `+tx.UsingIndex("note_modes_by_mode")+` SET mode = ?, name = ?
		WHERE project = ? AND mode = ?`, intoKey, into, tx.Project, fromKey)

	moved, wasDescribed := takeDescription(tx, from)
	if wasDescribed {
		own, _ := takeDescription(tx, into)
		describe(tx, into, cmp.Or(own, moved))
	}
	history.Record(tx, history.Event{Op: domain.OpModeMerged, OldValue: tx.ToJSON(from), NewValue: tx.ToJSON(into)})
}

func taggedTraces(tx *store.Tx, key string) []int64 {
	return db.Column[int64](tx, `SELECT DISTINCT trace FROM note_modes `+tx.UsingIndex("note_modes_by_mode")+`
		WHERE project = ? AND mode = ?`, tx.Project, key)
}

// DeleteMode takes a mode off every note. A note that said nothing else is deleted.
func (s Service) DeleteMode(ctx context.Context, caller domain.Caller, name string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, func(tx *store.Tx) (domain.Deleted, error) {
		name, err := findMode(tx, "name", name)
		if err != nil {
			return domain.Deleted{}, err
		}
		key := traces.ModeKey(name)
		for batch := range slices.Chunk(taggedTraces(tx, key), db.MaxList) {
			tagged := store.Where(`s.project = ?`, tx.Project).And(store.Exists(tagsOfNote+` AND m.mode = ?`), key)
			for _, note := range load(tx, tagged, batch...) {
				untag(tx, note, name)
			}
		}
		description, _ := takeDescription(tx, name)
		history.Record(tx, history.Event{Op: domain.OpModeDeleted, Name: name, OldComment: description})
		return domain.Deleted{Deleted: name}, nil
	})
}

func untag(tx *store.Tx, old *row, mode string) {
	note := *old
	note.Modes = withoutMode(old.Modes, mode)
	if domain.IsEmptyNote(note.Text, note.Modes) {
		remove(tx, old)
	} else {
		update(tx, old, &note)
	}
}
