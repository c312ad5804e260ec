package audit

import (
	"context"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// measure loads the scores that a query is about as numbers, and has work go on in the same transaction.
func measure[T any](
	ctx context.Context,
	s Service,
	caller domain.Caller,
	query domain.MeasureQuery,
	work func(*store.Tx, *figures.Ruler) (T, error),
) (none T, _ error) {
	if err := domain.CheckScoreName("name", query.Name); err != nil {
		return none, err
	}
	end, err := s.beginStudy(ctx)
	if err != nil {
		return none, err
	}
	defer end()
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (T, error) {
		data, err := loadRatings(tx, query.AuditScope, currentScores)
		if err != nil {
			return none, err
		}
		study, err := figures.New(domain.AuditQuery{AuditScope: query.AuditScope}, data)
		if err != nil {
			return none, err
		}
		ruler, err := study.Ruler(query.Value)
		if err != nil {
			return none, err
		}
		return work(tx, ruler)
	})
}

// findJudge finds the machine with an id or a name. It is nil for no text.
func findJudge(tx *store.Tx, field, who string) (*domain.Author, error) {
	if who == "" {
		return nil, nil
	}
	id, err := tx.KnownAuthorID(field, who)
	if err != nil {
		return nil, err
	}
	judge := tx.AuthorsByID()[id]
	if judge.Kind != domain.Machine {
		return nil, domain.Invalid(field, "must be a machine, and %s is a person", judge.Name)
	}
	return judge, nil
}
