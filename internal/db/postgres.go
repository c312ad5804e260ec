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

// begin waits for a connection until ctx ends. Its statements end with caller.
func (e postgresEngine) begin(ctx, caller context.Context, statements ...string) (connection, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	conn, err := e.pool.Acquire(ctx)
	tx := &postgresConn{conn: conn, caller: caller}
	// Compiling a query takes longer than any of ours takes to run.
	for _, statement := range append(statements, "SET LOCAL jit = off") {
		tx.pending.Queue(statement)
	}
	return tx, err
}

func (e postgresEngine) beginRead(ctx context.Context) (connection, error) {
	return e.begin(ctx, ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
}

// Writers take a lock and then read what the last holder committed, which needs
// READ COMMITTED. The timeout frees that lock if a server vanishes holding it.
func (e postgresEngine) beginWrite(ctx context.Context, _ Priority) (connection, error) {
	return e.begin(
		ctx,
		context.WithoutCancel(ctx),
		"BEGIN ISOLATION LEVEL READ COMMITTED",
		"SET LOCAL idle_in_transaction_session_timeout = '30s'",
	)
}

// PostgreSQL's own vacuum reclaims deleted rows.
func (postgresEngine) scrub(context.Context) error { return nil }

func (e postgresEngine) close() error {
	e.pool.Close()
	return nil
}
