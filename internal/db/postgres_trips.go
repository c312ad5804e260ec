package db

// Ways to spend fewer round trips on PostgreSQL. On SQLite, which has none, each does the plain thing.

import (
	"context"
	"slices"
)

// Ask is Each for a query whose rows aren't needed yet, so that several queries share a trip.
// visit has been called by the time that Wait, or any other read, returns.
func (tx *Tx) Ask(query string, args []any, visit func(Row) error) {
	conn, isPostgres := tx.conn.(*postgresConn)
	if !isPostgres {
		tx.Each(query, args, visit)
	} else if tx.err == nil {
		query, args = tx.prepare(query, args)
		conn.ask(query, args, visit)
	}
}

// AskByKey is Ask for the rows that have some keys in a column, and meet the query's conditions.
//
// PostgreSQL is made to look each up. Given a list, it reads every row that meets the other
// conditions whenever it expects few of those, as it does of a trace however large.
func (tx *Tx) AskByKey(query string, args []any, column string, keys []int64, visit func(Row) error) {
	if !tx.postgres {
		tx.Ask(query+` AND `+column+` IN (?)`, slices.Concat(args, Args(In(keys))), visit)
		return
	}
	tx.Ask(`SELECT found.* FROM unnest(CAST(? AS BIGINT[])) wanted (id),
		LATERAL (`+query+` AND `+column+` = wanted.id OFFSET 0) found`, slices.Concat(Args(keys), args), visit)
}

// AskExists is Ask for Exists.
func (tx *Tx) AskExists(exists *bool, query string, args ...any) {
	tx.Ask(query+" LIMIT 1", args, func(Row) error {
		*exists = true
		return nil
	})
}

// Wait gets the answers to all that has been asked.
func (tx *Tx) Wait() {
	conn, isPostgres := tx.conn.(*postgresConn)
	if isPostgres && conn.hasAsked && tx.err == nil {
		tx.err = conn.send()
	}
}

// AskExistsAtCommit is AskExists for a write that must know of every transaction that commits before it does.
// The answer is there once Write has returned.
func (tx *Tx) AskExistsAtCommit(exists *bool, query string, args ...any) {
	ask := func() { tx.AskExists(exists, query, args...) }
	if conn, isPostgres := tx.conn.(*postgresConn); isPostgres {
		conn.afterCommit = append(conn.afterCommit, ask)
	} else {
		ask() // no other can commit meanwhile
	}
}

// Glance is Read for a few look-ups that need no common snapshot. That spares it the trip that ends a transaction.
func (db *DB) Glance(ctx context.Context, work func(*Tx) error) error {
	engine, isPostgres := db.engine.(*postgresEngine)
	if !isPostgres {
		return db.Read(ctx, work)
	}
	conn, err := engine.acquire(ctx, ctx)
	if err != nil {
		return explain(err)
	}
	return db.run(conn, work)
}

// BulkWriters is how many of a project's bulk writes are worth running at once.
func (db *DB) BulkWriters() int {
	const most = 3 // with more, fewer requests share each commit
	if !db.postgres {
		return 1
	}
	return min(max(db.engine.readers()/4, 1), most)
}
