//go:build citus

package db

import (
	"context"
	"database/sql"
	"slices"
)

// WithTrialFormat adds a format after the newest, until undo is called.
func WithTrialFormat(script string) (undo func()) {
	released := formats
	run := func(ctx context.Context, tx *sql.Tx) error { return runScript(ctx, tx, script, true) }
	formats = append(slices.Clone(formats), format{scripts: "none", steps: []func(context.Context, *sql.Tx) error{run}})
	return func() { formats = released }
}
