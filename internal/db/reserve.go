package db

import (
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"math"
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

// space is the state of the database's disk, in bytes.
type space struct {
	room     int64 // for the database to grow in, with the reserve counted in
	reserve  int64 // its due size
	uncopied int64 // of new pages that are so far only in the log
}

func (r *reserve) measure(databaseBytes int64) space {
	free, total, err := diskSpace(filepath.Dir(r.database))
	if err != nil || total == 0 {
		return space{room: math.MaxInt64} // a file system that doesn't say still refuses a write itself
	}
	uncopied := max(0, databaseBytes-fileSize(r.database))
	return space{
		room:     free + fileSize(r.path()) - uncopied,
		reserve:  min(maxReserveBytes, total/reserveFraction),
		uncopied: uncopied,
	}
}

// needsEmptyLog is true if the log may hold room that is missing, or more than a small reserve could copy.
func (s space) needsEmptyLog() bool {
	isSmall := 0 < s.reserve && s.reserve < maxReserveBytes
	return s.room < 3*s.reserve || (isSmall && s.uncopied > s.reserve/2)
}

// growth is how much one write may add. A new page takes room twice: in the log, and then in the file.
func (s space) growth() int64 { return max(0, s.room-s.reserve) / 2 }

// adjust removes or makes the file as room comes and goes, and reports whether room is low.
func (r *reserve) adjust(disk space) (low bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	room, size := disk.room, disk.reserve
	held := fileSize(r.path())

	// Leaving takes more room than entering, so that the file isn't made and removed in turns.
	switch {
	case !r.low && room < 2*size:
		r.low = true
		slog.Error("the disk is full: the database can't grow until space is freed or traces are deleted")
	case r.low && room >= 3*size:
		r.low = false
		slog.Info("the disk has room again")
	}
	var err error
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
// It reports whether the disk is, or lately was, in which case the transaction should delete little at a time.
func (tx *Tx) UseReserve() (diskIsFull bool) {
	conn, ok := tx.conn.(*sqliteConn)
	if !ok {
		return false
	}
	tx.Fail(conn.limitPages(noPageLimit))
	return conn.lowOnDisk || tx.db.lastFull.isRecent()
}
