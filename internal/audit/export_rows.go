package audit

import (
	"maps"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/scores/notes"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// exportBatch is what can be read for many traces at once. Notes may be many, so they are read a trace at a time.
type exportBatch struct {
	*store.Tx
	export *exporter

	spans       map[int64]*traces.SpanReader
	scores      map[string][]domain.Score // by trace id
	rulings     map[string][]domain.Ruling
	abstained   map[string][]domain.Abstention
	corrections map[string][]domain.Correction
	noted       []int64
	pairs       map[int64][]traces.Pair      // by side a
	queued      map[int64][]domain.TracePart // the items of the export's queue
	criteria    []domain.Criterion
	isOnGold    map[string]bool // by a score's or a preference's id

	borrowedBytes int // of the spans of traces from outside the batch
}

func loadExportBatch(tx *store.Tx, e *exporter, found []*traces.Row) *exportBatch {
	keys := make([]int64, len(found))
	for i, trace := range found {
		keys[i] = trace.Key
	}
	return &exportBatch{
		Tx:        tx,
		export:    e,
		spans:     traces.ReadAhead(tx, found),
		scores:    scores.ByTraceID(tx, keys),
		rulings:   groupBy(scores.RulingsOn(tx, keys...), func(r domain.Ruling) string { return r.TraceID }),
		abstained: groupBy(queues.AbstentionsOn(tx, keys...), func(a domain.Abstention) string { return a.TraceID }),
		corrections: groupBy(scores.CorrectionsOn(tx, keys...),
			func(c domain.Correction) string { return c.TraceID }),
		noted: db.Column[int64](tx, `SELECT DISTINCT trace FROM notes WHERE project = ? AND trace IN (?)`,
			tx.Project, db.In(keys)),
		pairs:    groupBy(traces.PairsFrom(tx, keys), func(pair traces.Pair) int64 { return pair.Trace }),
		queued:   queuedParts(tx, e.Queue, keys),
		criteria: scores.Criteria(tx),
		isOnGold: goldAnswers(tx, keys),
	}
}

func groupBy[T any, K comparable](items []T, keyOf func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[keyOf(item)] = append(groups[keyOf(item)], item)
	}
	return groups
}

func queuedParts(tx *store.Tx, queueID string, keys []int64) map[int64][]domain.TracePart {
	if queueID == "" {
		return nil
	}
	parts := map[int64][]domain.TracePart{}
	query := `SELECT trace, part FROM queue_items i ` + tx.UsingIndex("queue_items_by_trace") + `
		WHERE project = ? AND trace IN (?) AND ` + queues.ItemInQueue
	tx.Each(query, db.Args(tx.Project, db.In(keys), queueID), func(row db.Row) error {
		var key int64
		var part domain.TracePart
		err := row.Scan(&key, &part)
		parts[key] = append(parts[key], part)
		return err
	})
	return parts
}

// rows gives a trace's own row, those of its spans, and those of the sessions that it stands for.
func (b *exportBatch) rows(trace *traces.Row) (rows []*domain.ExportRow) {
	bySpan := b.saidOf(trace)
	for _, span := range b.targets(trace, bySpan) {
		row := rowFor(bySpan, trace, domain.Optional(span))
		if b.export.Name != "" && !isJudged(row) {
			continue
		}
		input := trace.Input.Span
		output := trace.Output.Span
		if span != "" {
			input = rollup.ParseID(span)
			output = input
		}
		conversation := b.spans[trace.Key].Conversation(input, output, domain.ContentQuery{})
		row.Input = conversation.Input
		row.Output = conversation.Output
		row.Damaged = conversation.Damaged
		row.FinalLabels = finalLabels(row)
		rows = append(rows, row)
	}
	for _, part := range b.export.sessions[trace.Key] {
		if row := b.sessionRow(trace, part); row != nil {
			rows = append(rows, row)
		}
	}
	if b.export.Format != "csv" && len(rows) > 0 {
		b.addArchive(trace, rows)
	}
	return rows
}

