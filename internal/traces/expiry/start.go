package expiry

import (
	"context"
	"fmt"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/store"
)

// AdoptRetention records how long judged traces are now kept. A mistyped retention would
// erase people's work within seconds, so one that does is refused unless that is confirmed.
func (s Service) AdoptRetention(ctx context.Context, confirmed bool) error {
	reviewed := s.Store.Options.ReviewedRetention
	_, err := store.Write(ctx, s.Store, domain.Caller{}, store.NoLocks, func(tx *store.Tx) (struct{}, error) {
		var stored string
		tx.Get(`SELECT value FROM settings WHERE name = 'reviewed_retention'`, nil, &stored)
		before, _ := time.ParseDuration(stored) // with none stored, zero: for good
		isShorter := reviewed > 0 && (before == 0 || reviewed < before)
		if isShorter && !confirmed {
			if err := refuseIfWorkWouldGo(tx, tx.Now-reviewed.Microseconds()); err != nil {
				return struct{}{}, err
			}
		}
		tx.Exec(`INSERT INTO settings (name, value) VALUES ('reviewed_retention', ?)
			ON CONFLICT (name) DO UPDATE SET value = excluded.value`, reviewed.String())
		return struct{}{}, nil
	})
	return err
}

func refuseIfWorkWouldGo(tx *store.Tx, cutoff int64) error {
	beforeQueuedTurn := store.Exists(`holds later WHERE later.project = t.project AND later.session_id = t.session_id
		AND later.session_id <> '' AND later.reason = 'queued' AND later.start_ns >= t.start_ns`)
	var doomed, scores int
	tx.Get(`SELECT count(*), COALESCE(sum((
			SELECT count(*) FROM scores s WHERE s.project = t.project AND s.trace = t.trace
			AND (SELECT kind FROM authors WHERE id = s.author) = 'person')), 0)
		FROM holds h JOIN traces t ON t.project = h.project AND t.trace = h.trace
		WHERE h.reason = 'judged' AND t.retained_from <= ? AND NOT `+beforeQueuedTurn,
		db.Args(cutoff), &doomed, &scores)
	if doomed == 0 {
		return nil
	}
	return fmt.Errorf("this retention would at once delete %s that people have judged, with %s of theirs. "+
		"Nothing was deleted. To keep judged traces, add --reviewed-retention 0; to let them go, add --expire-reviewed",
		words.Count(doomed, "trace"), words.Count(scores, "score"))
}
