// Package archive restores what a file says was said of traces: the labels of an export, and another tool's notes.
package archive

import (
	"context"
	"encoding/hex"

	"divergent/internal/api"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/scores/notes"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	api.HandleBulk(a, api.Route{
		ID: "restore_labels", Pattern: "PUT /api/labels", Needs: domain.ToAdminister,
		Summary: "Restore up to 1,000 labels of any kind from an export: all, or none",
	}, api.WithBody(s.Restore))
}

// Restore stores labels as imported authors' own, with their dates. It holds none to
// a criterion, which may have changed since, and never undoes what was said later.
func (s Service) Restore(
	ctx context.Context,
	caller domain.Caller,
	request domain.ArchivedLabels,
) (domain.Restored, error) {
	if len(request.Labels) == 0 || len(request.Labels) > domain.MaxLabelsPerCall {
		return domain.Restored{}, domain.Invalid("labels", "must list 1 to %d labels", domain.MaxLabelsPerCall)
	}
	labels := make([]domain.ArchivedLabel, len(request.Labels))
	for i, label := range request.Labels {
		var err error
		labels[i], err = label.Clean(s.Store.Options.Now())
		if err != nil {
			return domain.Restored{}, err
		}
	}
	return store.Write(ctx, s.Store, caller, store.LockReviewsInBulk, func(tx *store.Tx) (domain.Restored, error) {
		return restore(tx, labels)
	})
}

func restore(tx *store.Tx, labels []domain.ArchivedLabel) (result domain.Restored, err error) {
	restorer := scores.NewRestorer(tx)
	result.Stored = map[domain.LabelKind]int{}
	var plainScores []domain.ArchivedLabel
	var samples [][]byte
	for _, label := range labels {
		isStored := false
		switch label.Kind {
		case domain.ScoreLabel:
			plainScores = append(plainScores, label)
		case domain.SampleLabel:
			id, _ := hex.DecodeString(label.TraceID) // it is clean
			samples = append(samples, id)
		case domain.PreferenceLabel:
			isStored, err = restorer.Preference(label)
		case domain.RulingLabel:
			isStored, err = restorer.Ruling(label)
		case domain.CorrectionLabel:
			isStored, err = restorer.Correction(label)
		case domain.NoteLabel:
			isStored, err = notes.Restore(restorer, label)
		case domain.CantJudgeLabel:
			isStored, err = queues.RestoreAbstention(restorer, label)
		}
		if err != nil {
			return result, err
		}
		if isStored {
			result.Stored[label.Kind]++
		}
	}
	if len(samples) > 0 {
		result.Stored[domain.SampleLabel] = int(tx.Affected(`UPDATE traces SET sample = TRUE
			WHERE project = ? AND trace_id IN (?) AND NOT sample`, tx.Project, db.In(samples)))
	}
	if len(plainScores) > 0 {
		result.Stored[domain.ScoreLabel], err = restorer.Scores(plainScores)
	}
	return result, err
}
