package db

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// sqliteConn is a connection with its prepared statements. It opens when first needed.
//
// Statements run without the caller's context, which is checked between them and
// between rows: watching one costs a goroutine for every statement.
type sqliteConn struct {
	pool    *sql.DB
	pragmas string
	release func()

	// Only for the writer.
	gate      *gate
	lowOnDisk bool
	pageLimit int64

	conn       *sql.Conn
	statements map[string]*sql.Stmt
	caller     context.Context
}

const maxStatements = 200

func (c *sqliteConn) isWriter() bool { return c.gate != nil }

func (c *sqliteConn) connect() error {
	if c.conn != nil {
		return nil
	}
	conn, err := c.pool.Conn(context.Background())
	if err != nil {
		return err
	}
	c.conn = conn
	c.statements = map[string]*sql.Stmt{}
	_, err = conn.ExecContext(context.Background(), c.pragmas)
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
	_, err := c.conn.ExecContext(context.Background(), fmt.Sprintf(`PRAGMA max_page_count = %d`, pages))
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
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

func (c *sqliteConn) begin(ctx context.Context, statement string) error {
	c.caller = ctx
	err := c.connect()
	if err == nil {
		_, err = c.exec(statement, nil)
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

func (c *sqliteConn) prepare(query string) (*sql.Stmt, error) {
	if err := c.caller.Err(); err != nil {
		return nil, err
	}
	if statement := c.statements[query]; statement != nil {
		return statement, nil
	}
	if len(c.statements) >= maxStatements {
		c.forgetStatements()
	}
	statement, err := c.conn.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

func (c *sqliteConn) enqueue(query string, args []any) error {
	_, err := c.exec(query, args)
	return err
}

func (c *sqliteConn) script(statements string) error { return c.enqueue(statements, nil) }

func (c *sqliteConn) exec(query string, args []any) (int64, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *sqliteConn) query(query string, args []any, each func(Row) error) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := c.caller.Err(); err != nil {
			return err
		}
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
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
