package scores

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

func RulingsOn(tx *store.Tx, keys ...int64) []domain.Ruling {
	wanted := tx.Visible().And(`s.trace IN (?)`, db.In(keys))
	return db.All(tx, func(row db.Row) (ruling domain.Ruling, err error) {
		var span, comment string
		var updated int64
		err = row.Scan(&ruling.TraceID, &span, &ruling.Name, &ruling.DataType, &ruling.Value.Number, &ruling.Value.Text,
			&comment, &updated,
			&ruling.Author.ID, &ruling.Author.Name, &ruling.Author.Kind)
		ruling.SpanID, ruling.Comment, ruling.Value.Type, ruling.UpdatedAt = domain.Optional(
			span,
		), domain.Optional(
			comment,
		), ruling.DataType, store.TimeOf(
			updated,
		)
		return ruling, err
	}, `SELECT s.trace_id, s.part, s.name, s.data_type, s.number, s.category, s.comment, s.updated_at, k.id, k.name,
		k.kind
		FROM rulings s JOIN authors k ON k.id = s.author WHERE `+wanted.SQL()+` ORDER BY s.updated_at, s.name, s.part`,
		wanted.Args...)
}

// SetRuling gives the final word on one name of a trace or a span, and reports whether there was none before. No score changes.
func (s Service) SetRuling(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	judgement domain.Judgement,
) (ruling domain.Ruling, created bool, err error) {
	if judgement, err = judgement.Clean(); err != nil {
		return ruling, false, err
	}
	ruling, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Ruling, error) {
		trace, err := traces.FindTarget(tx, traceID, judgement.SpanID)
		if err != nil {
			return domain.Ruling{}, err
		}
		created = SetRuling(tx, trace, judgement)
		return domain.Ruling{
			TraceID: trace.HexID(), SpanID: domain.Optional(judgement.SpanID), Name: judgement.Name,
			DataType: judgement.Value.Type,
			Value:    judgement.Value, Comment: domain.Optional(judgement.Comment), Author: caller.Author,
			UpdatedAt: store.TimeOf(tx.Now),
		}, CheckCriterion(tx, judgement)
	})
	return ruling, created, err
}

func SetRuling(tx *store.Tx, trace *traces.Row, judgement domain.Judgement) (created bool) {
	e, replaced := takeRuling(tx, trace, judgement.SpanID, judgement.Name)
	value := judgement.Value
	tx.Exec(`INSERT INTO rulings (project, trace, name, part, trace_id, author, data_type, number, category, updated_at,
		comment)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, tx.Project, trace.Key, e.Name, e.SpanID, e.TraceID, tx.Caller.Author.ID,
		string(value.Type), value.Number, value.Text, tx.Now, judgement.Comment)
	e.Op, e.Author, e.NewValue, e.NewComment = domain.OpRulingSet, tx.Caller.Author.ID, value.JSON(), judgement.Comment
	history.Record(tx, e)
	refreshDisputed(tx, trace.Key)
	HoldAsJudged(tx, trace.Key)
	return !replaced
}

// takeRuling deletes a ruling, and returns the start of the event that says so.
func takeRuling(tx *store.Tx, trace *traces.Row, spanID, name string) (e history.Event, found bool) {
	e = history.Event{Op: domain.OpRulingDeleted, TraceID: trace.HexID(), SpanID: spanID, Name: name}
	var old domain.Value
	found = tx.Get(`DELETE FROM rulings WHERE project = ? AND trace = ? AND name = ? AND part = ?
		RETURNING author, data_type, number, category, comment`,
		db.Args(tx.Project, trace.Key, name, spanID), &e.Author, &old.Type, &old.Number, &old.Text, &e.OldComment)
	if found {
		e.OldValue = old.JSON()
	}
	return e, found
}

// DeleteRuling withdraws a ruling.
func (s Service) DeleteRuling(
	ctx context.Context,
	caller domain.Caller,
	traceID, spanID, name string,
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
		found := withdrawRuling(tx, trace, spanID, domain.Label(name))
		if !found {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no ruling on this name")
		}
		return domain.Deleted{Deleted: name}, nil
	})
}

func withdrawRuling(tx *store.Tx, trace *traces.Row, spanID, name string) (found bool) {
	e, found := takeRuling(tx, trace, spanID, name)
	if found {
		history.Record(tx, e)
		refreshDisputed(tx, trace.Key)
		ReleaseUnlessJudged(tx, trace.Key)
	}
	return found
}

// findRuling returns nil if there is none.
func findRuling(tx *store.Tx, trace *traces.Row, spanID, name string) *domain.Ruling {
	for _, ruling := range RulingsOn(tx, trace.Key) {
		if ruling.Name == name && domain.OrZero(ruling.SpanID) == spanID {
			return &ruling
		}
	}
	return nil
}
