package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// After waiting this long for PostgreSQL, we ask on another connection whether it is still there.
	suspectAfter = 2 * time.Second
	probeTimeout = 4 * time.Second
	// The limit for a statement on a server that does answer.
	statementTimeout = time.Minute
)

// watched runs one exchange with PostgreSQL. A slow statement gets its time, but a
// server that has frozen, or been cut off, fails the exchange within seconds.
func (e *postgresEngine) watched(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancelTimeout := context.WithTimeout(ctx, statementTimeout)
	defer cancelTimeout()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watchdog := time.AfterFunc(suspectAfter, func() {
		if e.awaitSilence(ctx) {
			giveUp(ErrSilent)
		}
	})
	defer watchdog.Stop()

	err := exchange(ctx)
	if err != nil && errors.Is(context.Cause(ctx), ErrSilent) {
		return ErrSilent
	}
	if errors.Is(explain(err), ErrReadOnly) {
		// After a failover, only a new connection reaches the server that takes writes.
		e.pool.Reset()
	}
	return err
}

// awaitSilence probes the server until it is silent, or until ctx ends.
func (e *postgresEngine) awaitSilence(ctx context.Context) (silent bool) {
	for {
		answers := e.answers.Load()
		_, err, _ := e.probes.Do("", func() (any, error) { return nil, e.probe() })
		// Behind a busy PgBouncer the probe waits in line, but other statements are then being answered.
		if errors.Is(err, context.DeadlineExceeded) && e.answers.Load() == answers {
			return true
		}
		select {
		case <-time.After(suspectAfter):
		case <-ctx.Done():
			return false
		}
	}
}

// probe asks on a connection of its own, since the pool's may all be waiting. Even a refusal is an answer.
func (e *postgresEngine) probe() error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	conn, err := pgconn.ConnectConfig(ctx, &e.pool.Config().ConnConfig.Config)
	if err == nil {
		defer conn.Close(ctx)
		err = conn.Ping(ctx)
	}
	return errors.Join(err, ctx.Err())
}
