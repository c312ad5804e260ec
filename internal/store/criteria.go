package store

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
)

func scanCriterion(row db.Row) (criterion domain.Criterion, err error) {
	var rule string
	if err = row.Scan(&criterion.Name, &rule); err != nil {
		return criterion, err
	}
	err = fromJSON(rule, &criterion.CriterionRule)
	return criterion, err
}

// Criteria lists the org's criteria by name.
func (s *Store) Criteria(ctx context.Context, caller domain.Caller) (domain.Criteria, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.Criteria, error) { return domain.Criteria{Criteria: tx.criteria()}, nil })
}

func (tx *tx) criteria() []domain.Criterion {
	criteria := db.All(tx.Tx, scanCriterion, `SELECT name, rule FROM criteria WHERE org = ?`, tx.org)
	slices.SortFunc(criteria, func(a, b domain.Criterion) int { return strings.Compare(a.Name, b.Name) }) // the engines collate differently
	return criteria
}

// criterion returns nil for a name that has none.
func (tx *tx) criterion(name string) *domain.Criterion {
	for _, criterion := range db.All(tx.Tx, scanCriterion, `SELECT name, rule FROM criteria WHERE org = ? AND name = ?`, tx.org, domain.Label(name)) {
		return &criterion
	}
	return nil
}

func (tx *tx) fitsCriterion(judgement domain.Judgement) error {
	if criterion := tx.criterion(judgement.Name); criterion != nil {
		return criterion.Accept(judgement.Value)
	}
	return nil
}

// SetCriterion makes or replaces a criterion, and reports whether it is new. Stored scores don't change.
func (s *Store) SetCriterion(ctx context.Context, caller domain.Caller, criterion domain.Criterion) (created bool, err error) {
	if err := domain.CheckScoreName("name", criterion.Name); err != nil {
		return false, err
	}
	if err := criterion.Check(); err != nil {
		return false, err
	}
	return write(ctx, s, caller, toReview, func(tx *tx) (bool, error) { return tx.setCriterion(criterion), nil })
}

func (tx *tx) setCriterion(criterion domain.Criterion) (created bool) {
	e := event{op: domain.OpCriterionSet, name: criterion.Name, newValue: tx.toJSON(criterion.CriterionRule)}
	created = !tx.Get(`SELECT rule FROM criteria WHERE org = ? AND name = ?`, db.Args(tx.org, criterion.Name), &e.oldValue)
	if e.oldValue != e.newValue {
		tx.Exec(`INSERT INTO criteria (org, name, rule) VALUES (?, ?, ?) ON CONFLICT (org, name) DO UPDATE SET rule = excluded.rule`, tx.org, e.name, e.newValue)
		tx.record(e)
	}
	return created
}

// DeleteCriterion lets a name take any value again.
func (s *Store) DeleteCriterion(ctx context.Context, caller domain.Caller, name string) (domain.Deleted, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Deleted, error) {
		if !tx.deleteCriterion(domain.Label(name)) {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no criterion with this name")
		}
		return domain.Deleted{Deleted: name}, nil
	})
}

func (tx *tx) deleteCriterion(name string) (found bool) {
	e := event{op: domain.OpCriterionDeleted, name: name}
	if found = tx.Get(`DELETE FROM criteria WHERE org = ? AND name = ? RETURNING rule`, db.Args(tx.org, name), &e.oldValue); found {
		tx.record(e)
	}
	return found
}
