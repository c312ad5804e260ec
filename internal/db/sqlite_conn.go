package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"
)

// sqliteConn is a connection with its prepared statements. It opens when first needed.
//
// It works on the driver itself: database/sql's locks and conversions would double the cost of a row.
// Statements run without the caller's context, which is checked between them and
// between rows: watching one costs a goroutine for every statement.
type sqliteConn struct {
	open    func() (driver.Conn, error)
	pragmas string
	release func()

	// Only for the writer.
	gate      *gate
	lowOnDisk bool
	pageLimit int64

	conn       driver.Conn
	statements map[string]statement
	bound      []driver.NamedValue // scratch space
	caller     context.Context
}

type statement interface {
	driver.StmtExecContext
	driver.StmtQueryContext
	io.Closer
}

const maxStatements = 200

func (c *sqliteConn) isWriter() bool { return c.gate != nil }

func (c *sqliteConn) connect() error {
	if c.conn != nil {
		return nil
	}
	conn, err := c.open()
	if err != nil {
		return err
	}
	c.conn = conn
	c.statements = map[string]statement{}
	err = c.pragma(c.pragmas)
	if err != nil {
		c.disconnect()
	}
	return err
}

// limitPages makes a write fail as on a full disk if it would grow the file past so many pages.
func (c *sqliteConn) limitPages(pages int64) error {
	if pages == c.pageLimit {
		return nil
	}
	c.pageLimit = pages
	return c.pragma(fmt.Sprintf(`PRAGMA max_page_count = %d`, pages))
}

// pragma runs statements that take effect as they are compiled, so they can't be kept.
func (c *sqliteConn) pragma(statements string) error {
	_, err := c.conn.(driver.ExecerContext).ExecContext(context.Background(), statements, nil)
	return err
}

func (c *sqliteConn) disconnect() {
	if c.conn != nil {
		c.forgetStatements()
		_ = c.conn.Close()
		c.conn = nil
	}
}

func (c *sqliteConn) forgetStatements() {
	for _, prepared := range c.statements {
		_ = prepared.Close()
	}
	clear(c.statements)
}

func (c *sqliteConn) begin(ctx context.Context, query string) error {
	c.caller = ctx
	err := c.connect()
	if err == nil {
		_, err = c.exec(query, nil)
	}
	if err != nil {
		c.release()
	}
	return err
}

func (c *sqliteConn) end(commit bool) (err error) {
	defer c.release()
	c.caller = context.Background()
	// A reader has nothing to commit, and SQLite refuses even that once a damaged page was met.
	if commit && c.isWriter() {
		_, err = c.exec("COMMIT", nil)
		if err == nil {
			return nil
		}
	}
	_, _ = c.exec("ROLLBACK", nil) // fails if SQLite has already rolled back, as on a full disk
	return err
}

// prepare gives a statement and its parameters, which hold until the next call.
func (c *sqliteConn) prepare(query string, args []any) (statement, []driver.NamedValue, error) {
	if err := c.caller.Err(); err != nil {
		return nil, nil, err
	}
	c.bound = c.bound[:0]
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, nil, err
		}
		c.bound = append(c.bound, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	if c.statements[query] == nil {
		if len(c.statements) >= maxStatements {
			c.forgetStatements()
		}
		prepared, err := c.conn.Prepare(query)
		if err != nil {
			return nil, nil, err
		}
		c.statements[query] = prepared.(statement)
	}
	return c.statements[query], c.bound, nil
}

func (c *sqliteConn) enqueue(query string, args []any) error {
	_, err := c.exec(query, args)
	return err
}

func (c *sqliteConn) script(statements string) error { return c.enqueue(statements, nil) }

func (c *sqliteConn) exec(query string, args []any) (int64, error) {
	prepared, bound, err := c.prepare(query, args)
	if err != nil {
		return 0, err
	}
	result, err := prepared.ExecContext(context.Background(), bound)
	clear(bound) // or it would keep content in memory
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *sqliteConn) query(query string, args []any, each func(Row) error) error {
	prepared, bound, err := c.prepare(query, args)
	if err != nil {
		return err
	}
	rows, err := prepared.QueryContext(context.Background(), bound)
	if err != nil {
		return err
	}
	defer rows.Close()
	row := make(sqliteRow, len(rows.Columns()))
	for err == nil {
		err = rows.Next(row)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.caller.Err()
		}
		if err == nil {
			err = each(&row)
		}
	}
	return err
}

func (c *sqliteConn) insert(table string, columns []string, values []any) error {
	target := table + " (" + strings.Join(columns, ",") + ")"
	row := ",(" + placeholders(len(columns)) + ")"
	for _, rows := range []int{64, 8, 1} {
		size := rows * len(columns)
		if len(values) < size {
			continue
		}
		// OR FAIL spares SQLite a journal for undoing the one statement; the whole transaction is undone instead.
		query := "INSERT OR FAIL INTO " + target + " VALUES " + strings.Repeat(row, rows)[1:]
		for ; len(values) >= size; values = values[size:] {
			if _, err := c.exec(query, values[:size]); err != nil {
				return err
			}
		}
	}
	return nil
}
