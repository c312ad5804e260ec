package audit

import (
	"context"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// basis is what people count by in one queue's figures.
type basis int

const (
	currentScores basis = iota
	firstAnswers        // made before they could have seen another's
)

// study loads all the scores that a query is about, and has work make its figures after the transaction has ended.
func (s Service) study(
	ctx context.Context,
	caller domain.Caller,
	query domain.AuditQuery,
	by basis,
	work func(*figures.Study) error,
) error {
	if err := domain.CheckScoreName("name", query.Name); err != nil {
		return err
	}
	end, err := s.beginStudy(ctx)
	if err != nil {
		return err
	}
	defer end()
	data, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (*figures.Data, error) {
		return loadOnBasis(tx, query, by)
	})
	if err != nil {
		return err
	}
	study, err := figures.New(query, data)
	if err != nil {
		return err
	}
	return work(study)
}

// loadOnBasis goes by the scores as they stand if the query asks for that, or if first answers have nothing to tell.
func loadOnBasis(tx *store.Tx, query domain.AuditQuery, by basis) (*figures.Data, error) {
	if by == firstAnswers && !query.Standing {
		data, err := loadRatings(tx, query.AuditScope, firstAnswers)
		if err != nil || !data.LacksFirstAnswers() {
			return data, err
		}
	}
	return loadRatings(tx, query.AuditScope, currentScores)
}
