package importer

import (
	"context"
	"errors"
	"time"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// How long an import waits for a server that is busy or restarting.
const (
	firstRetry   = 250 * time.Millisecond
	longestRetry = 10 * time.Second
	patience     = 2 * time.Minute
)

// sender gives batches to the server, and keeps the result.
type sender struct {
	api     *client.Client
	options Options
	result  Result
	reached bool // whether the server has ever answered
	isAdmin bool // false until it has been needed
	names   scoreNames
	finder  recordFinder

	isRecords bool // whose labels were typed, where a download's are as a tool stored them
	spellings spellings
}

func newSender(api *client.Client, options Options) *sender {
	return &sender{api: api, options: options, spellings: newSpellings()}
}

func (s *sender) send(ctx context.Context, next *batch) error {
	s.result.Format = next.format
	s.isRecords = s.isRecords || len(next.layout.Fields) > 0
	s.result.Skipped += next.skipped
	for _, problem := range next.problems {
		s.report(problem)
	}
	if err := s.checkKey(ctx, next.scores); err != nil {
		return err
	}
	if err := s.makeCriteria(ctx, next.criteria); err != nil {
		return err
	}
	for _, signal := range []client.Signal{client.Traces, client.Logs} {
		pieces, err := s.withoutNeedless(ctx, next.pieces[signal])
		if err != nil {
			return err
		}
		if err := s.sendPieces(ctx, signal, pieces); err != nil {
			return err
		}
	}
	s.result.Sessions += next.sessions
	if s.result.Spans > 0 {
		s.result.Filter = domain.Filter{Attr: []string{domain.ImportKey + "=" + next.mark}}
	}
	if err := s.sendScores(ctx, next.scores); err != nil {
		return err
	}
	if err := s.sendLabels(ctx, next.labels); err != nil {
		return err
	}
	s.result.BytesRead = next.bytesRead
	if s.options.OnProgress != nil {
		s.options.OnProgress(s.result)
	}
	return nil
}

func (s *sender) finish(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return s.giveTitles(ctx)
}

// fault counts something that was left out, and says why.
func (s *sender) fault(at format.Place, err error) {
	s.report(format.Problem{Place: at, Message: err.Error()})
}

func (s *sender) report(problem format.Problem) {
	s.result.Faults++
	s.name(problem)
}

func (s *sender) name(problem format.Problem) {
	if len(s.result.Problems) == MostProblems {
		return
	}
	s.result.Problems = append(s.result.Problems, problem)
	if s.options.OnProblem != nil {
		s.options.OnProblem(problem)
	}
}

// sendPieces posts pieces as one request. If the server won't have it, each half is tried, to find the place at fault.
func (s *sender) sendPieces(ctx context.Context, signal client.Signal, pieces []piece) error {
	if len(pieces) == 0 {
		return nil
	}
	var all piece
	for _, piece := range pieces {
		all.request = append(all.request, piece.request...) // protobuf requests concatenate
		all.records += piece.records
		all.traces += piece.traces
	}
	var receipt client.Receipt
	err := s.write(ctx, func() (err error) {
		receipt, err = s.api.SendOTLP(ctx, signal, all.request)
		return err
	})
	switch {
	case isAboutContent(err) && len(pieces) == 1:
		s.fault(pieces[0].place, err)
	case isAboutContent(err):
		if err := s.sendPieces(ctx, signal, pieces[:len(pieces)/2]); err != nil {
			return err
		}
		return s.sendPieces(ctx, signal, pieces[len(pieces)/2:])
	case err != nil:
		return err
	case signal == client.Logs: // any application's log has other records too
		s.result.Add(Counts{LogEvents: all.records - receipt.Refused, Skipped: receipt.Refused})
	default:
		taken := all.records - receipt.Refused
		s.result.Add(Counts{
			Traces: min(all.traces, taken), Spans: taken, KnownSpans: receipt.Known, RefusedSpans: receipt.Refused,
		})
		if receipt.Refused > 0 {
			s.name(format.Problem{Message: receipt.Reason})
		}
	}
	return nil
}

// isAboutContent reports whether a call failed for what it held, so that others may still work.
func isAboutContent(err error) bool {
	failure, isRefusal := errors.AsType[*domain.Error](err)
	if !isRefusal || client.IsTemporary(err) {
		return false
	}
	return failure.Code != domain.Unauthorized && failure.Code != domain.Forbidden
}

// write makes a call that stores something, unless this is a dry run.
func (s *sender) write(ctx context.Context, call func() error) error {
	if s.options.DryRun {
		return nil
	}
	return s.patiently(ctx, call)
}

// patiently repeats a call while the server is busy or restarting.
func (s *sender) patiently(ctx context.Context, call func() error) error {
	deadline := time.Now().Add(patience)
	for wait := firstRetry; ; wait = min(2*wait, longestRetry) {
		err := call()
		// A server that has never answered is more likely at another address than restarting.
		s.reached = s.reached || !client.IsUnreachable(err)
		if !s.reached || !client.IsTemporary(err) || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		if wait == firstRetry && s.options.OnRetry != nil {
			s.options.OnRetry(err)
		}
		var asked time.Duration
		if busy, ok := errors.AsType[*client.BusyError](err); ok {
			asked = min(busy.RetryAfter, patience)
		}
		if err := client.Pause(ctx, max(wait, asked)); err != nil {
			return err
		}
	}
}
