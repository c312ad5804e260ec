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
	if db.damage.isRecent() {
		return ErrDamaged
	}
	return nil
}

// damageRemembered lets a PostgreSQL database that was repaired count as healthy with no restart.
const damageRemembered = 10 * time.Minute

// damageLog remembers when a statement last met a damaged page.
type damageLog struct {
	last atomic.Pointer[time.Time]
}

func (d *damageLog) note(err error) {
	if errors.Is(err, ErrDamaged) {
		d.last.Store(new(time.Now()))
	}
}

func (d *damageLog) isRecent() bool {
	last := d.last.Load()
	return last != nil && time.Since(*last) < damageRemembered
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
	tx.db.damage.note(damage)
	tx.err = nil
	if tx.postgres {
		tx.Script(`ROLLBACK TO SAVEPOINT before_damage`)
	}
	return damage
}
