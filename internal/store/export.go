package store

import (
	"context"
	"maps"
	"slices"

	"divergent/internal/audit"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/rollup"
)

// An export reads a batch, ends its transaction, and only then waits for the client.
const (
	exportTraces = 100
	exportBytes  = 4 << 20
)

// Export calls emit with a row for each trace in scope, oldest first, and for each
// span that has annotations. With a name, it keeps only what has that name; with a
// queue, only its items. Traces that arrive meanwhile are left out.
func (s *Store) Export(ctx context.Context, caller domain.Caller, scope domain.AuditScope, emit func(*domain.ExportRow) error) error {
	selected, err := read(ctx, s, caller, func(tx *tx) (*selection, error) { return tx.selectExport(scope) })
	for more := true; more && err == nil; {
		var rows []*domain.ExportRow
		more, err = read(ctx, s, caller, func(tx *tx) (bool, error) {
			arrivals := tx.nextToExport(selected, scope.Name)
			size := 0
			for _, trace := range slices.Backward(tx.tracesAt(arrivals)) {
				for _, row := range tx.exportRows(trace, scope) {
					rows, size = append(rows, row), size+contentSize(row.Input)+contentSize(row.Output)
				}
				if selected.after = trace.arrival; size > exportBytes {
					break
				}
			}
			return len(arrivals) > 0, nil
		})
		for _, row := range rows {
			if err == nil {
				err = emit(row)
			}
		}
	}
	return err
}

func (tx *tx) selectExport(scope domain.AuditScope) (*selection, error) {
	selected, err := tx.selectTraces(scope.Filter())
	if err != nil {
		return nil, err
	}
	selected.before = min(selected.before, tx.Int(`SELECT COALESCE(max(trace), 0) + 1 FROM traces WHERE org = ?`, tx.org))
	if scope.Name != "" {
		return selected, domain.CheckScoreName("name", scope.Name)
	}
	return selected, nil
}

// nextToExport lists the next traces of a selection. With a name, only those with a score or a ruling of it.
func (tx *tx) nextToExport(selected *selection, name string) []int64 {
	if name == "" {
		return tx.arrivals(selected, oldestFirst, exportTraces)
	}
	among := func(rows source, before int64) []int64 {
		rows.trace, rows.where = "s.trace", tx.visible().and(`s.name = ?`, name)
		narrowed := *selected
		narrowed.before, narrowed.sources = before, append([]source{rows}, selected.sources...)
		return tx.arrivals(&narrowed, oldestFirst, exportTraces)
	}
	scored, before := among(source{table: "scores s", index: "scores_by_name"}, selected.before), selected.before
	if len(scored) == exportTraces {
		before = scored[exportTraces-1]
	}
	both := slices.Concat(scored, among(source{table: "rulings s"}, before))
	slices.Sort(both)
	first, _ := page(slices.Compact(both), exportTraces)
	return first
}

func contentSize(content *domain.Content) int {
	size := len(domain.OrZero(content).Value)
	for _, message := range domain.OrZero(content).Messages {
		for _, part := range message.Parts {
			size += len(part)
		}
	}
	return size
}

func (tx *tx) exportRows(trace *traceRow, scope domain.AuditScope) (rows []*domain.ExportRow) {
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
	for _, score := range tx.scoresOn(trace.arrival) {
		if row := rowFor(score.SpanID); inScope(score.Name, score.DataType) {
			row.Scores = append(row.Scores, score)
		}
	}
	for _, ruling := range tx.rulingsOn(trace.arrival) {
		if row := rowFor(ruling.SpanID); inScope(ruling.Name, ruling.DataType) {
			row.Rulings = append(row.Rulings, ruling)
		}
	}
	for _, correction := range tx.correctionsOn(trace.arrival) {
		row := rowFor(correction.SpanID)
		row.Corrections = append(row.Corrections, correction)
	}
	rowFor(nil)
	targets := slices.Sorted(maps.Keys(bySpan))
	if scope.Queue != "" {
		targets = db.Column[string](tx.Tx, `SELECT span_id FROM queue_items WHERE org = ? AND trace = ? AND queue = ? ORDER BY span_id`, tx.org, trace.arrival, scope.Queue)
	}
	spans := tx.spansOf(trace)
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
		labels[name] = audit.FinalLabel(ruling, people[name])
	}
	return labels
}
