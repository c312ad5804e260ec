// Package admin is the work that `div admin` does on a whole database.
package admin

import (
	"context"
	"errors"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Copy copies everything from a SQLite database, which may be in use, to an empty
// PostgreSQL one. It reads one snapshot and writes one transaction: all or nothing.
func Copy(ctx context.Context, from, to string, progress db.Progress) error {
	if db.IsPostgres(from) || !db.IsPostgres(to) {
		return errors.New("copy goes from a SQLite file to a postgres:// URL")
	}
	if err := db.CheckSource(ctx, from); err != nil {
		return err
	}
	source, err := store.Open(ctx, from, store.Options{})
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := db.Open(ctx, to)
	if err != nil {
		return err
	}
	defer target.Close()
	return target.Write(ctx, db.Bulk, func(out *db.Tx) error {
		out.Lock(store.InstanceLock, 0)
		if out.Exists(`SELECT 1 FROM orgs`) {
			return errors.New(
				"the PostgreSQL database already holds Divergent's data; copy into an empty one, before any server starts on it",
			)
		}
		out.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0`)
		out.Exec(`DELETE FROM settings`)
		return source.DB.Read(ctx, func(in *db.Tx) error {
			copyAll(ctx, in, out, progress)
			return nil
		})
	})
}

func copyAll(ctx context.Context, in, out *db.Tx, progress db.Progress) {
	tables := in.Tables()
	done := int64(0)
	total := in.Int(`SELECT count(*) FROM traces`) // each is also indexed
	for _, table := range tables {
		total += in.Int(`SELECT count(*) FROM ` + table)
	}
	advance := func(rows int) {
		done += int64(rows)
		progress(done, total)
		in.Fail(ctx.Err())
	}
	for _, table := range tables {
		db.CopyTable(in, out, table, advance)
	}
	// The engines index filter values differently, so those are made again.
	for _, project := range db.Column[int64](in, `SELECT id FROM projects`) {
		for after := int64(0); ; {
			var terms []db.TraceTerms
			for _, trace := range db.All(in, traces.Scan, traces.SelectRows+`WHERE project = ? AND trace > ?
				ORDER BY trace LIMIT ?`, project, after, store.BatchRows) {
				terms = append(terms, db.TraceTerms{Trace: trace.Key, Terms: trace.Terms(project)})
				after = trace.Key
			}
			if len(terms) == 0 {
				break
			}
			out.AddTerms(project, terms)
			advance(len(terms))
		}
	}
	out.Exec(`ANALYZE`)
}
