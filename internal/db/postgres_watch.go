package db

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// After waiting this long for PostgreSQL, we ask on another connection whether it is still there.
	suspectAfter = 2 * time.Second
	probeTimeout = 4 * time.Second
	// The limit for a statement on a server that does answer.
	statementTimeout = time.Minute
)

// postgresHost is the one of a URL's hosts that connections lead to. It is empty before the first connection.
type postgresHost struct{ network, address string }

func (e *postgresEngine) noteHost(_ context.Context, conn *pgx.Conn) error {
	remote := conn.PgConn().Conn().RemoteAddr()
	e.host.Store(&postgresHost{remote.Network(), remote.String()})
	return nil
}

// watched runs one exchange with PostgreSQL. A slow statement gets its time, but a
// server that has frozen, or been cut off, fails the exchange within seconds.
func (e *postgresEngine) watched(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, e.statementTimeout)
	defer cancel()
	return e.untilSilent(ctx, exchange)
}

// untilSilent is watched with no limit for a server that still answers.
func (e *postgresEngine) untilSilent(ctx context.Context, exchange func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	host := *e.host.Load()
	watchdog := time.AfterFunc(suspectAfter, func() {
		if e.awaitSilence(ctx, host) {
			giveUp(ErrSilent)
		}
	})
	defer watchdog.Stop()

	err := exchange(ctx)
	if err != nil && errors.Is(context.Cause(ctx), ErrSilent) {
		err = ErrSilent
	}
	if errors.Is(err, ErrSilent) || errors.Is(explain(err), ErrReadOnly) {
		// After a failover, only a new connection reaches the server that takes writes.
		e.pool.Reset()
	}
	return err
}

// awaitSilence probes a host until it is silent, or until ctx ends.
func (e *postgresEngine) awaitSilence(ctx context.Context, host postgresHost) (silent bool) {
	for {
		answers := e.answers.Load()
		_, err, _ := e.probes.Do(host.address, func() (any, error) { return nil, e.probe(host) })
		// Behind a busy PgBouncer the probe waits in line, but other statements are then being answered.
		// After a failover they are too, but by another host.
		isOnlyBusy := e.answers.Load() != answers && *e.host.Load() == host
		if errors.Is(err, context.DeadlineExceeded) && !isOnlyBusy {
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
func (e *postgresEngine) probe(host postgresHost) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	config := &e.pool.Config().ConnConfig.Config
	if host.address != "" {
		// Or a promoted standby would answer for the primary that it replaced.
		dial := config.DialFunc
		config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return dial(ctx, host.network, host.address)
		}
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err == nil {
		defer conn.Close(ctx)
		err = conn.Ping(ctx)
	}
	return errors.Join(err, ctx.Err())
}
