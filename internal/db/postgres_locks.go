package db

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
)

// LockAhead is Lock for a transaction that needs the lock only from its next statement on.
// It travels with that one, and so costs no trip.
func (tx *Tx) LockAhead(kind int32, id int64) {
	if tx.postgres {
		tx.Exec(`SELECT pg_advisory_xact_lock(?, ?)`, applicationLocks+kind, int32(id))
	}
}

// ShareAhead is LockAhead for a lock that any number may share, while nobody has it alone.
func (tx *Tx) ShareAhead(kind int32, id int64) {
	if tx.postgres {
		tx.Exec(`SELECT pg_advisory_xact_lock_shared(?, ?)`, applicationLocks+kind, int32(id))
	}
}

// LockEachAhead is LockAhead for many ids. It takes them in order, so that two callers can't deadlock.
func (tx *Tx) LockEachAhead(kind int32, ids []int32) {
	if tx.postgres {
		tx.Exec(`SELECT count(pg_advisory_xact_lock(?, id)) FROM unnest(CAST(? AS INTEGER[])) id`,
			applicationLocks+kind, slices.Sorted(slices.Values(ids)))
	}
}

// LockSession is Lock until a connection from ConnectAlone closes. Each schema has its own.
func LockSession(ctx context.Context, conn *pgx.Conn, kind int32) error {
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, hashtext(current_schema()))`, applicationLocks+kind)
	return err
}
