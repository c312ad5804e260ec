package db

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// postgresConn is a transaction. Statements whose results nobody waits for, BEGIN
// among them, travel with the next one that is waited for, or with the COMMIT.
type postgresConn struct {
	engine  *postgresEngine
	conn    *pgxpool.Conn
	caller  context.Context
	pending pgx.Batch

	hasBegun    bool // false in a Glance
	hasAsked    bool // whether a pending statement is a query
	afterCommit []func()
}

const maxPending = 1000

func (c *postgresConn) enqueue(query string, args []any) error {
	c.pending.Queue(numberParameters(query), args...)
	if c.pending.Len() < maxPending {
		return nil
	}
	return c.send()
}

func (c *postgresConn) send() error {
	return c.afterPending(func(context.Context) error { return nil })
}

// afterPending sends the pending statements, and then does what can't travel with them.
func (c *postgresConn) afterPending(next func(context.Context) error) error {
	return c.engine.watched(c.caller, func(ctx context.Context) error {
		if err := c.sendPending(ctx); err != nil {
			return err
		}
		return next(ctx)
	})
}

func (c *postgresConn) sendPending(ctx context.Context) error {
	batch := c.pending
	c.pending, c.hasAsked = pgx.Batch{}, false
	if batch.Len() == 0 {
		return nil
	}
	if err := c.conn.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	c.engine.answers.Add(1)
	return nil
}

func (c *postgresConn) exec(query string, args []any) (affected int64, err error) {
	c.pending.Queue(numberParameters(query), args...).Exec(func(tag pgconn.CommandTag) error {
		affected = tag.RowsAffected()
		return nil
	})
	err = c.send()
	return affected, err
}

func (c *postgresConn) script(statements string) error {
	return c.afterPending(func(ctx context.Context) error { return c.conn.Conn().PgConn().Exec(ctx, statements).Close() })
}

func (c *postgresConn) query(query string, args []any, each func(Row) error) error {
	c.ask(query, args, each)
	return c.send()
}

func (c *postgresConn) ask(query string, args []any, each func(Row) error) {
	c.hasAsked = true
	c.pending.Queue(numberParameters(query), args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func (c *postgresConn) end(commit bool) (err error) {
	defer c.conn.Release() // which closes a connection that is still in a transaction
	c.caller = context.Background()
	if commit && c.hasBegun {
		c.pending.Queue("COMMIT")
		for _, ask := range c.afterCommit {
			ask()
		}
		// Cancelling a commit that waits for a standby would show its rows although the standby
		// lacks them. A retry would then find nothing to write, and be acknowledged.
		err = c.engine.untilSilent(c.caller, c.sendPending)
		if err == nil {
			return nil
		}
	}
	c.pending = pgx.Batch{}
	if c.conn.Conn().PgConn().TxStatus() != 'I' {
		_ = c.script("ROLLBACK")
	}
	return err
}

// numberParameters turns each ? into $1, $2 and so on.
func numberParameters(query string) string {
	var out strings.Builder
	for number := 1; ; number++ {
		before, after, found := strings.Cut(query, "?")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString("$" + strconv.Itoa(number))
		query = after
	}
}
