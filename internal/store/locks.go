package store

import (
	"hash/crc32"

	"divergent/internal/db"
)

// Locks says which of a project's two locks a write takes. Ingest and reviewing
// don't wait for each other; the locks are always taken in this order, so
// nothing deadlocks; and the second puts the feed in commit order.
type Locks struct {
	traces, reviews bool
	priority        db.Priority
}

// The locks that writes take. One that is in bulk lets a reviewer's write go first.
var (
	NoLocks                    = Locks{}
	LockReviewsInBulk          = Locks{reviews: true, priority: db.Bulk}
	LockTraces                 = Locks{traces: true, priority: db.Bulk}
	LockReviews                = Locks{reviews: true, priority: db.Interactive}
	LockTracesAndReviews       = Locks{traces: true, reviews: true, priority: db.Interactive}
	LockTracesAndReviewsInBulk = Locks{traces: true, reviews: true, priority: db.Bulk}
	NoLocksInBulk              = Locks{priority: db.Bulk}
)

// The kinds of lock.
const (
	tracesLock = iota + 1
	reviewsLock
	InstanceLock // for what belongs to no project
	WordIndexLock
	oneTraceLock
	arrivalsLock
	ShardingLock
)

// maxTraceLocks keeps within PostgreSQL's table of locks, which has a fixed size.
const maxTraceLocks = 192

// LockTraceIDs keeps other writers from some traces, stored or not, from the next statement on.
// Writers of other traces go on beside it. Whatever has the traces lock, such as a deletion or a rule, does not.
func (tx *Tx) LockTraceIDs(ids [][]byte) {
	if len(ids) > maxTraceLocks {
		tx.LockAhead(tracesLock, tx.Project)
		return
	}
	hashes := make([]int32, len(ids))
	for i, id := range ids {
		hashes[i] = int32(crc32.ChecksumIEEE(id)) ^ int32(tx.Project)
	}
	tx.ShareAhead(tracesLock, tx.Project)
	tx.LockEachAhead(oneTraceLock, hashes)
}

// LockArrivals makes those who add what is new to the whole project, a trace's key or a piece, take
// turns from the next statement on. So keys become visible in order. It is the last lock to be taken.
func (tx *Tx) LockArrivals() { tx.LockAhead(arrivalsLock, tx.Project) }
