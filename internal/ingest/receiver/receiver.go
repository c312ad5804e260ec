// Package receiver takes OTLP exports over HTTP and gRPC. Its replies follow the
// OTLP specification and not the REST API's envelope.
package receiver

import (
	"context"
	"net/http"
	"strings"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/writer"
	"divergent/internal/store"
)

// Receiver stores what exporters send.
type Receiver struct {
	writer *writer.Service
	guard  api.Guard
	memory *memory
	count  func(stored, refused int)
}

// New makes a receiver, which reports to count how many spans each request stored and had refused.
func New(store *store.Store, guard api.Guard, count func(stored, refused int)) *Receiver {
	return &Receiver{writer: &writer.Service{Store: store}, guard: guard, memory: newMemory(), count: count}
}

// signal is what differs between traces and logs.
type signal struct {
	fromJSON      func([]byte) ([]byte, error)
	store         func(ctx context.Context, project int64, request []byte, refused ingest.Refusals) error
	rejectedField string // in a JSON reply
	records       string
}

// Routes returns a handler for each pattern that the receiver serves.
func (r *Receiver) Routes() map[string]http.Handler {
	traces := signal{otlp.TracesFromJSON, r.storeTraces, "rejectedSpans", "spans"}
	logs := signal{otlp.LogsFromJSON, r.storeLogs, "rejectedLogRecords", "log records"}
	return map[string]http.Handler{
		"/v1/traces":                 r.overHTTP(traces),
		"/api/public/otel/v1/traces": r.overHTTP(traces), // where Langfuse's SDKs send
		"/v1/logs":                   r.overHTTP(logs),
		"/opentelemetry.proto.collector.trace.v1.TraceService/Export": r.overGRPC(traces),
		"/opentelemetry.proto.collector.logs.v1.LogsService/Export":   r.overGRPC(logs),
	}
}

func (r *Receiver) admit(request *http.Request) (domain.Caller, error) {
	// OTEL_EXPORTER_OTLP_HEADERS is URL-encoded, and some senders, such as LiteLLM, don't decode it.
	key := api.Bearer(strings.Replace(request.Header.Get("Authorization"), "%20", " ", 1))
	if _, secret, ok := request.BasicAuth(); ok {
		key = secret // Langfuse's SDKs send their secret key as a password
	}
	return r.guard.Admit(request.Context(), key, request.Header.Get(domain.ProjectHeader), domain.ToSendSpans)
}

func (r *Receiver) storeTraces(ctx context.Context, project int64, request []byte, refused ingest.Refusals) error {
	traces, err := ingest.ReadTraces(request, refused)
	if err != nil {
		return unreadable(err)
	}
	spans := refused.Total()
	for batch := range ingest.Batches(traces) {
		if err := r.writer.AddSpans(ctx, project, ingest.PrepareAll(project, batch), refused); err != nil {
			return err
		}
		for _, trace := range batch {
			spans += len(trace.Records)
		}
	}
	r.count(spans-refused.Total(), refused.Total())
	return nil
}

func (r *Receiver) storeLogs(ctx context.Context, project int64, request []byte, refused ingest.Refusals) error {
	logs, err := ingest.ReadLogs(request, refused)
	if err != nil {
		return unreadable(err)
	}
	return r.writer.AddLogs(ctx, project, logs, refused)
}