// saidOf sorts what is in scope of all that was said of a trace into rows, by span id.
func (b *exportBatch) saidOf(trace *traces.Row) map[string]*domain.ExportRow {
	scope := b.export.AuditScope
	bySpan := map[string]*domain.ExportRow{}
	for _, score := range b.scores[trace.HexID()] {
		row := rowFor(bySpan, trace, score.SpanID)
		if score.SessionID == nil && scope.Keeps(score.Name, score.DataType) {
			row.Scores = append(row.Scores, score)
		}
	}
	for _, ruling := range b.rulings[trace.HexID()] {
		row := rowFor(bySpan, trace, ruling.SpanID)
		if ruling.SessionID == nil && scope.Keeps(ruling.Name, ruling.DataType) {
			row.Rulings = append(row.Rulings, ruling)
		}
	}
	for _, said := range b.abstained[trace.HexID()] {
		row := rowFor(bySpan, trace, said.SpanID)
		if said.SessionID == nil && said.OtherTraceID == nil && keepsAbstention(scope, said) {
			row.CantJudge = append(row.CantJudge, said)
		}
	}
	for _, correction := range b.corrections[trace.HexID()] {
		row := rowFor(bySpan, trace, correction.SpanID)
		row.Corrections = append(row.Corrections, correction)
	}
	if slices.Contains(b.noted, trace.Key) {
		for _, note := range notes.On(b.Tx, trace.Key) {
			row := rowFor(bySpan, trace, note.SpanID)
			row.Notes = append(row.Notes, note)
		}
	}
	rowFor(bySpan, trace, nil).Pairs = b.pairsOf(trace)
	return bySpan
}

// targets lists the spans that get a row, with "" for the trace itself, whose row has its pairs too.
func (b *exportBatch) targets(trace *traces.Row, bySpan map[string]*domain.ExportRow) (spans []string) {
	if b.export.Queue == "" {
		return slices.Sorted(maps.Keys(bySpan))
	}
	for _, part := range b.queued[trace.Key] {
		if !part.IsSession() {
			spans = append(spans, domain.OrZero(part.SpanID()))
		}
	}
	slices.Sort(spans)
	return slices.Compact(spans)
}

func rowFor(bySpan map[string]*domain.ExportRow, trace *traces.Row, span *string) *domain.ExportRow {
	id := domain.OrZero(span)
	if bySpan[id] == nil {
		bySpan[id] = newRow(trace, span)
	}
	return bySpan[id]
}

func newRow(trace *traces.Row, span *string) *domain.ExportRow {
	return &domain.ExportRow{
		TraceID:     trace.HexID(),
		SpanID:      span,
		TraceName:   trace.Name.Value,
		ReceivedAt:  store.TimeOf(trace.ReceivedAt),
		Sample:      trace.Sample,
		SessionID:   domain.Optional(trace.Session.Value),
		UserID:      domain.Optional(trace.User.Value),
		Environment: domain.Optional(trace.Environment.Value),
		TraceFacts:  domain.TraceFacts{StartedAt: trace.StartedAt()},
	}
}

func isJudged(row *domain.ExportRow) bool {
	return len(row.Scores)+len(row.Rulings)+len(row.CantJudge)+len(row.Pairs) > 0
}

func keepsAbstention(scope domain.AuditScope, said domain.Abstention) bool {
	inQueue := scope.Queue == "" || scope.Queue == said.QueueID
	return inQueue && scope.Keeps(said.Name, scope.DataType) // it has no type
}

func finalLabels(row *domain.ExportRow) map[string]domain.Value {
	people := map[string][]domain.Value{}
	labels := map[string]domain.Value{}
	for _, score := range row.Scores {
		labels[score.Name] = (domain.Value{})
		if score.Author.Kind == domain.Person {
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
