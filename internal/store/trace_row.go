package store

import (
	"encoding/hex"
	"strings"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
)

// traceRow is a row of traces.
type traceRow struct {
	arrival      int64
	id           []byte
	retainedFrom *int64
	sample       bool
	tokens       rollup.Usage
	rollup.Summary
}

// summaryColumns are those that change as spans arrive.
var summaryColumns = []string{
	"start_ns", "end_ns", "span_count", "error_count", "input_tokens", "output_tokens",
	"name", "session_id", "user_id", "environment", "input_preview", "output_preview", "rollup",
}

func (t *traceRow) summaryValues() []any {
	return []any{
		t.Start, t.End, int64(t.Spans), int64(t.Errors), t.tokens.Input, t.tokens.Output,
		t.Name.Value, t.Session.Value, t.User.Value, t.Environment.Value, t.Input.Value, t.Output.Value, t.AppendState(nil),
	}
}

var (
	selectTraces = `SELECT trace, trace_id, retained_from, sample, ` + strings.Join(summaryColumns, ", ") + ` FROM traces `
	updateTrace  = `UPDATE traces SET ` + strings.Join(summaryColumns, " = ?, ") + ` = ?, touched_at = ? WHERE org = ? AND trace = ?`
	traceColumns = append([]string{"trace", "org", "trace_id", "retained_from", "sample"}, summaryColumns...)
)

func scanTrace(row db.Row) (*traceRow, error) {
	var t traceRow
	var state []byte
	var spans, errors int64
	err := row.Scan(&t.arrival, &t.id, &t.retainedFrom, &t.sample, &t.Start, &t.End, &spans, &errors, &t.tokens.Input, &t.tokens.Output,
		&t.Name.Value, &t.Session.Value, &t.User.Value, &t.Environment.Value, &t.Input.Value, &t.Output.Value, &state)
	if err != nil {
		return nil, err
	}
	t.Spans, t.Errors = int(spans), int(errors)
	return &t, t.ReadState(state)
}

func (t *traceRow) hexID() string { return hex.EncodeToString(t.id) }

func (tx *tx) present(t *traceRow) domain.Trace {
	trace := domain.Trace{
		ID: t.hexID(), Name: t.Name.Value, StartedAt: time.Unix(0, t.Start).UTC(), DurationUS: (t.End - t.Start) / 1000,
		SpanCount: t.Spans, ErrorCount: t.Errors, InputTokens: t.tokens.Input, OutputTokens: t.tokens.Output,
		SessionID: domain.Optional(t.Session.Value), UserID: domain.Optional(t.User.Value), Environment: domain.Optional(t.Environment.Value),
		ReceivedAt: timeOf(t.arrival), InputPreview: domain.Optional(t.Input.Value), OutputPreview: domain.Optional(t.Output.Value),
		Sample: t.sample,
	}
	if retention := tx.store.options.Retention; retention > 0 && t.retainedFrom != nil {
		trace.ExpiresAt = new(timeOf(*t.retainedFrom).Add(retention))
	}
	return trace
}

// traceBytes reads a trace id as the traces table holds it.
func traceBytes(field, id string) ([]byte, error) {
	id, err := domain.ParseTraceID(field, id)
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(id)
}

func (tx *tx) trace(id string) (*traceRow, error) {
	raw, err := traceBytes("trace", id)
	if err != nil {
		return nil, err
	}
	rows := db.All(tx.Tx, scanTrace, selectTraces+`WHERE org = ? AND trace_id = ?`, tx.org, raw)
	if len(rows) == 0 {
		return nil, domain.Errorf(domain.NotFound, "there is no trace %x: the exporter may not have sent it yet, or it has expired or been deleted", raw)
	}
	return rows[0], nil
}

// target finds a trace, and checks that it has the span, if one is named.
func (tx *tx) target(traceID, spanID string) (*traceRow, error) {
	trace, err := tx.trace(traceID)
	if err == nil && spanID != "" && !tx.Exists(`SELECT 1 FROM spans `+tx.UsingIndex("spans_by_id")+` WHERE org = ? AND trace = ? AND span_id = ?`,
		tx.org, trace.arrival, int64(rollup.ParseID(spanID))) {
		return nil, errNoSpan(spanID)
	}
	return trace, err
}

func errNoSpan(id string) error {
	return domain.Errorf(domain.NotFound, "this trace has no span %s: the exporter may not have sent it yet", id)
}

// tracesAt loads traces by arrival, newest first.
func (tx *tx) tracesAt(arrivals []int64) []*traceRow {
	return db.All(tx.Tx, scanTrace, selectTraces+`WHERE org = ? AND trace IN (?) ORDER BY trace DESC`, tx.org, db.In(arrivals))
}

func (tx *tx) tracesByID(ids [][]byte) map[string]*traceRow {
	traces := map[string]*traceRow{}
	for _, trace := range db.All(tx.Tx, scanTrace, selectTraces+`WHERE org = ? AND trace_id IN (?)`, tx.org, db.In(ids)) {
		traces[string(trace.id)] = trace
	}
	return traces
}

func (tx *tx) tracesByArrival(arrivals []int64) map[int64]*traceRow {
	traces := map[int64]*traceRow{}
	for _, trace := range tx.tracesAt(arrivals) {
		traces[trace.arrival] = trace
	}
	return traces
}
