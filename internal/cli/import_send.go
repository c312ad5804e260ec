package cli

import (
	"context"
	"errors"
	"time"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/ingest/otlpfile"
)

// How long an import waits for a server that is busy or restarting.
const (
	firstRetry     = 250 * time.Millisecond
	longestRetry   = 10 * time.Second
	importPatience = 2 * time.Minute
)

// send posts pieces as one request. If the server won't have it, each half is tried, to find the line at fault.
func (i *importer) send(ctx context.Context, signal client.Signal, pieces []otlpfile.Piece) error {
	if len(pieces) == 0 {
		return nil
	}
	var request []byte // protobuf requests concatenate
	records := 0
	for _, piece := range pieces {
		request = append(request, piece.Request...)
		records += piece.Records
	}
	refused, err := i.sendPatiently(ctx, signal, request)
	unacceptable := domain.HasCode(err, domain.InvalidRequest) || domain.HasCode(err, domain.TooLarge)
	switch {
	case unacceptable && len(pieces) == 1:
		i.fault(pieces[0].Place, err)
	case unacceptable:
		if err := i.send(ctx, signal, pieces[:len(pieces)/2]); err != nil {
			return err
		}
		return i.send(ctx, signal, pieces[len(pieces)/2:])
	case err != nil:
		return err
	case signal == client.Logs: // any application's log has other records too
		i.counts.add(imported{LogEvents: records - refused.Count, Skipped: refused.Count})
	default:
		i.counts.add(imported{Spans: records - refused.Count, RefusedSpans: refused.Count})
		if refused.Count > 0 {
			i.bar.clear()
			i.warn("%s: %s", i.path, refused.Reason)
		}
	}
	return nil
}

func (i *importer) sendPatiently(ctx context.Context, signal client.Signal, request []byte) (client.Refused, error) {
	deadline := time.Now().Add(importPatience)
	for wait := firstRetry; ; wait = min(2*wait, longestRetry) {
		refused, err := i.api.SendOTLP(ctx, signal, request)
		// A server that has never answered is more likely at another address than restarting.
		i.reached = i.reached || !isUnreachable(err)
		if !i.reached || !isTemporary(err) || time.Now().After(deadline) || ctx.Err() != nil {
			return refused, err
		}
		if wait == firstRetry {
			i.bar.clear()
			i.warn("%v. Trying again.", err)
		}
		var asked time.Duration
		if busy, ok := errors.AsType[*client.BusyError](err); ok {
			asked = min(busy.RetryAfter, importPatience)
		}
		if err := pause(ctx, max(wait, asked)); err != nil {
			return refused, err
		}
	}
}
