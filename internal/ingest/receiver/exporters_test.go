package receiver_test

import (
	"strings"
	"testing"

	. "divergent/internal/testkit/apitest"

	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploggrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/log"
	sdklog "go.opentelemetry.io/otel/sdk/log"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestTheOfficialExporters(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		key := map[string]string{"Authorization": "Bearer " + AddKey(t, w.Lead.Client, "App", "App").Secret}
		for protocol, exporters := range map[string]struct {
			spans sdktrace.SpanExporter
			logs  sdklog.Exporter
		}{
			"http": {
				Must(otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(w.URL+"/v1/traces"), otlptracehttp.WithHeaders(key),
					otlptracehttp.WithCompression(otlptracehttp.GzipCompression)))(t),
				Must(otlploghttp.New(ctx, otlploghttp.WithEndpointURL(w.URL+"/v1/logs"), otlploghttp.WithHeaders(key)))(t),
			},
			"grpc": {
				Must(otlptracegrpc.New(ctx, otlptracegrpc.WithEndpointURL(w.URL), otlptracegrpc.WithHeaders(key),
					otlptracegrpc.WithCompressor("gzip")))(t),
				Must(otlploggrpc.New(ctx, otlploggrpc.WithEndpointURL(w.URL), otlploggrpc.WithHeaders(key)))(t),
			},
		} {
			spans := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporters.spans))
			logs := sdklog.NewLoggerProvider(sdklog.WithProcessor(sdklog.NewBatchProcessor(exporters.logs)))
			inSpan, span := spans.Tracer("app").Start(ctx, "chat")
			span.SetAttributes(attribute.String("gen_ai.output.messages", Messages("assistant", "answered")),
				attribute.Int("gen_ai.usage.input_tokens", 7))
			var record log.Record
			record.SetEventName("gen_ai.user.message")
			record.SetBody(attribute.StringValue("asked over " + protocol))
			logs.Logger("app").Emit(inSpan, record)
			span.End()
			Check(t, logs.ForceFlush(ctx))
			Check(t, spans.ForceFlush(ctx))
			Check(t, logs.Shutdown(ctx))
			Check(t, spans.Shutdown(ctx))

			id := span.SpanContext().TraceID().String()
			Equal(t, "search", w.List(w.Lead, domain.Filter{Q: protocol + " answered"}), []string{id})
			Equal(t, "tokens", Must(w.Lead.WholeTrace(ctx, id))(t).Trace.InputTokens, 7)
		}
	})
}

func TestGRPCReplies(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		conn := Must(
			grpc.NewClient(strings.TrimPrefix(w.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())),
		)(t)
		defer conn.Close()
		export := func(key string, spans ...Span) (ptraceotlp.ExportResponse, error) {
			signed := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key)
			return ptraceotlp.NewGRPCClient(conn).Export(signed, ptraceotlp.NewExportRequestFromTraces(Traces(spans...)))
		}
		padded := func(size int) Span {
			return Span{Trace: 2, ID: 1, Attributes: Attributes{"pad": strings.Repeat(" ", size)}}
		}
		fails := func(want codes.Code, words, key string, span Span) {
			t.Helper()
			_, err := export(key, span)
			Equal(t, words, status.Code(err), want)
			Contains(t, status.Convert(err).Message(), words)
		}
		Must(export(w.Lead.Secret))(t)
		Equal(t, "rejected",
			Must(export(w.Lead.Secret, Chat(1, "a", "b"), Span{Trace: 1}))(t).PartialSuccess().RejectedSpans(), 1)
		Must(export(w.Lead.Secret, padded(5<<20)))(t) // past gRPC's usual limit
		Equal(t, "traces", w.List(w.Lead, domain.Filter{}), TraceIDs(2, 1))
		fails(codes.Unauthenticated, "this key is unknown", "div_unknown", padded(1<<20))
		fails(codes.PermissionDenied, "traces:ingest", w.Reviewer("Reviewer A").Secret, padded(0))
		if w.Engine == SQLite { // the store plays no part
			fails(codes.ResourceExhausted, "64 MiB", w.Lead.Secret, padded(64<<20))
		}
		Check(t, w.Store.Close())
		fails(codes.Unavailable, "try again", w.Lead.Secret, padded(0))
	})
}
