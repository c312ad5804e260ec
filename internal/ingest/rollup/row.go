// Package rollup sums spans up into their trace. Every step gives the same
// result in any order and any split, and costs the same however large the trace.
package rollup

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

// SpanID is a span's id as an integer. 0 is none.
type SpanID int64

// IDOf converts an id from the wire.
func IDOf(id otlp.SpanID) SpanID { return SpanID(binary.BigEndian.Uint64(id[:])) }

// ParseID reads an id that is known to be 16 hex characters.
func ParseID(text string) SpanID {
	var id otlp.SpanID
	_, _ = hex.Decode(id[:], []byte(text))
	return IDOf(id)
}

// String is the id in hex, or nothing for none.
func (id SpanID) String() string {
	if id == 0 {
		return ""
	}
	return hex.EncodeToString(binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(id)))
}

// Row is what is kept of a span outside its content.
type Row struct {
	ID, Parent  SpanID
	Start, End  int64
	Name, Model string
	Kind        domain.SpanKind
	Status      domain.SpanStatus
	Usage       Usage
}

// NewRow makes a span's row.
func NewRow(span *otlp.Span, facts genai.Facts) Row {
	return Row{
		ID: IDOf(span.ID), Parent: IDOf(span.ParentID), Start: span.Start, End: span.End,
		Name: domain.Label(span.Name), Model: domain.Label(facts.Model), Kind: facts.Kind, Status: facts.Status,
		Usage: Usage{facts.InputTokens, facts.OutputTokens},
	}
}

// Places in these lists are stored, so add only at the end.
var (
	kinds = []domain.SpanKind{
		domain.KindSpan,
		domain.KindGeneration,
		domain.KindTool,
		domain.KindAgent,
		domain.KindRetrieval,
	}
	statuses = [4]domain.SpanStatus{domain.StatusUnset, domain.StatusOK, domain.StatusError}
)

// Class packs the row's kind and status into one small number.
func (r *Row) Class() int64 {
	return int64(slices.Index(kinds, r.Kind)*len(statuses) + slices.Index(statuses[:], r.Status))
}

// SetClass undoes Class.
func (r *Row) SetClass(class int64) {
	r.Kind = KindOf(class)
	r.Status = statuses[int(class)%len(statuses)]
}

// KindOf is the kind that is packed in a class.
func KindOf(class int64) domain.SpanKind { return kinds[int(class)/len(statuses)] }

// Present is the row as the API gives it, in a trace that started at traceStart.
func (r *Row) Present(traceStart int64) domain.SpanRow {
	known := func(tokens int64) *int64 {
		if tokens < 0 {
			return nil
		}
		return &tokens
	}
	return domain.SpanRow{
		ID: r.ID.String(), ParentID: domain.Optional(r.Parent.String()), Name: r.Name, Kind: r.Kind, Status: r.Status,
		Model: domain.Optional(r.Model), InputTokens: known(r.Usage.Input), OutputTokens: known(r.Usage.Output),
		OffsetUS: max(r.Start-traceStart, 0) / 1000, DurationUS: (r.End - r.Start) / 1000,
	}
}
