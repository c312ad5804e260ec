package db

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Ping reports whether the database can be read.
func (db *DB) Ping(ctx context.Context) error {
	return db.Read(ctx, func(tx *Tx) error {
		tx.Exists(`SELECT 1 FROM schema_version`)
		return nil
	})
}

// Health says what keeps the database from working in full, or is nil.
func (db *DB) Health(ctx context.Context) error {
	if err := db.Ping(ctx); err != nil {
		return err
	}
	if err := db.engine.checkWritable(ctx); err != nil {
		return explain(err)
	}
	if db.MetDamage() {
		return ErrDamaged
	}
	return nil
}

// failureRemembered lets a database that was repaired count as sound with no restart.
const failureRemembered = 10 * time.Minute

// lastSeen is when a kind of failure last happened.
type lastSeen struct {
	at atomic.Pointer[time.Time]
}

func (l *lastSeen) isRecent() bool {
	at := l.at.Load()
	return at != nil && time.Since(*at) < failureRemembered
}

func (db *DB) noteFailure(err error) {
	switch {
	case errors.Is(err, ErrDamaged):
		db.lastDamage.at.Store(new(time.Now()))
	case errors.Is(err, ErrDiskFull):
		db.lastFull.at.Store(new(time.Now()))
	}
}

// MetDamage reports whether a statement has lately met a damaged page.
func (db *DB) MetDamage() bool { return db.lastDamage.isRecent() }

// EndsOnDamage is true in SQLite's writer, which refuses to write on once it has met a damaged page.
func (tx *Tx) EndsOnDamage() bool {
	conn, isSQLite := tx.conn.(*sqliteConn)
	return isSQLite && conn.isWriter()
}

// SurviveDamage runs some reads. If they meet a damaged page it returns that
// error, and the transaction goes on. Any other error sticks, as usual.
func (tx *Tx) SurviveDamage(reads func()) error {
	if tx.err != nil {
		return nil
	}
	if tx.postgres { // where an error would otherwise end the transaction
		tx.Exec(`SAVEPOINT before_damage`)
		defer tx.Exec(`RELEASE SAVEPOINT before_damage`)
	}
	reads()
	damage := explain(tx.err)
	if !errors.Is(damage, ErrDamaged) {
		return nil
	}
	tx.db.noteFailure(damage)
	tx.err = nil
	if tx.postgres {
		tx.Script(`ROLLBACK TO SAVEPOINT before_damage`)
	}
	return damage
}
