package traces

import (
	"encoding/hex"
	"strings"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// Row is a row of traces.
type Row struct {
	Key          int64 // orders a project's traces as they arrived
	ID           []byte
	ReceivedAt   int64
	RetainedFrom *int64 // nil while a queue holds the trace
	Sample       bool
	Packed       bool // its spans' rows are in outlines, and not in the table of spans
	Tokens       rollup.Usage
	rollup.Summary
}

// SummaryColumns are those that change as spans arrive.
var SummaryColumns = []string{
	"start_ns", "end_ns", "span_count", "error_count", "input_tokens", "output_tokens",
	"name", "session_id", "user_id", "environment", "input_preview", "output_preview", "rollup",
	"input_hash", "traits", "packed",
}

// SummaryValues are the values of the columns that change as spans arrive.
func (t *Row) SummaryValues() []any {
	return []any{
		t.Start, t.End, int64(t.Spans), int64(t.Errors), t.Tokens.Input, t.Tokens.Output,
		t.Name.Value, t.Session.Value, t.User.Value, t.Environment.Value, t.Input.Value, t.Output.Value, t.AppendState(nil),
		t.Input.Hash, t.Traits.Encode(), t.Packed,
	}
}

var (
	// SelectRows starts a query for Scan.
	SelectRows = `SELECT trace, trace_id, ` + receivedAt + `, retained_from, sample, ` +
		strings.Join(SummaryColumns, ", ") + ` FROM traces `

	// Columns are those that a new trace is given, ending with those of SummaryValues.
	Columns = append(
		[]string{"trace", "project", "trace_id", "received_at", "retained_from", "sample", "reader"},
		SummaryColumns...)

	// SetSummary is the part of an UPDATE that takes SummaryValues.
	SetSummary = strings.Join(SummaryColumns, " = ?, ") + " = ?"
)

// Scan reads a row of SelectRows.
func Scan(row db.Row) (*Row, error) {
	var t Row
	var state, traits []byte
	var spans, errors int64
	err := row.Scan(&t.Key, &t.ID, &t.ReceivedAt, &t.RetainedFrom, &t.Sample,
		&t.Start, &t.End, &spans, &errors, &t.Tokens.Input, &t.Tokens.Output,
		&t.Name.Value, &t.Session.Value, &t.User.Value, &t.Environment.Value, &t.Input.Value, &t.Output.Value, &state,
		&t.Input.Hash, &traits, &t.Packed)
	if err != nil {
		return nil, err
	}
	t.Spans = int(spans)
	t.Errors = int(errors)
	t.Traits = rollup.DecodeTraits(traits)
	return &t, t.ReadState(state)
}

// HexID is the trace's id as the API spells it.
func (t *Row) HexID() string { return hex.EncodeToString(t.ID) }

// StartedAt is when the trace happened, which may be long before it was received.
func (t *Row) StartedAt() time.Time { return time.Unix(0, t.Start).UTC() }

// Present gives traces as the API shows them, in the same order.
func Present(tx *store.Tx, rows ...*Row) []domain.Trace {
	holds := HoldsOn(tx, rows)
	shown := make([]domain.Trace, len(rows))
	for i, t := range rows {
		shown[i] = domain.Trace{
			ID:            t.HexID(),
			Name:          t.Name.Value,
			StartedAt:     t.StartedAt(),
			DurationUS:    (t.End - t.Start) / 1000,
			SpanCount:     t.Spans,
			ErrorCount:    t.Errors,
			InputTokens:   t.Tokens.Input,
			OutputTokens:  t.Tokens.Output,
			SessionID:     domain.Optional(t.Session.Value),
			UserID:        domain.Optional(t.User.Value),
			Environment:   domain.Optional(t.Environment.Value),
			ReceivedAt:    store.TimeOf(t.ReceivedAt),
			InputPreview:  domain.Optional(t.InputPreview()),
			OutputPreview: domain.Optional(t.Output.Value),
			Sample:        t.Sample,
		}
		if lifetime := holds[t.Key].Lifetime(tx.Store.Options); lifetime > 0 && t.RetainedFrom != nil {
			shown[i].ExpiresAt = new(store.TimeOf(*t.RetainedFrom).Add(lifetime))
		}
	}
	return shown
}

// traceBytes reads a trace id as the traces table holds it.
func traceBytes(field, id string) ([]byte, error) {
	id, err := domain.ParseTraceID(field, id)
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(id)
}

// Find loads a trace by its id. One that the caller may not read is as good as missing.
func Find(tx *store.Tx, id string) (*Row, error) {
	raw, err := traceBytes("trace", id)
	if err != nil {
		return nil, err
	}
	rows := db.All(tx, Scan, SelectRows+`WHERE project = ? AND trace_id = ?`, tx.Project, raw)
	if len(rows) == 0 || !tx.MayReadTrace(rows[0].Key, rows[0].Session.Value, rows[0].Start) {
		return nil, errNoTrace(tx, hex.EncodeToString(raw))
	}
	return rows[0], nil
}

func errNoTrace(tx *store.Tx, id string) error {
	if tx.Caller.IsAnnotator() {
		return domain.Errorf(domain.NotFound, "there is no trace %s among the items that you hold or have submitted", id)
	}
	wasDeleted := tx.Exists(`SELECT 1 FROM history `+tx.UsingIndex("history_by_trace")+`
		WHERE project = ? AND trace_id = ? AND op = ?`, tx.Project, id, string(domain.OpTraceDeleted))
	if wasDeleted {
		return domain.Errorf(domain.NotFound, "the trace %s was deleted, with its scores", id)
	}
	return domain.Errorf(domain.NotFound,
		"there is no trace %s: the exporter may not have sent it yet, or it has expired", id)
}

// FindTarget finds a trace, and checks that it has the span, if one is named.
func FindTarget(tx *store.Tx, traceID, spanID string) (*Row, error) {
	trace, err := Find(tx, traceID)
	if err != nil || spanID == "" {
		return trace, err
	}
	if _, found := SpansOf(tx, trace).Row(rollup.ParseID(spanID)); !found {
		return nil, errNoSpan(spanID)
	}
	return trace, nil
}

func errNoSpan(id string) error {
	return domain.Errorf(domain.NotFound, "this trace has no span %s: the exporter may not have sent it yet", id)
}

// WithKeys loads traces by key, newest first.
func WithKeys(tx *store.Tx, arrivals []int64) []*Row {
	return db.All(tx, Scan, SelectRows+`WHERE project = ? AND trace IN (?) ORDER BY trace DESC`, tx.Project,
		db.In(arrivals))
}

// ByID loads the traces that have these ids.
func ByID(tx *store.Tx, ids [][]byte) map[string]*Row {
	traces := map[string]*Row{}
	for _, trace := range db.All(tx, Scan, SelectRows+`WHERE project = ? AND trace_id IN (?)`, tx.Project, db.In(ids)) {
		traces[string(trace.ID)] = trace
	}
	return traces
}

// ByKey loads the traces that have these keys.
func ByKey(tx *store.Tx, arrivals []int64) map[int64]*Row {
	traces := map[int64]*Row{}
	for _, trace := range WithKeys(tx, arrivals) {
		traces[trace.Key] = trace
	}
	return traces
}

// IDSet runs a query for trace ids.
func IDSet(tx *store.Tx, query string, args ...any) map[string]bool {
	set := map[string]bool{}
	for _, id := range db.Column[[]byte](tx, query, args...) {
		set[string(id)] = true
	}
	return set
}

// WithLogs finds which of some traces have log records.
func WithLogs(tx *store.Tx, ids [][]byte) map[string]bool {
	if !tx.Exists(`SELECT 1 FROM span_logs WHERE project = ?`, tx.Project) {
		return nil // as for most projects
	}
	return IDSet(tx, `SELECT DISTINCT trace_id FROM span_logs WHERE project = ? AND trace_id IN (?)`, tx.Project,
		db.In(ids))
}
