package db

import (
	"fmt"
	"math/bits"
	"strings"
)

// Tx is a transaction. As with a bufio.Writer, its first error sticks: later
// statements do nothing and find no rows, and Read or Write returns that error.
type Tx struct {
	conn     connection
	postgres bool
	db       *DB
	err      error
	tried    *attempts // nil in a write
}

// Postgres reports which engine this is.
func (tx *Tx) Postgres() bool { return tx.postgres }

// Fail rolls the transaction back with err, unless err is nil or another came first.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Failed reports whether an error has stuck, so that finding no rows means nothing.
func (tx *Tx) Failed() bool { return tx.err != nil }

// Exec runs a statement, in order, though perhaps not until something is read or
// committed. That way a run of writes costs one trip to PostgreSQL.
func (tx *Tx) Exec(query string, args ...any) {
	if tx.err == nil {
		tx.err = tx.conn.enqueue(tx.prepare(query, args))
	}
}

// Affected runs a statement now, and returns how many rows it changed.
func (tx *Tx) Affected(query string, args ...any) (affected int64) {
	if tx.err == nil {
		query, args = tx.prepare(query, args)
		affected, tx.err = tx.conn.exec(query, args)
	}
	return affected
}

// Script runs statements that have no parameters, now. Those after it may name the tables that it makes.
func (tx *Tx) Script(statements string) {
	if tx.err == nil {
		tx.err = tx.conn.script(statements)
	}
}

// Each calls visit for every row. It must not run statements itself.
func (tx *Tx) Each(query string, args []any, visit func(Row) error) {
	if tx.err == nil {
		query, args = tx.prepare(query, args)
		tx.Fail(tx.conn.query(query, args, visit))
	}
}

// Get scans the query's only row into dest, and reports whether there was one.
func (tx *Tx) Get(query string, args []any, dest ...any) (found bool) {
	tx.Each(query, args, func(row Row) error {
		found = true
		return row.Scan(dest...)
	})
	return found && tx.err == nil
}

// Exists reports whether the query, which selects 1, has a row.
func (tx *Tx) Exists(query string, args ...any) bool {
	return tx.Get(query+" LIMIT 1", args, new(int64))
}

// Int returns the query's one integer, or 0 if it has no row.
func (tx *Tx) Int(query string, args ...any) (value int64) {
	tx.Get(query, args, &value)
	return value
}

// Insert adds rows in bulk. values holds them one after another.
func (tx *Tx) Insert(table string, columns []string, values []any) {
	if tx.err == nil && len(values) > 0 {
		tx.err = tx.conn.insert(table, columns, values)
	}
}

// applicationLocks spells "DIV", to keep our locks apart from other programs'.
const applicationLocks int32 = 0x44495600

// Lock makes transactions that name the same kind and id take turns, across
// servers. SQLite's writers already do.
func (tx *Tx) Lock(kind int32, id int64) {
	if tx.postgres {
		tx.Affected(`SELECT pg_advisory_xact_lock(?, ?)`, applicationLocks+kind, int32(id))
	}
}

// Args is shorthand for a list of parameters.
func Args(args ...any) []any { return args }

// Querier is a transaction, or a type that embeds one.
type Querier interface {
	Each(query string, args []any, visit func(Row) error)
}

// One returns the query's only row, as scan reads it, and whether there was one.
func One[T any](tx Querier, scan func(Row) (T, error), query string, args ...any) (row T, found bool) {
	rows := All(tx, scan, query, args...)
	if len(rows) == 0 {
		return row, false
	}
	return rows[0], true
}

// All returns every row, as scan reads it.
func All[T any](tx Querier, scan func(Row) (T, error), query string, args ...any) (all []T) {
	tx.Each(query, args, func(row Row) error {
		item, err := scan(row)
		if err == nil {
			all = append(all, item)
		}
		return err
	})
	return all
}

// Column returns the values of a query with one column.
func Column[T any](tx Querier, query string, args ...any) []T {
	var value T
	into := Args(&value) // made once, and not for each of what may be a million rows
	return All(tx, func(row Row) (T, error) {
		err := row.Scan(into...)
		return value, err
	}, query, args...)
}

// MaxList is the most values to give In.
const MaxList = 4096

type list struct {
	slice any
	size  int
	at    func(int) any
}

// In is the parameter for "IN (?)".
func In[T int64 | string | []byte](values []T) any {
	return list{values, len(values), func(i int) any { return values[i] }}
}

func (tx *Tx) prepare(query string, args []any) (string, []any) {
	query, args = tx.expandLists(query, args)
	if tx.db.OnStatement != nil {
		tx.db.OnStatement(query)
	}
	return query, args
}

func (tx *Tx) expandLists(query string, args []any) (string, []any) {
	const marker = "IN (?)"
	if !strings.Contains(query, marker) {
		return query, args
	}
	var out strings.Builder
	expanded := make([]any, 0, len(args))
	for _, arg := range args {
		values, isList := arg.(list)
		if !isList {
			expanded = append(expanded, arg)
			continue
		}
		before, after, found := strings.Cut(query, marker)
		if !found {
			panic(fmt.Sprintf("a list without %s in %s", marker, query))
		}
		out.WriteString(before)
		query = after
		if tx.postgres {
			out.WriteString("= ANY(?)")
			expanded = append(expanded, values.slice)
			continue
		}
		if values.size == 0 { // SQLite rewrites "IN ()", and then can't use the index that a statement names
			values = list{size: 1, at: func(int) any { return nil }}
		}
		// Padding to a power of two keeps the prepared statements few.
		padded := 1 << bits.Len(uint(values.size-1))
		out.WriteString("IN (" + placeholders(padded) + ")")
		for i := range padded {
			expanded = append(expanded, values.at(min(i, values.size-1)))
		}
	}
	return out.String() + query, expanded
}

func placeholders(count int) string { return strings.TrimSuffix(strings.Repeat("?,", count), ",") }

// UsingIndex follows a table's name to make SQLite, which keeps no statistics
// here, use that index. PostgreSQL's planner is left to choose.
func (tx *Tx) UsingIndex(name string) string {
	if tx.postgres {
		return ""
	}
	return "INDEXED BY " + name
}

// TablesWith lists the tables that have a column, as the database's own catalogue has them.
func (tx *Tx) TablesWith(column string) []string {
	if tx.postgres {
		return Column[string](tx, `SELECT table_name::text FROM information_schema.columns
		WHERE table_schema = current_schema() AND column_name = ? ORDER BY 1`, column)
	}
	return Column[string](tx, `SELECT t.name FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.schema = 'main' AND t.type = 'table' AND c.name = ? ORDER BY 1`, column)
}
