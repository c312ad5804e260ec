package db

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/singleflight"
)

const (
	connectTimeout  = 5 * time.Second
	defaultMaxConns = 16
)

type postgresEngine struct {
	pool    *pgxpool.Pool
	probes  singleflight.Group
	answers atomic.Int64                 // counts the batches of statements that went well
	host    atomic.Pointer[postgresHost] // where the newest connection leads

	statementTimeout time.Duration
	columnTypes      sync.Map // by table
}

func openPostgres(ctx context.Context, location string) (engine, error) {
	config, err := postgresConfig(location)
	if err != nil {
		return nil, err
	}
	e := &postgresEngine{statementTimeout: statementTimeout}
	e.host.Store(&postgresHost{})
	config.AfterConnect = e.noteHost
	e.pool, err = pgxpool.NewWithConfig(ctx, config)
	return e, err
}

func postgresConfig(location string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(location)
	if err != nil {
		return nil, err
	}
	// Nothing may outlive a transaction, named statements included, or PgBouncer's transaction mode breaks.
	if !strings.Contains(location, "default_query_exec_mode") {
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if !strings.Contains(location, "pool_max_conns") {
		config.MaxConns = defaultMaxConns
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	return config, nil
}

// acquire waits for a connection until ctx ends. Its statements end with caller.
func (e *postgresEngine) acquire(ctx, caller context.Context) (*postgresConn, error) {
	tx := &postgresConn{engine: e, caller: caller}
	err := e.watched(ctx, func(ctx context.Context) (err error) {
		tx.conn, err = e.pool.Acquire(ctx)
		return err
	})
	return tx, err
}

func (e *postgresEngine) begin(ctx, caller context.Context, statements ...string) (connection, error) {
	tx, err := e.acquire(ctx, caller)
	tx.hasBegun = true
	for _, statement := range statements {
		tx.pending.Queue(statement)
	}
	// Compiling a query takes longer than any of ours takes to run.
	tx.pending.Queue("SET LOCAL jit = off")
	return tx, err
}

func (e *postgresEngine) beginRead(ctx context.Context) (connection, error) {
	return e.begin(ctx, ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
}

// Writers take a lock and then read what the last holder committed, which needs
// READ COMMITTED. The timeout frees that lock if a server vanishes holding it.
func (e *postgresEngine) beginWrite(ctx context.Context, _ Priority) (connection, error) {
	return e.begin(ctx, context.WithoutCancel(ctx), "BEGIN ISOLATION LEVEL READ COMMITTED",
		"SET LOCAL idle_in_transaction_session_timeout = '30s'")
}

func (e *postgresEngine) checkWritable(ctx context.Context) error {
	ask := func(ctx context.Context) error {
		var readOnly bool
		err := e.pool.QueryRow(ctx, `SELECT current_setting('transaction_read_only') = 'on'`).Scan(&readOnly)
		if readOnly {
			return ErrReadOnly
		}
		return err
	}
	err := e.watched(ctx, ask)
	if errors.Is(err, ErrReadOnly) {
		return e.watched(ctx, ask) // on a new connection, since the pool has now been reset
	}
	return err
}

func (e *postgresEngine) readers() int { return int(e.pool.Stat().MaxConns()) }

// PostgreSQL's own vacuum reclaims deleted rows.
func (*postgresEngine) scrub(context.Context) error { return nil }

func (e *postgresEngine) close() error {
	e.pool.Close()
	return nil
}

// ConnectAlone makes one connection, with none of the pool's time limits, for a long job outside any transaction.
func ConnectAlone(ctx context.Context, location string) (*pgx.Conn, error) {
	config, err := postgresConfig(strings.TrimSpace(location))
	if err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, config.ConnConfig)
}

// openForMigration makes connections with none of the pool's time limits, since an upgrade may be long.
func (e *postgresEngine) openForMigration() (*sql.DB, error) {
	config := e.pool.Config().ConnConfig
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // the tables change under a cached description
	return stdlib.OpenDB(*config), nil
}
