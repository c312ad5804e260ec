package audit

import (
	"context"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// TwoJudges compares two machine authors on the same items.
func (s Service) TwoJudges(
	ctx context.Context,
	caller domain.Caller,
	query domain.TwoJudgesQuery,
) (result domain.TwoJudges, _ error) {
	judges, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (judges [2]domain.Author, err error) {
		judges[0], err = machineNamed(tx, "a", query.A)
		if err != nil {
			return judges, err
		}
		judges[1], err = machineNamed(tx, "b", query.B)
		return judges, err
	})
	if err != nil {
		return result, err
	}
	if judges[0] == judges[1] {
		return result, domain.Invalid("b", "must be another judge than the first")
	}
	err = s.study(ctx, caller, query.AuditQuery, currentScores, func(study *figures.Study) error {
		if err := s.describe(ctx, caller, study, study.JudgedTraces()); err != nil {
			return err
		}
		result = study.TwoJudges(judges[0], judges[1])
		return nil
	})
	return result, err
}

func machineNamed(tx *store.Tx, field, who string) (domain.Author, error) {
	judge, err := findJudge(tx, field, who)
	if judge == nil && err == nil {
		err = domain.Invalid(field, "is required: a machine author's id or name")
	}
	return domain.OrZero(judge), err
}
