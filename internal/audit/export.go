package audit

import (
	"context"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// An export reads a batch, ends its transaction, and only then waits for the client.
const (
	exportTraces = 100
	exportBytes  = 4 << 20
)

// Export calls emit with a row for each trace in scope, oldest first, and for each
// span or session that has annotations. With a name, it keeps only what has that name; with a
// queue, only its items. Traces that arrive meanwhile are left out.
func (s Service) Export(
	ctx context.Context,
	caller domain.Caller,
	scope domain.AuditScope,
	emit func(*domain.ExportRow) error,
) error {
	var sessions map[int64][]domain.TracePart
	selected, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (*traces.Selection, error) {
		selected, err := selectExport(tx, scope)
		if err == nil {
			sessions = sessionsByTurn(tx, scope)
		}
		return selected, err
	})
	for more := true; more && err == nil; {
		var rows []*domain.ExportRow
		more, err = store.Read(ctx, s.Store, caller, func(tx *store.Tx) (bool, error) {
			arrivals := nextToExport(tx, selected, scope.Name)
			found := traces.WithKeys(tx, arrivals)
			size := 0
			batch := loadExportBatch(tx, arrivals, found)
			batch.sessions = sessions
			for _, trace := range slices.Backward(found) {
				for _, row := range batch.rows(trace, scope) {
					rows = append(rows, row)
					size += contentSize(row.Input) + contentSize(row.Output)
					for _, turn := range row.Turns {
						size += contentSize(turn.Conversation.Input) + contentSize(turn.Conversation.Output)
					}
					for _, correction := range row.Corrections {
						size += len(correction.Text)
					}
					for _, pair := range row.Pairs {
						size += contentSize(pair.OtherOutput)
					}
					for _, note := range row.Notes {
						size += len(note.Text) + len(domain.OrZero(note.Quote).Exact)
					}
				}
				selected.After = trace.Key
				if size > exportBytes {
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

func selectExport(tx *store.Tx, scope domain.AuditScope) (*traces.Selection, error) {
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return nil, err
	}
	selected.Before = min(selected.Before,
		tx.Int(`SELECT COALESCE(max(trace), 0) + 1 FROM traces WHERE project = ?`, tx.Project))
	if scope.Name != "" {
		return selected, domain.CheckScoreName("name", scope.Name)
	}
	return selected, nil
}

// nextToExport lists the next traces of a selection. With a name, only those with an answer or a ruling of it.
func nextToExport(tx *store.Tx, selected *traces.Selection, name string) []int64 {
	if name == "" {
		return traces.Keys(tx, selected, traces.OldestFirst, exportTraces)
	}
	named := tx.Visible().And(`s.name = ?`, name)
	keys := traces.Keys(tx, selected.Among("scores s", "scores_by_name", named), traces.OldestFirst, exportTraces)
	before := selected.Before
	if len(keys) == exportTraces {
		before = keys[exportTraces-1]
	}
	for _, table := range []string{"rulings s", "abstentions s", "preferences s"} {
		others := selected.Among(table, "", named)
		others.Before = before
		keys = append(keys, traces.Keys(tx, others, traces.OldestFirst, exportTraces)...)
	}
	slices.Sort(keys)
	first, _ := store.Page(slices.Compact(keys), exportTraces)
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
