// Package store keeps the product's data and enforces the rules that need it.
// Exported methods own a transaction, and see only the caller's org. Scopes are
// the API's to check; what a blind queue hides is decided here.
package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// Options say how long data is kept. Zero is for good.
type Options struct {
	Retention     time.Duration
	FeedRetention time.Duration
	Now           func() time.Time // time.Now if nil
	OnStatement   func(sql string) // see db.DB
}

// Store is the product's data in one database. Any number may share a PostgreSQL one.
type Store struct {
	db         *db.DB
	options    Options
	pending    pendingSpans
	unscrubbed atomic.Bool // whether deleted content may linger in the database's log
}

// Open opens the database at a SQLite path or a PostgreSQL URL, making or migrating it as needed.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	database, err := db.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	database.OnStatement = options.OnStatement
	s := &Store{db: database, options: options}
	s.noteDeletion() // the last process may have been killed just after a delete
	return s, nil
}

// Close waits for transactions to end, then closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.db.Read(ctx, func(tx *db.Tx) error {
		tx.Exists(`SELECT 1 FROM schema_version`)
		return nil
	})
}

// tx is a transaction on behalf of one caller.
type tx struct {
	*db.Tx
	store  *Store
	caller domain.Caller
	org    int64
	now    int64 // Unix microseconds
}

// access says which of an org's two locks a write takes. Ingest and reviewing
// don't wait for each other; the locks are always taken in this order, so
// nothing deadlocks; and the second puts the feed in commit order.
type access struct {
	traces, reviews bool
	priority        db.Priority
}

var (
	toIngest     = access{traces: true, priority: db.Bulk}
	toReview     = access{reviews: true, priority: db.Interactive}
	toReshape    = access{traces: true, reviews: true, priority: db.Interactive}
	toReshapeAll = access{traces: true, reviews: true, priority: db.Bulk}
	toTidy       = access{priority: db.Bulk}
)

const (
	tracesLock = iota + 1
	reviewsLock
	instanceLock // for what belongs to no org
	purgeLock
)

// inOrg is the caller for what the server does by itself.
func inOrg(org int64) domain.Caller {
	return domain.Caller{Org: domain.Org{ID: org}, Scopes: domain.ToAdminister}
}

func (s *Store) begin(inner *db.Tx, caller domain.Caller, locks access) *tx {
	if locks.traces {
		inner.Lock(tracesLock, caller.Org.ID)
	}
	if locks.reviews {
		inner.Lock(reviewsLock, caller.Org.ID)
	}
	return &tx{Tx: inner, store: s, caller: caller, org: caller.Org.ID, now: s.options.Now().UnixMicro()}
}

// as continues the transaction on behalf of another caller.
func (tx *tx) as(caller domain.Caller) *tx {
	other := *tx
	other.caller, other.org = caller, caller.Org.ID
	return &other
}

func read[T any](ctx context.Context, s *Store, caller domain.Caller, work func(*tx) (T, error)) (result T, err error) {
	err = s.db.Read(ctx, func(inner *db.Tx) (err error) {
		result, err = work(s.begin(inner, caller, access{}))
		return err
	})
	return result, err
}

func write[T any](ctx context.Context, s *Store, caller domain.Caller, locks access, work func(*tx) (T, error)) (result T, err error) {
	err = s.db.Write(ctx, locks.priority, func(inner *db.Tx) (err error) {
		result, err = work(s.begin(inner, caller, locks))
		return err
	})
	return result, err
}

// repeat runs step in one short transaction after another, until it has no more to do.
func (s *Store) repeat(ctx context.Context, caller domain.Caller, locks access, step func(*tx) (more bool, err error)) error {
	for {
		if more, err := write(ctx, s, caller, locks, step); err != nil || !more {
			return err
		}
	}
}

func timeOf(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

func (tx *tx) toJSON(value any) string {
	encoded, err := json.Marshal(value)
	tx.Fail(err)
	return string(encoded)
}

// fromJSON reads a JSON column, where no text leaves value as it is.
func fromJSON(stored string, value any) error {
	if stored == "" {
		return nil
	}
	return json.Unmarshal([]byte(stored), value)
}
