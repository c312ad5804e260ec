package db

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout   = 5 * time.Second
	statementTimeout = time.Minute // so that a database that has gone silent becomes a 503
	defaultMaxConns  = 16
)

type postgresEngine struct {
	pool *pgxpool.Pool
}

func openPostgres(ctx context.Context, url string) (engine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	// Nothing may outlive a transaction, named statements included, or PgBouncer's transaction mode breaks.
	if !strings.Contains(url, "default_query_exec_mode") {
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultMaxConns
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	return postgresEngine{pool}, err
}

func (e postgresEngine) begin(ctx context.Context, statement string) (*postgresConn, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	tx, err := e.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: statement})
	return &postgresConn{tx: tx}, err
}

// Compiling a query takes longer than any of ours takes to run, so JIT is off.
func (e postgresEngine) beginRead(ctx context.Context) (connection, error) {
	conn, err := e.begin(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off")
	conn.caller = ctx
	return conn, err
}

// Writers take a lock and then read what the last holder committed, which needs
// READ COMMITTED. The timeout frees that lock if a server vanishes holding it.
func (e postgresEngine) beginWrite(ctx context.Context, _ Priority) (connection, error) {
	conn, err := e.begin(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off; SET LOCAL idle_in_transaction_session_timeout = '30s'")
	conn.caller = context.WithoutCancel(ctx)
	return conn, err
}

// PostgreSQL's own vacuum reclaims deleted rows.
func (postgresEngine) scrub(context.Context) error { return nil }

func (e postgresEngine) close() error {
	e.pool.Close()
	return nil
}

type postgresConn struct {
	tx     pgx.Tx
	caller context.Context
}

func (c *postgresConn) exec(query string, args []any) (int64, error) {
	ctx, cancel := context.WithTimeout(c.caller, statementTimeout)
	defer cancel()
	tag, err := c.tx.Exec(ctx, numberParameters(query), args...)
	return tag.RowsAffected(), err
}

func (c *postgresConn) query(query string, args []any, each func(Row) error) error {
	ctx, cancel := context.WithTimeout(c.caller, statementTimeout)
	defer cancel()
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
}

func (c *postgresConn) insert(table string, columns []string, values []any) error {
	ctx, cancel := context.WithTimeout(c.caller, statementTimeout)
	defer cancel()
	width := len(columns)
	rows := pgx.CopyFromSlice(len(values)/width, func(i int) ([]any, error) { return values[i*width : (i+1)*width], nil })
	_, err := c.tx.CopyFrom(ctx, pgx.Identifier{table}, columns, rows)
	return err
}

func (c *postgresConn) end(commit bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), statementTimeout)
	defer cancel()
	if commit {
		return c.tx.Commit(ctx)
	}
	return c.tx.Rollback(ctx)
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
