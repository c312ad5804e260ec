package scores

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// An edit reads, compares and writes under the reviews lock, so that nothing comes in between.

func (s Service) editRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "edit_score", Pattern: "PATCH /api/traces/{trace}/scores", Needs: domain.ToScore,
		Summary: "Change part of the caller's score, if it is still as they saw it",
	}, s.editScore)
	api.Handle(a, api.Route{
		ID: "edit_ruling", Pattern: "PATCH /api/traces/{trace}/rulings", Needs: domain.ToAdminister,
		Summary: "Change part of a ruling, if it is still as the caller saw it",
	}, s.editRuling)
	api.Handle(a, api.Route{
		ID: "edit_correction", Pattern: "PATCH /api/traces/{trace}/corrections", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Change the caller's correction, if it is still as they saw it",
	}, s.editCorrection)
}

func (s Service) editScore(
	ctx context.Context,
	caller domain.Caller,
	in *onTrace[domain.Edit],
) (domain.EditedScore, error) {
	edit, err := in.Body.Clean()
	if err != nil {
		return domain.EditedScore{}, err
	}
	score, err := store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (*domain.Score, error) {
		target, err := traces.FindPart(tx, in.Trace, edit.Part())
		if err != nil {
			return nil, err
		}
		old := Mine(tx, target, edit.Name)
		wanted, err := edit.Apply(old.Opinion())
		if err != nil || wanted == old.Opinion() {
			return old, err
		}
		if wanted.Value.IsNull() {
			Delete(tx, old)
			return nil, nil
		}
		judgement := edit.Judgement(wanted)
		events := eventsOf(tx, target, edit).And(`op IN (?, ?, ?) AND author = ?`,
			string(domain.OpScoreSet), string(domain.OpScoreChanged), string(domain.OpScoreDeleted), caller.Author.ID)
		if err := checkEditedValue(tx, target.Part, judgement, old.Opinion(), events); err != nil {
			return nil, err
		}
		score, err := write(tx, target, judgement, old)
		return &score, err
	})
	return domain.EditedScore{Score: score}, err
}

func (s Service) editRuling(
	ctx context.Context,
	caller domain.Caller,
	in *onTrace[domain.Edit],
) (domain.EditedRuling, error) {
	edit, err := in.Body.Clean()
	if err != nil {
		return domain.EditedRuling{}, err
	}
	ruling, err := store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (*domain.Ruling, error) {
		target, err := traces.FindPart(tx, in.Trace, edit.Part())
		if err != nil {
			return nil, err
		}
		return applyToRuling(tx, target, edit)
	})
	return domain.EditedRuling{Ruling: ruling}, err
}

// applyToRuling makes a clean edit, and returns the ruling that then stands, or nil.
func applyToRuling(tx *store.Tx, target store.Target, edit domain.Edit) (*domain.Ruling, error) {
	old := findRuling(tx, target, edit.Name)
	wanted, err := edit.Apply(old.Opinion())
	if err != nil || wanted == old.Opinion() {
		return old, err
	}
	if wanted.Value.IsNull() {
		withdrawRuling(tx, target, edit.Name)
		return nil, nil
	}
	judgement := edit.Judgement(wanted)
	events := eventsOf(tx, target, edit).And(`op IN (?, ?)`, string(domain.OpRulingSet), string(domain.OpRulingDeleted))
	if err := checkEditedValue(tx, target.Part, judgement, old.Opinion(), events); err != nil {
		return nil, err
	}
	if err := checkRulingType(tx, target, judgement); err != nil {
		return nil, err
	}
	SetRuling(tx, target, judgement)
	return findRuling(tx, target, edit.Name), nil
}

// eventsOf keeps the history of the name that is being edited.
func eventsOf(tx *store.Tx, target store.Target, edit domain.Edit) *store.Conditions {
	return store.Where(`project = ? AND trace_id = ? AND part = ? AND name = ?`,
		tx.Project, target.TraceID, string(target.Part), edit.Name)
}

// checkEditedValue holds a new value to its criterion. Stored values outlive a change of criterion, so
// the one that is stored passes, and so does the one that the last of the events replaced: that is an undo.
func checkEditedValue(
	tx *store.Tx,
	part domain.TracePart,
	judgement domain.Judgement,
	stored domain.Opinion,
	events *store.Conditions,
) error {
	refusal := CheckValue(tx, part, judgement)
	if refusal == nil || judgement.Value == stored.Value {
		return nil
	}
	replaced := db.Column[string](tx, `SELECT old_value FROM history `+tx.UsingIndex("history_by_trace")+`
		WHERE `+events.SQL()+` ORDER BY at DESC LIMIT 1`, events.Args...)
	if len(replaced) > 0 && replaced[0] == judgement.Value.JSON() {
		return nil
	}
	return refusal
}

func (s Service) editCorrection(
	ctx context.Context,
	caller domain.Caller,
	in *onTrace[domain.CorrectionEdit],
) (domain.EditedCorrection, error) {
	edit, err := in.Body.Clean()
	if err != nil {
		return domain.EditedCorrection{}, err
	}
	edited, err := store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (*domain.Correction, error) {
		trace, err := traces.FindTarget(tx, in.Trace, edit.SpanID)
		if err != nil {
			return nil, err
		}
		old := myCorrection(tx, trace, edit.SpanID)
		stored := domain.OrZero(old).Text
		wanted, err := edit.Apply(stored)
		if err != nil || wanted == stored {
			return old, err
		}
		deleteCorrection(tx, trace, edit.SpanID)
		if wanted == "" {
			ReleaseUnlessJudged(tx, trace.Key)
			return nil, nil
		}
		return new(InsertCorrection(tx, trace, domain.NewCorrection{SpanID: edit.SpanID, Text: wanted})), nil
	})
	return domain.EditedCorrection{Correction: edited}, err
}
