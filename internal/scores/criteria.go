package scores

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
)

func scanCriterion(row db.Row) (criterion domain.Criterion, err error) {
	var rule string
	if err = row.Scan(&criterion.Name, &rule); err != nil {
		return criterion, err
	}
	err = store.FromJSON(rule, &criterion.CriterionRule)
	criterion.CriterionRule = criterion.WithDefaults()
	return criterion, err
}

// Criteria lists the project's criteria by name.
func (s Service) Criteria(ctx context.Context, caller domain.Caller) (domain.Criteria, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Criteria, error) {
		return domain.Criteria{Criteria: Criteria(tx)}, nil
	})
}

func Criteria(tx *store.Tx) []domain.Criterion {
	criteria := db.All(tx, scanCriterion, `SELECT name, rule FROM criteria WHERE project = ?`, tx.Project)
	criteria = tx.CriteriaInView(criteria)
	slices.SortFunc(criteria, func(a, b domain.Criterion) int {
		return strings.Compare(a.Name, b.Name)
	}) // the engines collate differently
	return criteria
}

// Criterion returns nil for a name that has none.
func Criterion(tx *store.Tx, name string) *domain.Criterion {
	criterion, found := db.One(tx, scanCriterion, `SELECT name, rule FROM criteria WHERE project = ? AND name = ?`,
		tx.Project, domain.Label(name))
	if !found {
		return nil
	}
	return &criterion
}

// CheckValue holds a value to its name's criterion or, for a pair, to being a preference.
func CheckValue(tx *store.Tx, part domain.TracePart, judgement domain.Judgement) error {
	if part.IsPair() {
		return domain.CheckPreference(judgement.Value)
	}
	return CheckCriterion(tx, judgement)
}

func CheckCriterion(tx *store.Tx, judgement domain.Judgement) error {
	if criterion := Criterion(tx, judgement.Name); criterion != nil {
		return criterion.Accept(judgement.Value)
	}
	return nil
}

// SetCriterion makes or replaces a criterion, and reports whether it is new. Stored scores don't change.
func (s Service) SetCriterion(
	ctx context.Context,
	caller domain.Caller,
	criterion domain.Criterion,
) (created bool, err error) {
	if err := domain.CheckScoreName("name", criterion.Name); err != nil {
		return false, err
	}
	if err := criterion.Check(); err != nil {
		return false, err
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (bool, error) {
		return SetCriterion(tx, criterion), nil
	})
}

func SetCriterion(tx *store.Tx, criterion domain.Criterion) (created bool) {
	e := history.Event{Op: domain.OpCriterionSet, Name: criterion.Name, NewValue: tx.ToJSON(criterion.WithDefaults())}
	old := Criterion(tx, criterion.Name)
	if old != nil {
		e.OldValue = tx.ToJSON(old.CriterionRule)
	}
	if e.OldValue != e.NewValue {
		tx.Exec(`INSERT INTO criteria (project, name, rule) VALUES (?, ?, ?)
			ON CONFLICT (project, name) DO UPDATE SET rule = excluded.rule`, tx.Project, e.Name, e.NewValue)
		history.Record(tx, e)
	}
	return old == nil
}

// DeleteCriterion lets a name take any value again.
func (s Service) DeleteCriterion(ctx context.Context, caller domain.Caller, name string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		if !DeleteCriterion(tx, domain.Label(name)) {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no criterion with this name")
		}
		return domain.Deleted{Deleted: name}, nil
	})
}

func DeleteCriterion(tx *store.Tx, name string) (found bool) {
	e := history.Event{Op: domain.OpCriterionDeleted, Name: name}
	found = tx.Get(`DELETE FROM criteria WHERE project = ? AND name = ? RETURNING rule`,
		db.Args(tx.Project, name), &e.OldValue)
	if found {
		history.Record(tx, e)
	}
	return found
}
