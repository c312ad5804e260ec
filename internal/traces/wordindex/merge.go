package wordindex

import (
	"context"
	"errors"
	"math/bits"
	"time"

	"divergent/internal/store"
	"divergent/internal/traces/search/postings"
)

const (
	mergeCount = 4
	// A segment this large is merged no further, so that writing one never holds up a reviewer for long.
	finalBytes = 1 << 20

	abandonedAfter = 30 * time.Second // when a debt's own server would long since have sealed it
	dropGoneAfter  = time.Hour
)

// mergeSmall merges segments of like size, so that a term is rewritten only a few times in all.
func (k Keeper) mergeSmall(ctx context.Context, project int64) error {
	return k.replace(ctx, project, func(tx *store.Tx) []segment {
		tiers := map[int][]segment{}
		for _, each := range segmentsWhere(tx, `bytes < ?`, finalBytes) {
			tier := bits.Len64(uint64(each.bytes)>>15) / 2 // below 64 kB, below 256 kB, and the rest
			tiers[tier] = append(tiers[tier], each)
			if len(tiers[tier]) == mergeCount {
				return tiers[tier]
			}
		}
		return nil
	})
}

// Sweep takes up the debts of servers that have stopped, and writes segments again without their expired traces.
func (k Keeper) Sweep(ctx context.Context, project int64, read ReadTerms) error {
	if k.Store.DB.MetDamage() {
		if err := k.repair(ctx, project); err != nil {
			return err
		}
	}
	_, err := store.Read(ctx, k.Store, store.Server(project), func(tx *store.Tx) ([]*postings.Batch, error) {
		return debtsUpTo(tx, tx.Now-abandonedAfter.Microseconds(), read), nil
	})
	return errors.Join(err, k.rewrite(ctx, project, func(tx *store.Tx) []segment {
		return segmentsWhere(tx, `gone > 0 AND (2 * gone >= trace_count OR gone_since < ?)`,
			tx.Now-dropGoneAfter.Microseconds())
	}))
}

// Erase takes the terms of removed traces out of the segments that have a key in some range.
func (k Keeper) Erase(ctx context.Context, project, firstKey, lastKey int64) error {
	return k.rewrite(ctx, project, func(tx *store.Tx) []segment {
		return segmentsWhere(tx, `gone > 0 AND first_key <= ? AND last_key >= ?`, lastKey, firstKey)
	})
}

// rewrite replaces segments one at a time.
func (k Keeper) rewrite(ctx context.Context, project int64, find func(*store.Tx) []segment) error {
	return k.replace(ctx, project, func(tx *store.Tx) []segment {
		due := find(tx)
		return due[:min(len(due), 1)]
	})
}

var errOvertaken = errors.New("a segment changed while it was being merged")

// replace makes one segment of those that are chosen, again and again until none are.
func (k Keeper) replace(ctx context.Context, project int64, choose func(*store.Tx) []segment) error {
	for {
		var wholes []postings.Segment
		var kept []int64
		chosen, err := store.Read(ctx, k.Store, store.Server(project), func(tx *store.Tx) ([]segment, error) {
			chosen := choose(tx)
			wholes, kept = readToMerge(tx, chosen)
			return chosen, nil
		})
		if err != nil || len(chosen) == 0 {
			return err
		}
		merged, err := postings.Merge(wholes, kept)
		if err != nil {
			return err
		}
		err = k.write(ctx, project, func(tx *store.Tx) error { return swap(tx, chosen, merged) })
		if errors.Is(err, errOvertaken) {
			return nil // the next round will see to it
		}
		if err != nil {
			return err
		}
		k.Store.NoteDeletion()
	}
}

// readToMerge reads segments, and lists those of their traces that are still stored.
func readToMerge(tx *store.Tx, chosen []segment) (wholes []postings.Segment, kept []int64) {
	var keys []int64
	for _, each := range chosen {
		if each.gone < each.traceCount {
			whole := each.read(tx)
			wholes = append(wholes, whole)
			keys = append(keys, whole.Traces...)
		}
	}
	return wholes, stillStored(tx, keys)
}

func swap(tx *store.Tx, old []segment, merged postings.Segment) error {
	for _, each := range old {
		if !each.remove(tx) {
			return errOvertaken
		}
	}
	insertSegment(tx, merged)
	return nil
}
