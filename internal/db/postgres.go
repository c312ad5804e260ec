package db

import (
	"context"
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
