package scores

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

func CorrectionsOn(tx *store.Tx, keys ...int64) []domain.Correction {
	wanted := tx.Visible().And(`s.trace IN (?)`, db.In(keys))
	return db.All(tx, func(row db.Row) (correction domain.Correction, err error) {
		var span string
		var updated int64
		err = row.Scan(&correction.TraceID, &span, &correction.Text, &updated, &correction.Author.ID,
			&correction.Author.Name, &correction.Author.Kind, &correction.Author.Imported)
		correction.SpanID = domain.Optional(span)
		correction.UpdatedAt = store.TimeOf(updated)
		return correction, err
	}, `SELECT s.trace_id, s.part, s.answer, s.updated_at, k.id, k.name, k.kind, k.imported
		FROM corrections s JOIN authors k ON k.id = s.author
		WHERE `+wanted.SQL()+` ORDER BY s.updated_at, s.part, s.author`, wanted.Args...)
}

// SetCorrection sets the answer that the caller expected, and reports whether it is new.
func (s Service) SetCorrection(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	request domain.NewCorrection,
) (correction domain.Correction, created bool, err error) {
	request, err = request.Clean()
	if err != nil {
		return correction, false, err
	}
	correction, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Correction, error) {
		trace, err := traces.FindTarget(tx, traceID, request.SpanID)
		if err != nil {
			return domain.Correction{}, err
		}
		created = !deleteCorrection(tx, trace, request.SpanID)
		return InsertCorrection(tx, trace, request), nil
	})
	return correction, created, err
}

func InsertCorrection(tx *store.Tx, trace *traces.Row, request domain.NewCorrection) domain.Correction {
	tx.Exec(`INSERT INTO corrections (project, trace, part, author, trace_id, updated_at, answer)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		tx.Project, trace.Key, request.SpanID, tx.Caller.Author.ID, trace.HexID(), tx.Now, request.Text)
	HoldAsJudged(tx, trace.Key)
	return domain.Correction{TraceID: trace.HexID(), SpanID: domain.Optional(request.SpanID), Text: request.Text,
		Author: tx.Caller.Author, UpdatedAt: store.TimeOf(tx.Now)}
}

func deleteCorrection(tx *store.Tx, trace *traces.Row, spanID string) (found bool) {
	return tx.Affected(`DELETE FROM corrections WHERE project = ? AND trace = ? AND part = ? AND author = ?`,
		tx.Project, trace.Key, spanID, tx.Caller.Author.ID) > 0
}

// DeleteCorrection deletes the caller's own correction.
func (s Service) DeleteCorrection(
	ctx context.Context,
	caller domain.Caller,
	traceID, spanID string,
) (domain.Deleted, error) {
	spanID, err := domain.ParseOptionalSpanID("span_id", spanID)
	if err != nil {
		return domain.Deleted{}, err
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		trace, err := traces.Find(tx, traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		if !deleteCorrection(tx, trace, spanID) {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "you have no correction here")
		}
		ReleaseUnlessJudged(tx, trace.Key)
		return domain.Deleted{Deleted: trace.HexID()}, nil
	})
}

// myCorrection returns nil if the caller has none.
func myCorrection(tx *store.Tx, trace *traces.Row, spanID string) *domain.Correction {
	for _, correction := range CorrectionsOn(tx, trace.Key) {
		if correction.Author.ID == tx.Caller.Author.ID && domain.OrZero(correction.SpanID) == spanID {
			return &correction
		}
	}
	return nil
}
