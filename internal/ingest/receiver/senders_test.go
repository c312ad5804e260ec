package receiver_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/metadata"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// compressor is a compression as gRPC takes one.
type compressor struct {
	name   string
	writer func(io.Writer) io.WriteCloser
}

func (c compressor) Name() string                                 { return c.name }
func (c compressor) Compress(w io.Writer) (io.WriteCloser, error) { return c.writer(w), nil }
func (c compressor) Decompress(r io.Reader) (io.Reader, error)    { return r, nil } // replies are plain

func (c compressor) pack(data []byte) []byte {
	var packed bytes.Buffer
	writer := c.writer(&packed)
	_, _ = writer.Write(data) // a buffer takes every write
	_ = writer.Close()
	return packed.Bytes()
}

var (
	snappyFrames = compressor{"snappy", func(w io.Writer) io.WriteCloser { return snappy.NewBufferedWriter(w) }}
	withZlib     = compressor{"deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }}
	bareDeflate  = compressor{"deflate", flate.NewStatelessWriter}
)

func init() {
	encoding.RegisterCompressor(snappyFrames)
	encoding.RegisterCompressor(withZlib)
}

func dial(t *testing.T, w *World) *grpc.ClientConn {
	address := strings.TrimPrefix(w.URL, "http://")
	conn := Must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))(t)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestEveryCompression(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	sent := uint64(0)
	next := func() Span {
		sent++
		return Chat(sent, strings.Repeat("question ", 20_000), "answer")
	}
	for _, each := range []struct {
		encoding string
		pack     func([]byte) []byte
	}{
		{"snappy", func(data []byte) []byte { return snappy.Encode(nil, data) }},
		{"snappy", snappyFrames.pack},
		{"x-snappy-framed", snappyFrames.pack},
		{"deflate", withZlib.pack},
		{"zlib", withZlib.pack},
		{"deflate", bareDeflate.pack},
	} {
		packed := each.pack(Request(next()))
		cutShort := w.Post(Protobuf, packed[:len(packed)/2], "Content-Encoding", each.encoding)
		rejected(t, cutShort, Protobuf, 400, codes.InvalidArgument)
		Accepted(t, w.Post(Protobuf, packed, "Content-Encoding", each.encoding), Protobuf, 0)
	}
	signed := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+w.Lead.Secret)
	for _, name := range []string{"snappy", "deflate"} {
		request := ptraceotlp.NewExportRequestFromTraces(Traces(next()))
		Must(ptraceotlp.NewGRPCClient(dial(t, w)).Export(signed, request, grpc.UseCompressor(name)))(t)
	}
	Equal(t, "traces", len(w.List(w.Lead, domain.Filter{})), int(sent))

	const tooLarge = 64<<20 + 1
	for _, packed := range [][]byte{binary.AppendUvarint(nil, tooLarge), snappyFrames.pack(make([]byte, tooLarge))} {
		rejected(t, w.Post(Protobuf, packed, "Content-Encoding", "snappy"), Protobuf, 413, codes.ResourceExhausted)
	}
}

func TestMetricsAreDeclinedInOTLPsOwnWay(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	metrics := pmetric.NewMetrics()
	list := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics()
	gauge := list.AppendEmpty().SetEmptyGauge().DataPoints()
	gauge.AppendEmpty().SetIntValue(1)
	gauge.AppendEmpty().SetIntValue(2)
	list.AppendEmpty().SetEmptyHistogram().DataPoints().AppendEmpty().SetCount(1)
	request := pmetricotlp.NewExportRequestFromMetrics(metrics)
	post := func(key, contentType string, body []byte) Reply {
		return Must(w.Try(http.MethodPost, "/v1/metrics", key, body, "Content-Type", contentType))(t)
	}

	asProtobuf := pmetricotlp.NewExportResponse()
	Check(t, asProtobuf.UnmarshalProto(post(w.Lead.Secret, Protobuf, Must(request.MarshalProto())(t)).Body))
	asJSON := pmetricotlp.NewExportResponse()
	Check(t, asJSON.UnmarshalJSON(post(w.Lead.Secret, JSON, Must(request.MarshalJSON())(t)).Body))
	signed := metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+w.Lead.Secret)
	overGRPC := Must(pmetricotlp.NewGRPCClient(dial(t, w)).Export(signed, request))(t)
	for _, response := range []pmetricotlp.ExportResponse{asProtobuf, asJSON, overGRPC} {
		Equal(t, "rejected", response.PartialSuccess().RejectedDataPoints(), 3)
		Contains(t, response.PartialSuccess().ErrorMessage(), "OTEL_METRICS_EXPORTER=none")
	}
	Equal(t, "an empty request", string(post(w.Lead.Secret, JSON, []byte("{}")).Body), "{}")
	rejected(t, post(w.Lead.Secret, JSON, []byte("{")), JSON, 400, codes.InvalidArgument)
	rejected(t, post("", Protobuf, nil), Protobuf, 401, codes.Unauthenticated)
}

func TestAnotherToolsDownloadIsSentToImport(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	for body, isDownload := range map[string]bool{
		`{"data": [{"traceID": "1", "spans": []}]}`:    true,
		`{"trace": {"id": "1"}, "observations": []}`:   true,
		`[{"name": "chat", "context": {}}]`:            true,
		`{"resourceSpans": [{"scopeSpans": "wrong"}]}`: false,
	} {
		reply := w.Post("application/json", []byte(body))
		Equal(t, body, reply.Status, http.StatusBadRequest)
		Equal(t, body, strings.Contains(string(reply.Body), "use div import"), isDownload)
	}
}
