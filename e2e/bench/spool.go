package main

import (
	"bytes"
	"encoding/binary"
	"io"
	"iter"
	"net/http"
	"os"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

// format is a way to send an export.
type format struct {
	encode func(ptrace.Traces) []byte
	send   func(to testkit.Site, key string, body []byte)
}

func toProtobuf(request ptrace.Traces) []byte {
	return must((&ptrace.ProtoMarshaler{}).MarshalTraces(request))
}

func overHTTP(headers ...string) func(testkit.Site, string, []byte) {
	return func(to testkit.Site, key string, body []byte) {
		call(to, http.MethodPost, "/v1/traces", key, body, headers...)
	}
}

var (
	asProtobuf = format{toProtobuf, overHTTP("Content-Type", "application/x-protobuf")}
	// With a line each, the spool is also a file that the Collector's file exporter could have written.
	asJSON = format{
		func(request ptrace.Traces) []byte {
			return append(must((&ptrace.JSONMarshaler{}).MarshalTraces(request)), '\n')
		},
		overHTTP("Content-Type", "application/json"),
	}
	asGzip = format{toGzip, overHTTP("Content-Type", "application/x-protobuf", "Content-Encoding", "gzip")}
	asGRPC = format{toFrame, overGRPC}
)

func toGzip(request ptrace.Traces) []byte { return testkit.Gzip(toProtobuf(request)) }

func toFrame(request ptrace.Traces) []byte {
	message := toProtobuf(request)
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

var plainHTTP2 = func() *http.Transport {
	transport := &http.Transport{Protocols: &http.Protocols{}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	return transport
}()

// overGRPC sends a frame that is already made, which a gRPC client would encode again on the clock.
func overGRPC(to testkit.Site, key string, frame []byte) {
	request := must(
		http.NewRequest(http.MethodPost, to.URL+"/opentelemetry.proto.collector.trace.v1.TraceService/Export",
			bytes.NewReader(frame)),
	)
	request.Header = http.Header{
		"Content-Type":  {"application/grpc"},
		"Te":            {"trailers"},
		"Authorization": {"Bearer " + key},
	}
	response, err := plainHTTP2.RoundTrip(request)
	check(err)
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	expect(response.Trailer.Get("Grpc-Status") == "0", "a gRPC export failed: %v %v", response.Header, response.Trailer)
}

// spool holds finished requests in a file, so that building them takes no CPU from the server being timed.
type spool struct {
	format
	file     *os.File
	requests []spooled
	spans    int
	bytes    byteSize
}

type spooled struct {
	offset, length int64
	spans          int
}

// spool writes requests of the size that SDKs send at most.
func (b *bench) spool(spans iter.Seq[workload.Span], format format) *spool {
	return b.spoolRequests(workload.Requests(spans, workload.SpansPerRequest), format)
}

func (b *bench) spoolRequests(requests iter.Seq[ptrace.Traces], format format) *spool {
	s := &spool{format: format, file: must(os.CreateTemp(b.dir, "*.otlp"))}
	b.atEnd(func() { _ = s.file.Close() })
	for request := range requests {
		check(b.ctx.Err())
		length := must(s.file.Write(format.encode(request)))
		s.requests = append(s.requests, spooled{int64(s.bytes), int64(length), request.SpanCount()})
		s.spans += request.SpanCount()
		s.bytes += byteSize(length)
	}
	check(s.file.Sync()) // or the kernel would write it out while a server is timed
	return s
}

func (s *spool) read(index int, buffer []byte) []byte {
	request := s.requests[index]
	buffer = slices.Grow(buffer[:0], int(request.length))[:request.length]
	must(s.file.ReadAt(buffer, request.offset))
	return buffer
}

// sendAll sends every request, and returns when the last is answered.
func (s *spool) sendAll(senders int, send func(body []byte)) {
	buffers := make([][]byte, senders)
	share(senders, len(s.requests), func(sender, index int) {
		buffers[sender] = s.read(index, buffers[sender])
		send(buffers[sender])
	})
}
