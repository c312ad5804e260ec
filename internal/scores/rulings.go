package scores

import (
	"cmp"
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// RulingsOn lists the visible rulings of some traces, oldest first. Those on pairs are of neither trace.
func RulingsOn(tx *store.Tx, keys ...int64) []domain.Ruling {
	return rulingsWhere(tx, "", store.Where(`s.trace IN (?) AND s.part NOT LIKE 'pair:%'`, db.In(keys)))
}

// RulingsAbout lists the visible rulings of one target, oldest first.
func RulingsAbout(tx *store.Tx, target store.Target) []domain.Ruling {
	return rulingsWhere(tx, tx.IndexFor("rulings", target.Part), tx.About(target))
}

func rulingsWhere(tx *store.Tx, index string, rows *store.Conditions) []domain.Ruling {
	wanted := tx.Visible().And(rows.SQL(), rows.Args...)
	return db.All(tx, scanRuling, `SELECT s.trace_id, s.part, s.name, s.data_type, s.number, s.category, s.comment,
			s.updated_at, k.id, k.name, k.kind, k.imported
		FROM rulings s `+index+` JOIN authors k ON k.id = s.author
		WHERE `+wanted.SQL()+` ORDER BY s.updated_at, s.name, s.part`, wanted.Args...)
}

func scanRuling(row db.Row) (ruling domain.Ruling, err error) {
	var part domain.TracePart
	var comment string
	var updated int64
	err = row.Scan(&ruling.TraceID, &part, &ruling.Name, &ruling.DataType, &ruling.Value.Number, &ruling.Value.Text,
		&comment, &updated, &ruling.Author.ID, &ruling.Author.Name, &ruling.Author.Kind, &ruling.Author.Imported)
	ruling.SpanID = part.SpanID()
	ruling.SessionID = part.SessionID()
	ruling.OtherTraceID = part.OtherTraceID()
	ruling.Comment = domain.Optional(comment)
	ruling.Value.Type = ruling.DataType
	ruling.UpdatedAt = store.TimeOf(updated)
	return ruling, err
}

// findRuling returns nil if there is none.
func findRuling(tx *store.Tx, target store.Target, name string) *domain.Ruling {
	rulings := rulingsWhere(tx, tx.IndexFor("rulings", target.Part), tx.About(target).And(`s.name = ?`, name))
	if len(rulings) == 0 {
		return nil
	}
	return &rulings[0]
}

// SetRuling gives the final word on one name of a target, and reports whether there was none before. No score changes.
func (s Service) SetRuling(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	judgement domain.Judgement,
) (ruling domain.Ruling, created bool, err error) {
	judgement, err = judgement.Clean()
	if err != nil {
		return ruling, false, err
	}
	ruling, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Ruling, error) {
		target, err := traces.FindPart(tx, traceID, judgement.Part())
		if err != nil {
			return domain.Ruling{}, err
		}
		if err := cmp.Or(CheckCriterion(tx, judgement), checkRulingType(tx, target, judgement)); err != nil {
			return domain.Ruling{}, err
		}
		created = SetRuling(tx, target, judgement)
		return domain.OrZero(findRuling(tx, target, judgement.Name)), nil
	})
	return ruling, created, err
}

// SetRuling stores a clean judgement as the target's ruling, and reports whether there was none before.
func SetRuling(tx *store.Tx, target store.Target, judgement domain.Judgement) (created bool) {
	event, oldTrace := takeRuling(tx, target, judgement.Name)
	value := judgement.Value
	tx.Exec(`INSERT INTO rulings (project, trace, name, part, trace_id, author, data_type, number, category, updated_at,
			comment)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Project, target.Trace, judgement.Name, string(target.Part), target.TraceID, tx.Caller.Author.ID,
		string(value.Type), value.Number, value.Text, tx.Now, judgement.Comment)
	event.Op, event.TraceID = domain.OpRulingSet, target.TraceID
	event.Author = cmp.Or(event.Author, tx.Caller.Author.ID) // whose ruling it replaces, if any
	event.NewValue = value.JSON()
	event.NewComment = judgement.Comment
	history.Record(tx, event)
	refreshDisputed(tx, target)
	holdTarget(tx, target)
	if oldTrace != 0 && oldTrace != target.Trace {
		ReleaseUnlessJudged(tx, oldTrace)
	}
	return oldTrace == 0
}

// takeRuling deletes a ruling. It returns the event that says so, and the ruling's trace, or 0 if there was none.
func takeRuling(tx *store.Tx, target store.Target, name string) (event history.Event, trace int64) {
	event = history.Event{Op: domain.OpRulingDeleted, Part: target.Part, Name: name}
	about := tx.About(target).And(`s.name = ?`, name)
	var old domain.Value
	found := tx.Get(`DELETE FROM rulings AS s WHERE `+about.SQL()+`
		RETURNING trace, trace_id, author, data_type, number, category, comment`, about.Args,
		&trace, &event.TraceID, &event.Author, &old.Type, &old.Number, &old.Text, &event.OldComment)
	if found {
		event.OldValue = old.JSON()
	}
	return event, trace
}

// DeleteRuling withdraws a ruling.
func (s Service) DeleteRuling(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	part domain.TracePart,
	name string,
) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		trace, err := traces.Find(tx, traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		found := withdrawRuling(tx, trace.Target(part), domain.Label(name))
		if !found {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "there is no ruling on this name")
		}
		return domain.Deleted{Deleted: name}, nil
	})
}

func withdrawRuling(tx *store.Tx, target store.Target, name string) (found bool) {
	event, trace := takeRuling(tx, target, name)
	if trace == 0 {
		return false
	}
	history.Record(tx, event)
	refreshDisputed(tx, target)
	releaseTarget(tx, store.Target{Trace: trace, Part: target.Part})
	return true
}
