package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

func (tx *tx) correctionsOn(traces ...int64) []domain.Correction {
	wanted := tx.visible().and(`s.trace IN (?)`, db.In(traces))
	return db.All(tx.Tx, func(row db.Row) (correction domain.Correction, err error) {
		var span string
		var updated int64
		err = row.Scan(&correction.TraceID, &span, &correction.Text, &updated, &correction.Author.ID, &correction.Author.Name, &correction.Author.Kind)
		correction.SpanID, correction.UpdatedAt = domain.Optional(span), timeOf(updated)
		return correction, err
	}, `SELECT s.trace_id, s.span_id, s.answer, s.updated_at, k.id, k.name, k.kind
		FROM corrections s JOIN api_keys k ON k.id = s.author WHERE `+wanted.sql()+` ORDER BY s.updated_at, s.span_id, s.author`, wanted.args...)
}

// SetCorrection sets the answer that the caller expected, and reports whether it is new.
func (s *Store) SetCorrection(ctx context.Context, caller domain.Caller, traceID string, request domain.NewCorrection) (correction domain.Correction, created bool, err error) {
	if request, err = request.Clean(); err != nil {
		return correction, false, err
	}
	correction, err = write(ctx, s, caller, toReview, func(tx *tx) (domain.Correction, error) {
		trace, err := tx.target(traceID, request.SpanID)
		if err != nil {
			return domain.Correction{}, err
		}
		created = !tx.deleteCorrection(trace, request.SpanID)
		return tx.insertCorrection(trace, request), nil
	})
	return correction, created, err
}

func (tx *tx) insertCorrection(trace *traceRow, request domain.NewCorrection) domain.Correction {
	tx.Exec(`INSERT INTO corrections (org, trace, span_id, author, trace_id, updated_at, answer) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		tx.org, trace.arrival, request.SpanID, tx.caller.Author.ID, trace.hexID(), tx.now, request.Text)
	return domain.Correction{TraceID: trace.hexID(), SpanID: domain.Optional(request.SpanID), Text: request.Text, Author: tx.caller.Author, UpdatedAt: timeOf(tx.now)}
}

func (tx *tx) deleteCorrection(trace *traceRow, spanID string) (found bool) {
	return tx.Affected(`DELETE FROM corrections WHERE org = ? AND trace = ? AND span_id = ? AND author = ?`, tx.org, trace.arrival, spanID, tx.caller.Author.ID) > 0
}

// DeleteCorrection deletes the caller's own correction.
func (s *Store) DeleteCorrection(ctx context.Context, caller domain.Caller, traceID, spanID string) (domain.Deleted, error) {
	spanID, err := domain.ParseOptionalSpanID("span_id", spanID)
	if err != nil {
		return domain.Deleted{}, err
	}
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Deleted, error) {
		trace, err := tx.trace(traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		if !tx.deleteCorrection(trace, spanID) {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "you have no correction here")
		}
		return domain.Deleted{Deleted: trace.hexID()}, nil
	})
}
