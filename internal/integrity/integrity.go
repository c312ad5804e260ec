// Package integrity looks for damage in a database: in SQLite's pages, and in the content of each trace.
package integrity

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain/words"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/rollup"
)

const tracesAtOnce = 200

// damageFound is db.ErrDamaged, in words for someone who has just been shown the faults.
type damageFound struct{ faults int }

func (d damageFound) Error() string {
	return "the database is damaged, with " + words.Count(d.faults, "fault")
}

func (damageFound) Is(target error) bool { return errors.Is(target, db.ErrDamaged) }

// Check reads a whole database, which may be in use, and changes nothing.
// It reports each fault as it finds it, and fails with db.ErrDamaged if there was one.
func Check(ctx context.Context, location string, report func(fault string)) error {
	database, err := db.OpenAsItIs(ctx, location)
	if err != nil {
		return err
	}
	defer database.Close()
	c := &checker{report: report, last: traceKey{project: math.MinInt64}}
	if !database.Postgres() {
		faults, err := db.CheckPages(ctx, location)
		if err != nil {
			return err
		}
		for _, fault := range faults {
			c.found("SQLite: %s", fault)
		}
	}
	// In short transactions, so that a server beside it can go on emptying its log.
	for !c.finished && err == nil {
		err = database.Read(ctx, c.checkNextTraces)
	}
	if errors.Is(err, db.ErrDamaged) {
		c.found("the list of traces is damaged, so some weren't checked")
	} else if err != nil {
		return err
	}
	if c.faults > 0 {
		return damageFound{c.faults}
	}
	return nil
}

type checker struct {
	report   func(fault string)
	faults   int
	last     traceKey
	finished bool
}

type traceKey struct {
	project, trace int64
	id             []byte
}

func (c *checker) found(format string, args ...any) {
	c.faults++
	c.report(fmt.Sprintf(format, args...))
}

func (c *checker) checkNextTraces(tx *db.Tx) error {
	project := projectColumn(tx)
	scan := func(row db.Row) (key traceKey, err error) {
		err = row.Scan(&key.project, &key.trace, &key.id)
		return key, err
	}
	traces := db.All(tx, scan, `SELECT `+project+`, trace, trace_id FROM traces
		WHERE (`+project+`, trace) > (?, ?) ORDER BY 1, 2 LIMIT ?`, c.last.project, c.last.trace, tracesAtOnce)
	for _, trace := range traces {
		damaged := isDamaged(tx, project, trace)
		if damaged {
			tx.NoteMissing(string(trace.id))
		}
		if tx.Failed() {
			return nil
		}
		if damaged {
			c.found("trace %s is damaged", hex.EncodeToString(trace.id))
		}
		c.last = trace
	}
	c.finished = len(traces) < tracesAtOnce
	return nil
}

const formatOneProject = "org"

// projectColumn lets an old backup be checked without migrating it.
func projectColumn(tx *db.Tx) string {
	if tx.Int(`SELECT max(version) FROM schema_version`) == 1 {
		return formatOneProject
	}
	return "project"
}

// isDamaged reads all of a trace's spans and blocks. Each block carries a checksum.
func isDamaged(tx *db.Tx, project string, trace traceKey) (damaged bool) {
	blocks := block.Reader{Source: block.InDatabase{Tx: tx, Project: trace.project, Trace: trace.trace}}
	check := func(data []byte) {
		damaged = damaged || blocks.EachWhole(data, func(block.Record) {}) != nil
	}
	ofTrace := ` WHERE ` + project + ` = ? AND trace = ?`
	pageErr := tx.SurviveDamage(func() {
		tx.Int(`SELECT count(name) FROM spans`+ofTrace, trace.project, trace.trace)
		damaged = project != formatOneProject && hasDamagedOutline(tx, trace)
		for _, number := range db.Column[int64](tx, `SELECT block FROM span_blocks`+ofTrace, trace.project, trace.trace) {
			var data []byte
			tx.Get(
				`SELECT data FROM span_blocks`+ofTrace+` AND block = ?`,
				db.Args(trace.project, trace.trace, number),
				&data,
			)
			check(data)
		}
		logs := `SELECT data FROM span_logs WHERE ` + project + ` = ? AND trace_id = ?`
		for _, data := range db.Column[[]byte](tx, logs, trace.project, trace.id) {
			check(data)
		}
	})
	return damaged || pageErr != nil
}

func hasDamagedOutline(tx *db.Tx, trace traceKey) bool {
	const query = `SELECT outline FROM span_outlines WHERE project = ? AND trace = ?`
	return slices.ContainsFunc(db.Column[[]byte](tx, query, trace.project, trace.trace), func(encoded []byte) bool {
		_, err := rollup.DecodeOutline(encoded)
		return err != nil
	})
}
