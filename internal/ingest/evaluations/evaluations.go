// Package evaluations makes scores of the judgements that apps send along with their traces.
// Exporters keep no order, so each waits until what it judges has arrived.
package evaluations

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"divergent/internal/access"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// Evaluation is a machine's judgement of a trace, a span or a session.
type Evaluation struct {
	domain.Judgement
	TraceID     string // empty for a session
	RootIsTrace bool   // for a sender that can name only a span: a root then stands for its trace
}

// Service is the feature's API. Each method owns its transactions.
type Service struct {
	Store *store.Store
}

// perTransaction keeps a reviewer's score from waiting long behind a large request.
const perTransaction = 200

// Add keeps evaluations, and says of each why it was refused, or nil. Adding one again changes nothing.
func (s Service) Add(ctx context.Context, caller domain.Caller, sent []Evaluation) (refusals []error, err error) {
	for batch := range slices.Chunk(sent, perTransaction) {
		var awaited arrivals
		_, err := store.Write(ctx, s.Store, caller, store.LockReviewsInBulk, func(tx *store.Tx) (bool, error) {
			author := access.SendingMachine(tx)
			for _, evaluation := range batch {
				evaluation, refusal := evaluation.clean(tx)
				refusals = append(refusals, refusal)
				if refusal == nil {
					wait(tx, author, evaluation)
					awaited.add(evaluation)
				}
			}
			return settle(tx, awaited), nil
		})
		if err != nil {
			return nil, err
		}
		// Spans that were being stored meanwhile could not see these, nor these them.
		if err := s.settleIfDue(ctx, caller.Project.ID, func(*store.Tx) arrivals { return awaited }); err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

// clean makes a valid score of what an evaluator wrote, or says why it can't be one.
func (e Evaluation) clean(tx *store.Tx) (_ Evaluation, err error) {
	e.Name = format.ScoreName(e.Name)
	e.Comment = domain.Clip(strings.ReplaceAll(e.Comment, "\x00", "\ufffd"), domain.MaxCommentLength)
	e.Judgement, err = e.Clean()
	if err != nil {
		return e, err
	}
	if err := scores.CheckCriterion(tx, e.Judgement); err != nil {
		return e, err
	}
	if e.SessionID != "" {
		return e, nil
	}
	e.TraceID, err = domain.ParseTraceID("the trace id", e.TraceID)
	if err != nil {
		return e, err
	}
	id, _ := hex.DecodeString(e.TraceID)
	if tx.Exists(`SELECT 1 FROM deleted_traces WHERE project = ? AND trace_id = ?`, tx.Project, id) {
		return e, domain.Errorf(domain.NotFound, "its trace was deleted in the last 24 hours")
	}
	return e, nil
}
