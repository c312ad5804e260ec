// Package receiver takes OTLP exports over HTTP and gRPC. Its replies follow the
// OTLP specification and not the REST API's envelope.
package receiver

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/ingest/evaluations"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/writer"
	"divergent/internal/store"
)

// Receiver stores what exporters send.
type Receiver struct {
	writer      *writer.Service
	evaluations evaluations.Service
	guard       api.Guard
	memory      *memory
	count       func(stored, refused int)
}

// New makes a receiver, which reports to count how many spans each request stored and had refused.
func New(store *store.Store, guard api.Guard, count func(stored, refused int)) *Receiver {
	return &Receiver{
		writer:      &writer.Service{Store: store},
		evaluations: evaluations.Service{Store: store},
		guard:       guard,
		memory:      newMemory(),
		count:       count,
	}
}

// Routes returns a handler for each pattern that the receiver serves.
func (r *Receiver) Routes() map[string]http.Handler {
	traces := signal{tracesFromJSON, r.storeTraces, "rejectedSpans", "spans"}
	logs := signal{otlp.LogsFromJSON, r.storeLogs, "rejectedLogRecords", "log records"}
	metrics := signal{otlp.MetricsFromJSON, declineMetrics, "rejectedDataPoints", "data points"}
	return map[string]http.Handler{
		"/v1/traces":                 r.overHTTP(traces),
		"/api/public/otel/v1/traces": r.overHTTP(traces), // where Langfuse's SDKs send
		"/v1/logs":                   r.overHTTP(logs),
		"/v1/metrics":                r.overHTTP(metrics),

		"/opentelemetry.proto.collector.trace.v1.TraceService/Export":     r.overGRPC(traces),
		"/opentelemetry.proto.collector.logs.v1.LogsService/Export":       r.overGRPC(logs),
		"/opentelemetry.proto.collector.metrics.v1.MetricsService/Export": r.overGRPC(metrics),
	}
}

// Admit finds who is sending, by a key in any of the forms that senders give it.
func (r *Receiver) Admit(request *http.Request, needed domain.Permissions) (domain.Caller, error) {
	// OTEL_EXPORTER_OTLP_HEADERS is URL-encoded, and some senders, such as LiteLLM, don't decode it.
	key := api.Bearer(strings.Replace(request.Header.Get("Authorization"), "%20", " ", 1))
	if _, secret, ok := request.BasicAuth(); ok {
		key = secret // Langfuse's SDKs send their secret key as a password
	}
	return r.guard.Admit(request.Context(), key, request.Header.Get(domain.ProjectHeader), needed)
}

// ReadBody lends use the body of a call that isn't OTLP, within the memory that exports share.
func (r *Receiver) ReadBody(request *http.Request, use func(body []byte) error) error {
	err := r.withBody(request, use)
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed.asAPIError()
	}
	return err
}

// StoreLogs stores a log request that the server has made of something else.
func (r *Receiver) StoreLogs(ctx context.Context, project int64, request []byte) error {
	return r.storeLogs(ctx, store.Server(project), request, newOutcome())
}
