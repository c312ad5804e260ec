package db

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
)

// postgresConn is a transaction, with the writes that it has yet to send.
type postgresConn struct {
	tx      pgx.Tx
	caller  context.Context
	pending pgx.Batch
}

const maxPending = 1000

func (c *postgresConn) enqueue(query string, args []any) error {
	if c.pending.Queue(numberParameters(query), args...); c.pending.Len() < maxPending {
		return nil
	}
	return c.afterPending(func(context.Context) error { return nil })
}

// afterPending sends the pending writes, and then does the next thing.
func (c *postgresConn) afterPending(next func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(c.caller, statementTimeout)
	defer cancel()
	if batch := c.pending; batch.Len() > 0 {
		c.pending = pgx.Batch{}
		if err := c.tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	return next(ctx)
}

func (c *postgresConn) exec(query string, args []any) (affected int64, err error) {
	err = c.afterPending(func(ctx context.Context) error {
		tag, err := c.tx.Exec(ctx, numberParameters(query), args...)
		affected = tag.RowsAffected()
		return err
	})
	return affected, err
}

func (c *postgresConn) query(query string, args []any, each func(Row) error) error {
	return c.afterPending(func(ctx context.Context) error {
		rows, err := c.tx.Query(ctx, numberParameters(query), args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func (c *postgresConn) insert(table string, columns []string, values []any) error {
	width := len(columns)
	rows := pgx.CopyFromSlice(len(values)/width, func(i int) ([]any, error) { return values[i*width : (i+1)*width], nil })
	return c.afterPending(func(ctx context.Context) error {
		_, err := c.tx.CopyFrom(ctx, pgx.Identifier{table}, columns, rows)
		return err
	})
}

func (c *postgresConn) end(commit bool) (err error) {
	c.caller = context.Background()
	if commit {
		if err = c.afterPending(c.tx.Commit); err == nil {
			return nil
		}
	}
	c.pending = pgx.Batch{}
	if rollbackErr := c.afterPending(c.tx.Rollback); !errors.Is(rollbackErr, pgx.ErrTxClosed) {
		err = errors.Join(err, rollbackErr)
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
