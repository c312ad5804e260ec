package store

import (
	"context"
	"slices"

	"divergent/internal/domain"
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
			traces, size := tx.tracesAt(arrivals), 0
			batch := tx.loadExportBatch(arrivals, traces)
			for _, trace := range slices.Backward(traces) {
				for _, row := range batch.rows(trace, scope) {
					rows, size = append(rows, row), size+contentSize(row.Input)+contentSize(row.Output)
					for _, correction := range row.Corrections {
						size += len(correction.Text)
					}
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
