package importer

import (
	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/client"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/otlp"
)

// pieceBytes is small enough to pass a proxy that allows a body of only 1 MiB.
const pieceBytes = 512 << 10

// piece is an export request, as protobuf, of records from one place.
type piece struct {
	place   format.Place
	request []byte
	records int
	traces  int // that no earlier piece had spans of

	standsInFor string // a trace's id, if its spans were made up
}

// cutter cuts requests into pieces, and marks the resource of each piece of spans.
type cutter struct {
	mark   string
	traces *format.Recent[otlp.TraceID]
}

func newCutter(mark string) cutter {
	const rememberedTraces = 50_000
	return cutter{mark: mark, traces: format.NewRecent[otlp.TraceID](rememberedTraces)}
}

func (c *cutter) cut(request []byte, signal client.Signal, take func(piece)) error {
	const header, children = 1, 2 // the fields at each level of a request
	var origin *otlp.Origin
	var records []byte
	var next piece
	finish := func() {
		if next.records == 0 {
			return
		}
		resource := origin.Resource
		if signal == client.Traces {
			resource = marked(resource, c.mark)
		}
		scopeGroup := append(appendField(nil, header, origin.Scope), records...)
		resourceGroup := appendField(appendField(nil, header, resource), children, scopeGroup)
		next.request = appendField(nil, 1, resourceGroup)
		take(next)
		next = piece{}
		records = records[:0]
	}
	defer finish()
	return otlp.Each(request, func(from *otlp.Origin, record []byte) {
		if from != origin || len(records)+len(record) > pieceBytes {
			finish()
		}
		origin = from
		records = appendField(records, children, record)
		next.records++
		if signal == client.Traces {
			next.traces += c.countTrace(record)
		}
	})
}

// countTrace is 1 for the first span of each trace.
func (c *cutter) countTrace(span []byte) int {
	id, _, valid, _ := otlp.SpanIDs(span)
	if valid && c.traces.Add(id) {
		return 1
	}
	return 0
}

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}
