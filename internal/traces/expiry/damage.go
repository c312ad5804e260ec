package expiry

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// expireOneByOne gives each trace a transaction of its own, and passes over those that a damaged page keeps.
func expireOneByOne(
	ctx context.Context,
	data *store.Store,
	server domain.Caller,
	findDue func(tx *store.Tx, limit int) []int64,
	expired *tally,
) (damage error) {
	tried := map[int64]bool{}
	stuck := 0
	for {
		keys, err := store.Read(ctx, data, server, func(tx *store.Tx) ([]int64, error) {
			return findDue(tx, stuck+tracesAtOnce), nil
		})
		keys = slices.DeleteFunc(keys, func(key int64) bool { return tried[key] })
		if err != nil || len(keys) == 0 {
			return cmp.Or(err, damage)
		}
		for _, key := range keys {
			tried[key] = true
			err := expireOne(ctx, data, server, key, expired)
			if errors.Is(err, db.ErrDamaged) {
				damage = err
				stuck++
			} else if err != nil {
				return err
			}
		}
	}
}

func expireOne(ctx context.Context, data *store.Store, server domain.Caller, key int64, expired *tally) error {
	counted := *expired
	due, err := store.Write(
		ctx,
		data,
		server,
		store.LockTracesAndReviewsInBulk,
		func(tx *store.Tx) ([]*traces.Row, error) {
			tx.UseReserve()
			due := traces.WithKeys(tx, []int64{key})
			// It may have joined a queue since it was found.
			due = slices.DeleteFunc(due, func(trace *traces.Row) bool { return trace.RetainedFrom == nil })
			expireOrSpare(tx, due, &counted)
			return due, nil
		},
	)
	if err == nil {
		*expired = counted
	}
	if errors.Is(err, db.ErrDamaged) && len(due) > 0 {
		data.ReportDamage(due[0].HexID(), err)
	}
	return err
}
