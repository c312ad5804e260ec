package audit

import (
	"context"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// An export reads a batch, ends its transaction, and only then waits for the client. A batch
// has at least one trace, and ends at whichever of these it reaches first.
const (
	exportTraces      = 200
	exportSpans       = 10_000
	exportStoredBytes = 2 << 20 // compressed
	exportBytes       = 4 << 20 // in its rows
)

// exporter is an export's place, between transactions.
type exporter struct {
	domain.ExportQuery
	selected *traces.Selection
	sessions map[int64][]domain.TracePart // by the turn that stands for each

	hasGivenCriteria bool
}

func (e *exporter) isOfEverything() bool { return e.Name == "" && e.Filter().IsEmpty() }

// Export calls emit with a row for each trace in scope, oldest first, and for each
// span or session that has annotations. With a name, it keeps only what has that name; with a
// queue, only its items. Traces that arrive meanwhile are left out.
func (s Service) Export(
	ctx context.Context,
	caller domain.Caller,
	query domain.ExportQuery,
	emit func(*domain.ExportRow) error,
) error {
	e, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (*exporter, error) { return startExport(tx, query) })
	if err != nil {
		return err
	}
	for {
		var rows []*domain.ExportRow
		after, hasGivenCriteria := e.selected.After, e.hasGivenCriteria
		more, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (bool, error) {
			e.selected.After, e.hasGivenCriteria = after, hasGivenCriteria // a read may be run again
			found := e.nextTraces(tx)
			rows = e.rowsOf(tx, found)
			return len(found) > 0, nil
		})
		if err != nil || !more {
			return err
		}
		for _, row := range rows {
			if err := emit(row); err != nil {
				return err
			}
		}
	}
}

func startExport(tx *store.Tx, query domain.ExportQuery) (*exporter, error) {
	selected, err := traces.Select(tx, query.Filter())
	if err != nil {
		return nil, err
	}
	if query.Name != "" {
		if err := domain.CheckScoreName("name", query.Name); err != nil {
			return nil, err
		}
	}
	selected.Before = min(selected.Before,
		tx.Int(`SELECT COALESCE(max(trace), 0) + 1 FROM traces WHERE project = ?`, tx.Project))
	return &exporter{ExportQuery: query, selected: selected, sessions: sessionsByTurn(tx, query.AuditScope)}, nil
}

// nextTraces loads the traces of the next batch, oldest first.
func (e *exporter) nextTraces(tx *store.Tx) []*traces.Row {
	keys := e.nextKeys(tx)
	found := traces.WithKeys(tx, keys)
	slices.Reverse(found)
	sizes := traces.StoredBytes(tx, keys)
	spans := 0
	var size int64
	for i, trace := range found {
		spans += trace.Spans
		size += sizes[trace.Key]
		if i > 0 && (spans > exportSpans || size > exportStoredBytes) {
			return found[:i]
		}
	}
	return found
}

// nextKeys lists the next traces in scope. With a name, it skips those that have no answer or ruling of it.
func (e *exporter) nextKeys(tx *store.Tx) []int64 {
	// A queue's session stands at the turn that was queued, and may have been judged at any other.
	isQueueOfSessions := e.Queue != "" && len(e.sessions) > 0
	if e.Name == "" || isQueueOfSessions {
		return traces.Keys(tx, e.selected, traces.OldestFirst, exportTraces)
	}
	named := tx.Visible().And(`s.name = ?`, e.Name)
	keys := traces.Keys(tx, e.selected.Among("scores s", "scores_by_name", named), traces.OldestFirst, exportTraces)
	before := e.selected.Before
	if len(keys) == exportTraces {
		before = keys[exportTraces-1]
	}
	for _, table := range []string{"rulings s", "abstentions s", "preferences s"} {
		others := e.selected.Among(table, "", named)
		others.Before = before
		keys = append(keys, traces.Keys(tx, others, traces.OldestFirst, exportTraces)...)
	}
	slices.Sort(keys)
	first, _ := store.Page(slices.Compact(keys), exportTraces)
	return first
}

// rowsOf makes the rows of as many traces as fit in a batch, and moves past those.
func (e *exporter) rowsOf(tx *store.Tx, found []*traces.Row) (rows []*domain.ExportRow) {
	if len(found) == 0 {
		return nil
	}
	batch := loadExportBatch(tx, e, found)
	size := 0
	for _, trace := range found {
		for _, row := range batch.rows(trace) {
			rows = append(rows, row)
			size += rowSize(row)
		}
		e.selected.After = trace.Key
		if size+batch.borrowedBytes > exportBytes {
			break
		}
	}
	return rows
}

// rowSize is about how much memory a row's texts take.
func rowSize(row *domain.ExportRow) int {
	size := contentSize(row.Input, row.Output)
	for _, turn := range row.Turns {
		size += contentSize(turn.Conversation.Input, turn.Conversation.Output)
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
	for _, call := range row.ToolCalls {
		size += contentSize(call.Arguments, call.Result)
	}
	for _, found := range row.Retrieved {
		size += contentSize(found.Query, found.Documents)
	}
	return size
}

func contentSize(contents ...*domain.Content) (size int) {
	for _, content := range contents {
		size += len(domain.OrZero(content).Value)
		for _, message := range domain.OrZero(content).Messages {
			for _, part := range message.Parts {
				size += len(part)
			}
		}
	}
	return size
}
