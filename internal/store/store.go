// Package store is the transaction that every feature works in. It knows the
// caller and their project, and which locks are held. Scopes are
// the API's to check; what a blind queue hides is decided here.
package store

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/traces/search/postings"
)

// Options say how long data is kept. Zero is for good.
type Options struct {
	Retention         time.Duration
	ReviewedRetention time.Duration // of a trace that a person has judged
	FeedRetention     time.Duration
	Now               func() time.Time // time.Now if nil
	OnStatement       func(sql string) // see db.DB
}

// Store is the product's data in one database. Any number may share a PostgreSQL one.
type Store struct {
	// TraceColumns lists, for each name of a column that holds a trace's key, the tables that have it.
	TraceColumns map[string][]string
	// PartTables lists the tables that say what is judged of a trace.
	PartTables []string

	// RecentWords has the search terms that this process has yet to put in the index.
	RecentWords postings.Recent

	DB         *db.DB
	Options    Options
	unscrubbed atomic.Bool // whether deleted content may linger in the database's log
	damaged    sync.Map    // the ids of the traces that have been reported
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
	s := &Store{DB: database, Options: options}
	err = database.Read(ctx, func(tx *db.Tx) error {
		s.TraceColumns = map[string][]string{"trace": tx.TablesWith("trace"), "other_trace": tx.TablesWith("other_trace")}
		s.PartTables = tx.TablesWith("part")
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	database.OnStatement = options.OnStatement
	s.NoteDeletion() // the last process may have been killed just after a delete
	return s, nil
}

// Close waits for transactions to end, then closes the database.
func (s *Store) Close() error { return s.DB.Close() }

// Tx is a transaction on behalf of one caller.
type Tx struct {
	*db.Tx
	Store   *Store
	Caller  domain.Caller
	Project int64
	Now     int64 // Unix microseconds

	blindQueue      string // the blind queue as whose reviewer the caller has asked to see
	hasSessionItems *bool  // nil until queuesSessions has looked
}

// Server is the caller for what the server does by itself.
func Server(project int64) domain.Caller {
	return domain.Caller{Project: domain.Project{ID: project}, Scopes: domain.ToAdminister}
}

// Begin takes locks in a database transaction, and makes it the caller's.
func (s *Store) Begin(inner *db.Tx, caller domain.Caller, locks Locks) *Tx {
	if locks.traces {
		inner.Lock(tracesLock, caller.Project.ID)
	}
	if locks.reviews {
		inner.Lock(reviewsLock, caller.Project.ID)
	}
	return &Tx{Tx: inner, Store: s, Caller: caller, Project: caller.Project.ID, Now: s.Options.Now().UnixMicro()}
}

// As continues the transaction on behalf of another caller.
func (tx *Tx) As(caller domain.Caller) *Tx {
	other := *tx
	other.Caller, other.Project = caller, caller.Project.ID
	other.hasSessionItems = nil
	return &other
}

// Read runs work on one snapshot of the database.
func Read[T any](ctx context.Context, s *Store, caller domain.Caller, work func(*Tx) (T, error)) (result T, err error) {
	err = s.DB.Read(ctx, func(inner *db.Tx) (err error) {
		result, err = work(s.Begin(inner, caller, Locks{}))
		return err
	})
	return result, err
}

// Glance is Read for a few look-ups that need no common snapshot.
func Glance[T any](ctx context.Context, s *Store, caller domain.Caller, work func(*Tx) (T, error)) (T, error) {
	var result T
	err := s.DB.Glance(ctx, func(inner *db.Tx) (err error) {
		result, err = work(s.Begin(inner, caller, Locks{}))
		return err
	})
	return result, err
}

// Write runs work in a transaction, and returns only once that is on disk.
func Write[T any](
	ctx context.Context,
	s *Store,
	caller domain.Caller,
	locks Locks,
	work func(*Tx) (T, error),
) (result T, err error) {
	err = s.DB.Write(ctx, locks.priority, func(inner *db.Tx) (err error) {
		result, err = work(s.Begin(inner, caller, locks))
		return err
	})
	return result, err
}

// Repeat runs step in one short transaction after another, until it has no more to do.
func (s *Store) Repeat(
	ctx context.Context,
	caller domain.Caller,
	locks Locks,
	step func(*Tx) (more bool, err error),
) error {
	for {
		if more, err := Write(ctx, s, caller, locks, step); err != nil || !more {
			return err
		}
	}
}

// TimeOf reads a time as it is stored.
func TimeOf(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

// ToJSON writes a value for a JSON column.
func (tx *Tx) ToJSON(value any) string {
	encoded, err := json.Marshal(value)
	tx.Fail(err)
	return string(encoded)
}

// FromJSON reads a JSON column, where no text leaves value as it is.
func FromJSON(stored string, value any) error {
	if stored == "" {
		return nil
	}
	return json.Unmarshal([]byte(stored), value)
}

// Enter continues a transaction that has only now learned whose project it is in.
func (tx *Tx) Enter(caller domain.Caller) *Tx { return tx.Store.Begin(tx.Tx, caller, LockReviews) }

// Projects lists every project's id.
func (s *Store) Projects(ctx context.Context) ([]int64, error) {
	return Read(ctx, s, domain.Caller{}, func(tx *Tx) ([]int64, error) {
		return db.Column[int64](tx, `SELECT id FROM projects ORDER BY id`), nil
	})
}

// ClockSlack is how far, in microseconds, servers' clocks may differ. A stored time
// that is further ahead than this came from a clock that was wrong, and isn't followed.
const ClockSlack = int64(5 * time.Second / time.Microsecond)
