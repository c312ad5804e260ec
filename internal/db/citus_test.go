//go:build citus

package db_test

import (
	"testing"

	"divergent/internal/db"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/apitest"
)

// It doesn't run in parallel, since it changes the list of formats.
func TestALaterMigrationWorksOnAShardedDatabase(t *testing.T) {
	w := apitest.NewWorld(t, PostgreSQL)
	w.Chats(1, 20)
	defer db.WithTrialFormat(`
		ALTER TABLE traces ADD COLUMN trial BIGINT NOT NULL DEFAULT 0;
		ALTER TABLE span_blocks ADD COLUMN trial BIGINT NOT NULL DEFAULT 1;
		UPDATE span_blocks SET trial = trial + 1;
		CREATE INDEX span_blocks_by_trial ON span_blocks (project, trial);
		ALTER TABLE span_blocks RENAME COLUMN trial TO tried;
		ALTER TABLE pieces SET (fillfactor = 90);
		CREATE TABLE trials (project BIGINT NOT NULL, tried BIGINT NOT NULL);
		INSERT INTO trials SELECT project, tried FROM span_blocks;
		DROP INDEX span_blocks_by_trial;
		ALTER TABLE span_blocks DROP COLUMN tried;`)()

	w.InDatabase(func(tx *db.Tx) {
		Equal(t, "the sum of what was migrated", tx.Int(`SELECT sum(tried)::bigint FROM trials`), 40)
	})
	w.Chats(21, 21)
	Equal(t, "spans", len(w.Trace(1).Spans)+len(w.Trace(21).Spans), 2)
}
