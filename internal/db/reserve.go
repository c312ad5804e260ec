package db

import (
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
)

const (
	maxReserveBytes = 16 << 20
	// On a tiny disk, the reserve is this fraction of it.
	reserveFraction = 16
)

// reserve is a file that holds some of the disk for later. SQLite needs room in
// its log even to delete, so without it a full disk could never be emptied.
//
// When room runs low the file is removed, and the database may no longer grow:
// writes fit in the pages that deletions have freed, or are refused.
type reserve struct {
	database string // the path of the database's file

	mu   sync.Mutex
	kept bool // whether this process makes the file
	low  bool
}

func (r *reserve) path() string { return r.database + "-reserve" }

// adjust removes or makes the file as room comes and goes, and reports whether room is low.
// databaseBytes includes the pages that are so far only in the log.
func (r *reserve) adjust(databaseBytes int64) (low bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	free, total, err := diskSpace(filepath.Dir(r.database))
	if err != nil || total == 0 {
		return false // a file system that doesn't say still refuses a write itself
	}
	size := min(maxReserveBytes, total/reserveFraction)
	held := fileSize(r.path())
	toBeCopiedFromLog := max(0, databaseBytes-fileSize(r.database))
	room := free + held - toBeCopiedFromLog

	// Leaving takes more room than entering, so that the file isn't made and removed in turns.
	switch {
	case !r.low && room < 2*size:
		r.low = true
		slog.Error("the disk is full: the database can't grow until space is freed or traces are deleted")
	case r.low && room >= 3*size:
		r.low = false
		slog.Info("the disk has room again")
	}
	switch {
	case r.low && held > 0:
		err = os.Remove(r.path())
	case !r.low && r.kept && held < size:
		err = fill(r.path(), size)
		r.kept = err == nil || held > 0 // a folder that takes no file isn't tried at every write
	}
	if err != nil {
		slog.Warn("the disk reserve can't be kept", "error", err)
	}
	return r.low
}

func (r *reserve) keep() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = true
}

// fill writes random bytes, since a file system may store zeros in no space.
func fill(path string, size int64) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, rand.Reader, size)
	return errors.Join(err, file.Close())
}

// fileSize is 0 for a file that isn't there.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// KeepReserve has a SQLite database hold back some of its disk, from the next write on. It is for a server.
func (db *DB) KeepReserve() {
	if engine, ok := db.engine.(*sqliteEngine); ok {
		engine.reserve.keep()
	}
}

// UseReserve lets a transaction that frees space take a little first, though the disk is full.
// It reports whether the disk is, in which case the transaction should delete little at a time.
func (tx *Tx) UseReserve() (diskIsFull bool) {
	conn, ok := tx.conn.(*sqliteConn)
	if !ok || !conn.lowOnDisk {
		return false
	}
	tx.Script(allowGrowth)
	return true
}
