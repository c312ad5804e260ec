package traces

import (
	"encoding/hex"
	"strings"
	"time"

	"divergent/internal/store"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
)

// Row is a row of traces.
type Row struct {
	Key          int64
	ID           []byte
	RetainedFrom *int64
	Sample       bool
	Tokens       rollup.Usage
	rollup.Summary
}

// summaryColumns are those that change as spans arrive.
var summaryColumns = []string{
	"start_ns", "end_ns", "span_count", "error_count", "input_tokens", "output_tokens",
	"name", "session_id", "user_id", "environment", "input_preview", "output_preview", "rollup",
}

func (t *Row) SummaryValues() []any {
	return []any{
		t.Start, t.End, int64(t.Spans), int64(t.Errors), t.Tokens.Input, t.Tokens.Output,
		t.Name.Value, t.Session.Value, t.User.Value, t.Environment.Value, t.Input.Value, t.Output.Value, t.AppendState(nil),
	}
}

var (
	SelectRows = `SELECT trace, trace_id, retained_from, sample, ` + strings.Join(summaryColumns,
		", ") + ` FROM traces `
	UpdateSummary = `UPDATE traces SET ` + strings.Join(summaryColumns, " = ?, ") + ` = ?, touched_at = ?
		WHERE org = ? AND trace = ?`
	Columns = append([]string{"trace", "org", "trace_id", "retained_from", "sample"}, summaryColumns...)
)

func Scan(row db.Row) (*Row, error) {
	var t Row
	var state []byte
	var spans, errors int64
	err := row.Scan(&t.Key, &t.ID, &t.RetainedFrom, &t.Sample, &t.Start, &t.End, &spans, &errors, &t.Tokens.Input,
		&t.Tokens.Output,
		&t.Name.Value, &t.Session.Value, &t.User.Value, &t.Environment.Value, &t.Input.Value, &t.Output.Value, &state)
	if err != nil {
		return nil, err
	}
	t.Spans, t.Errors = int(spans), int(errors)
	return &t, t.ReadState(state)
}

func (t *Row) HexID() string { return hex.EncodeToString(t.ID) }

func present(tx *store.Tx, t *Row) domain.Trace {
	trace := domain.Trace{
		ID: t.HexID(), Name: t.Name.Value, StartedAt: time.Unix(0, t.Start).UTC(), DurationUS: (t.End - t.Start) / 1000,
		SpanCount: t.Spans, ErrorCount: t.Errors, InputTokens: t.Tokens.Input, OutputTokens: t.Tokens.Output,
		SessionID: domain.Optional(t.Session.Value), UserID: domain.Optional(t.User.Value),
		Environment: domain.Optional(t.Environment.Value),
		ReceivedAt:  store.TimeOf(t.Key), InputPreview: domain.Optional(t.InputPreview()),
		OutputPreview: domain.Optional(t.Output.Value),
		Sample:        t.Sample,
	}
	if retention := tx.Store.Options.Retention; retention > 0 && t.RetainedFrom != nil {
		trace.ExpiresAt = new(store.TimeOf(*t.RetainedFrom).Add(retention))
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

func Find(tx *store.Tx, id string) (*Row, error) {
	raw, err := traceBytes("trace", id)
	if err != nil {
		return nil, err
	}
	rows := db.All(tx, Scan, SelectRows+`WHERE org = ? AND trace_id = ?`, tx.Org, raw)
	if len(rows) == 0 {
		return nil, domain.Errorf(domain.NotFound,
			"there is no trace %x: the exporter may not have sent it yet, or it has expired or been deleted", raw)
	}
	return rows[0], nil
}

// FindTarget finds a trace, and checks that it has the span, if one is named.
func FindTarget(tx *store.Tx, traceID, spanID string) (*Row, error) {
	trace, err := Find(tx, traceID)
	if err == nil && spanID != "" && !tx.Exists(`SELECT 1
		FROM spans `+tx.UsingIndex("spans_by_id")+` WHERE org = ? AND trace = ? AND span_id = ?`,
		tx.Org, trace.Key, int64(rollup.ParseID(spanID))) {
		return nil, errNoSpan(spanID)
	}
	return trace, err
}

func errNoSpan(id string) error {
	return domain.Errorf(domain.NotFound, "this trace has no span %s: the exporter may not have sent it yet", id)
}

// WithKeys loads traces by arrival, newest first.
func WithKeys(tx *store.Tx, arrivals []int64) []*Row {
	return db.All(tx, Scan, SelectRows+`WHERE org = ? AND trace IN (?) ORDER BY trace DESC`, tx.Org, db.In(arrivals))
}

func ByID(tx *store.Tx, ids [][]byte) map[string]*Row {
	traces := map[string]*Row{}
	for _, trace := range db.All(tx, Scan, SelectRows+`WHERE org = ? AND trace_id IN (?)`, tx.Org, db.In(ids)) {
		traces[string(trace.ID)] = trace
	}
	return traces
}

func ByKey(tx *store.Tx, arrivals []int64) map[int64]*Row {
	traces := map[int64]*Row{}
	for _, trace := range WithKeys(tx, arrivals) {
		traces[trace.Key] = trace
	}
	return traces
}

func IDSet(tx *store.Tx, query string, args ...any) map[string]bool {
	set := map[string]bool{}
	for _, id := range db.Column[[]byte](tx, query, args...) {
		set[string(id)] = true
	}
	return set
}

func WithLogs(tx *store.Tx, ids [][]byte) map[string]bool {
	if !tx.Exists(`SELECT 1 FROM span_logs WHERE org = ?`, tx.Org) {
		return nil // as for most orgs
	}
	return IDSet(tx, `SELECT DISTINCT trace_id FROM span_logs WHERE org = ? AND trace_id IN (?)`, tx.Org, db.In(ids))
}
