package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

func (tx *tx) rulingsOn(traces ...int64) []domain.Ruling {
	wanted := tx.visible().and(`s.trace IN (?)`, db.In(traces))
	return db.All(tx.Tx, func(row db.Row) (ruling domain.Ruling, err error) {
		var span, comment string
		var updated int64
		err = row.Scan(&ruling.TraceID, &span, &ruling.Name, &ruling.DataType, &ruling.Value.Number, &ruling.Value.Text, &comment, &updated,
			&ruling.Author.ID, &ruling.Author.Name, &ruling.Author.Kind)
		ruling.SpanID, ruling.Comment, ruling.Value.Type, ruling.UpdatedAt = domain.Optional(span), domain.Optional(comment), ruling.DataType, timeOf(updated)
		return ruling, err
	}, `SELECT s.trace_id, s.span_id, s.name, s.data_type, s.number, s.category, s.comment, s.updated_at, k.id, k.name, k.kind
		FROM rulings s JOIN api_keys k ON k.id = s.author WHERE `+wanted.sql()+` ORDER BY s.updated_at, s.name, s.span_id`, wanted.args...)
}

// SetRuling gives the final word on one name of a trace or a span, and reports whether there was none before. No score changes.
func (s *Store) SetRuling(ctx context.Context, caller domain.Caller, traceID string, judgement domain.Judgement) (ruling domain.Ruling, created bool, err error) {
	if judgement, err = judgement.Clean(); err != nil {
		return ruling, false, err
	}
	ruling, err = write(ctx, s, caller, toReview, func(tx *tx) (domain.Ruling, error) {
		trace, err := tx.target(traceID, judgement.SpanID)
		if err != nil {
			return domain.Ruling{}, err
		}
		created = tx.setRuling(trace, judgement)
		return domain.Ruling{
			TraceID: trace.hexID(), SpanID: domain.Optional(judgement.SpanID), Name: judgement.Name, DataType: judgement.Value.Type,
			Value: judgement.Value, Comment: domain.Optional(judgement.Comment), Author: caller.Author, UpdatedAt: timeOf(tx.now),
		}, tx.fitsCriterion(judgement)
	})
	return ruling, created, err
}

func (tx *tx) setRuling(trace *traceRow, judgement domain.Judgement) (created bool) {
	e, replaced := tx.takeRuling(trace, judgement.SpanID, judgement.Name)
	value := judgement.Value
	tx.Exec(`INSERT INTO rulings (org, trace, name, span_id, trace_id, author, data_type, number, category, updated_at, comment)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, tx.org, trace.arrival, e.name, e.spanID, e.traceID, tx.caller.Author.ID,
		string(value.Type), value.Number, value.Text, tx.now, judgement.Comment)
	e.op, e.author, e.newValue, e.newComment = domain.OpRulingSet, tx.caller.Author.ID, value.JSON(), judgement.Comment
	tx.record(e)
	tx.refreshDisputed(trace.arrival)
	return !replaced
}

// takeRuling deletes a ruling, and returns the start of the event that says so.
func (tx *tx) takeRuling(trace *traceRow, spanID, name string) (e event, found bool) {
	e = event{op: domain.OpRulingDeleted, traceID: trace.hexID(), spanID: spanID, name: name}
	var old domain.Value
	found = tx.Get(`DELETE FROM rulings WHERE org = ? AND trace = ? AND name = ? AND span_id = ? RETURNING author, data_type, number, category, comment`,
		db.Args(tx.org, trace.arrival, name, spanID), &e.author, &old.Type, &old.Number, &old.Text, &e.oldComment)
	if found {
		e.oldValue = old.JSON()
	}
	return e, found
}

// DeleteRuling withdraws a ruling.
func (s *Store) DeleteRuling(ctx context.Context, caller domain.Caller, traceID, spanID, name string) (domain.Deleted, error) {
	spanID, err := domain.ParseOptionalSpanID("span_id", spanID)
	if err != nil {
		return domain.Deleted{}, err
	}
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Deleted, error) {
		trace, err := tx.trace(traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		e, found := tx.takeRuling(trace, spanID, domain.Label(name))
		if !found {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no ruling on this name")
		}
		tx.record(e)
		tx.refreshDisputed(trace.arrival)
		return domain.Deleted{Deleted: name}, nil
	})
}
