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

// exportBatch is what can be read for many traces at once. Content, corrections and notes
// may be large, so they are read a trace at a time.
type exportBatch struct {
	*store.Tx
	scores    map[string][]domain.Score // by trace id
	rulings   map[string][]domain.Ruling
	abstained map[string][]domain.Abstention
	corrected []int64
	noted     []int64
	pairs     map[int64][]traces.Pair // by side a
	logged    map[string]bool
	sessions  map[int64][]domain.TracePart // by the turn that stands for each
}

func loadExportBatch(tx *store.Tx, arrivals []int64, found []*traces.Row) *exportBatch {
	b := &exportBatch{Tx: tx, scores: scores.ByTraceID(tx, arrivals), rulings: map[string][]domain.Ruling{}}
	for _, ruling := range scores.RulingsOn(tx, arrivals...) {
		b.rulings[ruling.TraceID] = append(b.rulings[ruling.TraceID], ruling)
	}
	b.abstained = map[string][]domain.Abstention{}
	for _, said := range queues.AbstentionsOn(tx, arrivals...) {
		b.abstained[said.TraceID] = append(b.abstained[said.TraceID], said)
	}
	ids := make([][]byte, len(found))
	for i, trace := range found {
		ids[i] = trace.ID
	}
	b.pairs = map[int64][]traces.Pair{}
	for _, pair := range traces.PairsFrom(tx, arrivals) {
		b.pairs[pair.Trace] = append(b.pairs[pair.Trace], pair)
	}
	b.logged = traces.WithLogs(tx, ids)
	b.corrected = db.Column[int64](tx, `SELECT DISTINCT trace FROM corrections WHERE project = ? AND trace IN (?)`,
		tx.Project, db.In(arrivals))
	b.noted = db.Column[int64](tx, `SELECT DISTINCT trace FROM notes WHERE project = ? AND trace IN (?)`,
		tx.Project, db.In(arrivals))
	return b
}

func (b *exportBatch) rows(trace *traces.Row, scope domain.AuditScope) (rows []*domain.ExportRow) {
	bySpan := map[string]*domain.ExportRow{}
	rowFor := func(span *string) *domain.ExportRow {
		if bySpan[domain.OrZero(span)] == nil {
			bySpan[domain.OrZero(span)] = newRow(trace, span)
		}
		return bySpan[domain.OrZero(span)]
	}
	for _, score := range b.scores[trace.HexID()] {
		if row := rowFor(score.SpanID); score.SessionID == nil && scope.Keeps(score.Name, score.DataType) {
			row.Scores = append(row.Scores, score)
		}
	}
	for _, ruling := range b.rulings[trace.HexID()] {
		if row := rowFor(ruling.SpanID); ruling.SessionID == nil && scope.Keeps(ruling.Name, ruling.DataType) {
			row.Rulings = append(row.Rulings, ruling)
		}
	}
	for _, said := range b.abstained[trace.HexID()] {
		isOfTrace := said.SessionID == nil && said.OtherTraceID == nil
		if row := rowFor(said.SpanID); isOfTrace && keepsAbstention(scope, said) {
			row.CantJudge = append(row.CantJudge, said)
		}
	}
	if slices.Contains(b.corrected, trace.Key) {
		for _, correction := range scores.CorrectionsOn(b.Tx, trace.Key) {
			row := rowFor(correction.SpanID)
			row.Corrections = append(row.Corrections, correction)
		}
	}
	if slices.Contains(b.noted, trace.Key) {
		for _, note := range notes.On(b.Tx, trace.Key) {
			row := rowFor(note.SpanID)
			row.Notes = append(row.Notes, note)
		}
	}
	rowFor(nil).Pairs = b.pairsOf(trace, scope)
	targets := slices.Sorted(maps.Keys(bySpan))
	if scope.Queue != "" {
		// A trace's pairs are all in its one row.
		targets = db.Column[string](b, `SELECT DISTINCT CASE WHEN other_trace IS NULL THEN part ELSE '' END
			FROM queue_items i `+b.UsingIndex("queue_items_by_trace")+`
			WHERE project = ? AND trace = ? AND `+queues.ItemInQueue+` ORDER BY 1`, b.Project, trace.Key, scope.Queue)
	}
	spans := traces.SpansOf(b.Tx, trace)
	spans.HasNoLogs = !b.logged[string(trace.ID)]
	for _, span := range targets {
		if domain.TracePart(span).IsSession() {
			continue
		}
		row := rowFor(domain.Optional(span))
		if scope.Name != "" && len(row.Scores)+len(row.Rulings)+len(row.CantJudge)+len(row.Pairs) == 0 {
			continue
		}
		input, output := trace.Input.Span, trace.Output.Span
		if span != "" {
			input = rollup.ParseID(span)
			output = rollup.ParseID(span)
		}
		conversation := spans.Conversation(input, output, domain.ContentQuery{})
		row.Input, row.Output, row.FinalLabels = conversation.Input, conversation.Output, finalLabels(row)
		row.Damaged = conversation.Damaged
		rows = append(rows, row)
	}
	for _, part := range b.sessions[trace.Key] {
		if row := sessionRow(b.Tx, trace, part, scope); row != nil {
			rows = append(rows, row)
		}
	}
	return rows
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
	}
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
