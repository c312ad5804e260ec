package main

import (
	"bytes"
	"encoding/binary"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// endless is a spool that gives new traces on each lap, by changing their ids in place.
type endless struct {
	*spool
	idOffsets [][]int
}

func newEndless(from *spool) endless {
	e := endless{from, make([][]int, len(from.requests))}
	for index := range from.requests {
		body := from.read(index, nil)
		offset := 0
		for _, resource := range must((&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(body)).ResourceSpans().All() {
			for _, span := range resource.ScopeSpans().At(0).Spans().All() {
				id := span.TraceID()
				offset += bytes.Index(body[offset:], id[:])
				e.idOffsets[index] = append(e.idOffsets[index], offset)
				offset += len(id)
			}
		}
	}
	return e
}

func (e endless) request(number int, buffer []byte) (body []byte, spans int) {
	lap := number / len(e.requests)
	index := number % len(e.requests)
	body = e.read(index, buffer)
	for _, offset := range e.idOffsets[index] {
		binary.BigEndian.PutUint32(body[offset:], binary.BigEndian.Uint32(body[offset:])^uint32(lap)*0x9e3779b1)
	}
	return body, e.requests[index].spans
}
