package wordindex

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces/search/postings"
)

// repair replaces each damaged segment with debts, so that its words are worked out again from the stored spans.
func (k Keeper) repair(ctx context.Context, project int64) error {
	server := store.Server(project)
	all, err := store.Read(ctx, k.Store, server, func(tx *store.Tx) ([]segment, error) {
		return segmentsWhere(tx, `TRUE`), nil
	})
	if err != nil {
		return err
	}
	for _, each := range all {
		isDamaged, err := store.Read(ctx, k.Store, server, func(tx *store.Tx) (bool, error) {
			return each.isDamaged(tx), nil
		})
		if isDamaged {
			err = k.owe(ctx, project, each)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s segment) isDamaged(tx *store.Tx) bool {
	if len(segmentsWhere(tx, `segment = ?`, s.id)) == 0 {
		return false // it has been merged meanwhile
	}
	return tx.Tx.SurviveDamage(func() { s.read(tx) }) != nil
}

func (k Keeper) owe(ctx context.Context, project int64, damaged segment) error {
	slog.Error("part of the search index is damaged, and is being made again", "project", project)
	err := k.write(ctx, project, func(tx *store.Tx) error {
		const tracesPerDebt = 256
		keys := db.Column[int64](tx, `SELECT trace FROM traces WHERE project = ? AND trace >= ? AND trace <= ?`,
			project, damaged.firstKey, damaged.lastKey)
		for some := range slices.Chunk(keys, tracesPerDebt) {
			var owed []Owed
			for _, key := range some {
				owed = append(owed, Owed{Entry: postings.Entry{Trace: key}})
			}
			insertDebt(tx, owed, 0) // as if long abandoned
		}
		tx.Exec(`DELETE FROM word_segments WHERE project = ? AND segment = ?`, project, damaged.id)
		return nil
	})
	if err != nil {
		return err
	}
	// Apart, since rows on a damaged page of the database can't be deleted.
	err = k.write(ctx, project, func(tx *store.Tx) error {
		damaged.deletePages(tx)
		return nil
	})
	if errors.Is(err, db.ErrDamaged) {
		return nil
	}
	return err
}
