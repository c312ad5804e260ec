package store

import (
	"maps"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
)

// exportBatch is what can be read for many traces at once. Content and corrections
// may be large, so they are read a trace at a time.
type exportBatch struct {
	*tx
	scores    map[string][]domain.Score // by trace id
	rulings   map[string][]domain.Ruling
	corrected []int64
	logged    map[string]bool
}

func (tx *tx) loadExportBatch(arrivals []int64, traces []*traceRow) *exportBatch {
	b := &exportBatch{tx: tx, scores: tx.scoresByTraceID(arrivals), rulings: map[string][]domain.Ruling{}}
	for _, ruling := range tx.rulingsOn(arrivals...) {
		b.rulings[ruling.TraceID] = append(b.rulings[ruling.TraceID], ruling)
	}
	ids := make([][]byte, len(traces))
	for i, trace := range traces {
		ids[i] = trace.id
	}
	b.logged = tx.tracesWithLogs(ids)
	b.corrected = db.Column[int64](tx.Tx, `SELECT DISTINCT trace FROM corrections WHERE org = ? AND trace IN (?)`, tx.org, db.In(arrivals))
	return b
}

func (b *exportBatch) rows(trace *traceRow, scope domain.AuditScope) (rows []*domain.ExportRow) {
	bySpan := map[string]*domain.ExportRow{}
	rowFor := func(span *string) *domain.ExportRow {
		if bySpan[domain.OrZero(span)] == nil {
			bySpan[domain.OrZero(span)] = &domain.ExportRow{
				TraceID: trace.hexID(), SpanID: span, TraceName: trace.Name.Value, ReceivedAt: timeOf(trace.arrival), Sample: trace.sample,
				SessionID: domain.Optional(trace.Session.Value), UserID: domain.Optional(trace.User.Value), Environment: domain.Optional(trace.Environment.Value),
			}
		}
		return bySpan[domain.OrZero(span)]
	}
	inScope := func(name string, dataType domain.DataType) bool {
		return (scope.Name == "" || name == scope.Name) && (scope.DataType == "" || dataType == scope.DataType)
	}
	for _, score := range b.scores[trace.hexID()] {
		if row := rowFor(score.SpanID); inScope(score.Name, score.DataType) {
			row.Scores = append(row.Scores, score)
		}
	}
	for _, ruling := range b.rulings[trace.hexID()] {
		if row := rowFor(ruling.SpanID); inScope(ruling.Name, ruling.DataType) {
			row.Rulings = append(row.Rulings, ruling)
		}
	}
	if slices.Contains(b.corrected, trace.arrival) {
		for _, correction := range b.correctionsOn(trace.arrival) {
			row := rowFor(correction.SpanID)
			row.Corrections = append(row.Corrections, correction)
		}
	}
	rowFor(nil)
	targets := slices.Sorted(maps.Keys(bySpan))
	if scope.Queue != "" {
		targets = db.Column[string](b.Tx, `SELECT span_id FROM queue_items i WHERE org = ? AND trace = ? AND `+itemInQueue+` ORDER BY span_id`, b.org, trace.arrival, scope.Queue)
	}
	spans := b.spansOf(trace)
	spans.hasNoLogs = !b.logged[string(trace.id)]
	for _, span := range targets {
		row := rowFor(domain.Optional(span))
		if scope.Name != "" && len(row.Scores)+len(row.Rulings) == 0 {
			continue
		}
		input, output := trace.Input.Span, trace.Output.Span
		if span != "" {
			input, output = rollup.ParseID(span), rollup.ParseID(span)
		}
		conversation := spans.conversation(input, output)
		row.Input, row.Output, row.FinalLabels = conversation.Input, conversation.Output, finalLabels(row)
		rows = append(rows, row)
	}
	return rows
}

func finalLabels(row *domain.ExportRow) map[string]domain.Value {
	people, labels := map[string][]domain.Value{}, map[string]domain.Value{}
	for _, score := range row.Scores {
		if labels[score.Name] = (domain.Value{}); score.Author.Kind == domain.Person {
			people[score.Name] = append(people[score.Name], score.Value)
		}
	}
	for _, ruling := range row.Rulings {
		labels[ruling.Name] = ruling.Value
	}
	for name, ruling := range labels {
		labels[name] = figures.FinalLabel(ruling, people[name])
	}
	return labels
}
