package receiver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/evaluations"
	"divergent/internal/ingest/otlp"
)

// signal is what differs between traces, logs and metrics.
type signal struct {
	fromJSON      func([]byte) ([]byte, error)
	store         func(ctx context.Context, caller domain.Caller, request []byte, result *outcome) error
	rejectedField string // in a JSON reply
	records       string
}

// outcome is what the sender of an export that succeeded should still know.
type outcome struct {
	refused    ingest.Refusals
	warning    string
	knownSpans int
}

func newOutcome() *outcome { return &outcome{refused: ingest.Refusals{}} }

// message is empty if all went well.
func (o *outcome) message(signal signal) string {
	if o.refused.Total() == 0 {
		return o.warning
	}
	return strings.TrimSuffix(fmt.Sprintf("some %s were refused: %s; %s", signal.records, o.refused, o.warning), "; ")
}

func (r *Receiver) storeTraces(ctx context.Context, caller domain.Caller, request []byte, result *outcome) error {
	project := caller.Project.ID
	refused := result.refused
	traces, err := ingest.ReadTraces(request, refused)
	if err != nil {
		return unreadable(err)
	}
	spans := refused.Total()
	for batch := range ingest.Batches(traces) {
		written, err := r.writer.AddSpans(ctx, project, batch, refused)
		if err != nil {
			return err
		}
		result.knownSpans += written.KnownSpans
		ids := make([][]byte, len(batch))
		for i := range batch {
			ids[i] = batch[i].ID[:]
			spans += len(batch[i].Records)
		}
		if !written.ScoresAreWaiting {
			continue
		}
		if err := r.evaluations.Settle(ctx, project, ids); err != nil {
			return err
		}
	}
	r.count(spans-refused.Total(), refused.Total())
	return r.score(ctx, caller, evaluations.InSpans(request), result)
}

func (r *Receiver) storeLogs(ctx context.Context, caller domain.Caller, request []byte, result *outcome) error {
	logs, err := ingest.ReadLogs(request, result.refused)
	if err != nil {
		return unreadable(err)
	}
	if err := r.writer.AddLogs(ctx, caller.Project.ID, logs, result.refused); err != nil {
		return err
	}
	return r.score(ctx, caller, evaluations.InLogs(request), result)
}

// score only warns of an evaluation that can't be a score, since it is still stored as an event of its span.
func (r *Receiver) score(
	ctx context.Context,
	caller domain.Caller,
	sent []evaluations.Evaluation,
	result *outcome,
) error {
	refusals, err := r.evaluations.Add(ctx, caller, sent)
	for i, refusal := range refusals {
		if refusal != nil {
			result.warning = fmt.Sprintf("the evaluation %q is not a score: %v", domain.Clip(sent[i].Name, 64), refusal)
		}
	}
	return err
}

// declineMetrics refuses every data point in a way that exporters don't retry. Many send metrics unasked.
func declineMetrics(_ context.Context, _ domain.Caller, request []byte, result *outcome) error {
	points, err := otlp.CountDataPoints(request)
	if err != nil {
		return unreadable(err)
	}
	result.refused["were metrics, which Divergent doesn't keep; set OTEL_METRICS_EXPORTER=none"] = points
	return nil
}

// tracesFromJSON says where else to take JSON that isn't shaped like OTLP, as it is most likely another tool's.
func tracesFromJSON(body []byte) ([]byte, error) {
	request, err := otlp.TracesFromJSON(body)
	_, hasOtherFields := errors.AsType[*otlp.IgnoredError](err)
	mismatch, isMismatch := errors.AsType[*otlp.MismatchError](err)
	if hasOtherFields || isMismatch && mismatch.Pointer == "" {
		return nil, fmt.Errorf("%w; for a download from Jaeger, Tempo, Langfuse, LangSmith or Phoenix, use div import", err)
	}
	return request, err
}
