package scores

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// A score has the same columns in scores and in score_changes.
const (
	scoreColumns = `project, trace, name, part, author, id, trace_id, data_type, number, category, created_at, updated_at,
		comment`
	scorePlaces  = `?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?`
	shownOfScore = `s.id, s.trace_id, s.part, s.name, s.data_type, s.number, s.category, s.comment, s.created_at,
		s.updated_at,
		s.author, COALESCE(k.name, ''), COALESCE(k.kind, '')`
	selectScores = `SELECT ` + shownOfScore + ` FROM scores s JOIN authors k ON k.id = s.author `
)

func scoreValues(tx *store.Tx, trace int64, score domain.Score) []any {
	return db.Args(tx.Project, trace, score.Name, domain.OrZero(score.SpanID), score.Author.ID, score.ID, score.TraceID,
		string(score.Value.Type),
		score.Value.Number, score.Value.Text, max(score.CreatedAt.UnixMicro(), 0), score.UpdatedAt.UnixMicro(),
		domain.OrZero(score.Comment))
}

func scanScore(row db.Row) (domain.Score, error) { return scanScoreAnd(row) }

func scanScoreAnd(row db.Row, more ...any) (score domain.Score, err error) {
	var span, comment, dataType, kind string
	var created, updated int64
	err = row.Scan(append(db.Args(&score.ID, &score.TraceID, &span, &score.Name, &dataType, &score.Value.Number,
		&score.Value.Text, &comment,
		&created, &updated, &score.Author.ID, &score.Author.Name, &kind), more...)...)
	score.SpanID, score.Comment = domain.Optional(span), domain.Optional(comment)
	score.DataType, score.Value.Type, score.Author.Kind = domain.DataType(
		dataType,
	), domain.DataType(
		dataType,
	), domain.AuthorKind(
		kind,
	)
	score.Source, score.CreatedAt, score.UpdatedAt = score.Author.Kind.Source(), store.TimeOf(
		created,
	), store.TimeOf(
		updated,
	)
	return score, err
}

// SetScore sets the caller's score of one name on a trace or a span, and reports whether it is new.
func (s Service) SetScore(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	judgement domain.Judgement,
) (score domain.Score, created bool, err error) {
	if judgement, err = judgement.Clean(); err != nil {
		return score, false, err
	}
	score, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Score, error) {
		trace, err := traces.FindTarget(tx, traceID, judgement.SpanID)
		if err != nil {
			return domain.Score{}, err
		}
		old := Mine(tx, trace.Key, judgement.SpanID, judgement.Name)
		created = old == nil
		return Set(tx, trace.Key, trace.HexID(), judgement, old)
	})
	return score, created, err
}

func Mine(tx *store.Tx, trace int64, spanID, name string) *domain.Score {
	for _, score := range db.All(tx, scanScore, selectScores+`WHERE s.project = ? AND s.trace = ? AND s.name = ?
		AND s.part = ? AND s.author = ?`,
		tx.Project, trace, name, spanID, tx.Caller.Author.ID) {
		return &score
	}
	return nil
}

// Set stores a clean judgement in place of old, with its change and its history.
func Set(
	tx *store.Tx,
	trace int64,
	traceID string,
	judgement domain.Judgement,
	old *domain.Score,
) (domain.Score, error) {
	if err := CheckCriterion(tx, judgement); err != nil {
		return domain.Score{}, err
	}
	return write(tx, trace, traceID, judgement, old)
}

// write is Set for a value that has been checked.
func write(tx *store.Tx, trace int64, traceID string, judgement domain.Judgement, old *domain.Score) (domain.Score, error) {
	author, value := tx.Caller.Author, judgement.Value
	score := domain.Score{
		TraceID: traceID, SpanID: domain.Optional(judgement.SpanID), Name: judgement.Name, DataType: value.Type,
		Value:   value,
		Comment: domain.Optional(judgement.Comment), Source: author.Kind.Source(), Author: author,
		CreatedAt: store.TimeOf(tx.Now), UpdatedAt: store.TimeOf(tx.Now),
	}
	if old == nil {
		if tx.Int(
			`SELECT count(*) FROM scores WHERE project = ? AND trace = ?`,
			tx.Project,
			trace,
		) >= domain.MaxScoresPerTrace {
			return score, domain.Errorf(domain.ScoreLimit,
				"this trace has %d scores, the most it can hold; replace or delete one", domain.MaxScoresPerTrace)
		}
		score.ID = domain.NewID("score")
		tx.Exec(`INSERT INTO scores (`+scoreColumns+`) VALUES (`+scorePlaces+`)`, scoreValues(tx, trace, score)...)
	} else {
		score.ID, score.CreatedAt = old.ID, old.CreatedAt
		tx.Exec(`UPDATE scores SET data_type = ?, number = ?, category = ?, comment = ?, updated_at = ?
			WHERE project = ? AND id = ?`,
			string(value.Type), value.Number, value.Text, judgement.Comment, tx.Now, tx.Project, score.ID)
	}
	Publish(tx, domain.ScoreUpserted, trace, score)
	if !IsUnchanged(old, judgement.Value, judgement.Comment) {
		recordScore(tx, old, &score)
	}
	HoldAsJudged(tx, trace)
	if author.Kind == domain.Person {
		refreshDisputed(tx, trace)
	}
	return score, nil
}

func IsUnchanged(score *domain.Score, value domain.Value, comment string) bool {
	return score != nil && score.Value == value && domain.OrZero(score.Comment) == comment
}

// DeleteScore deletes a score: the caller's own or, with traces:write, anyone's.
func (s Service) DeleteScore(
	ctx context.Context,
	caller domain.Caller,
	traceID, scoreID string,
) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		trace, err := traces.Find(tx, traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		wanted := store.Where(`s.project = ?`, tx.Project)
		if !caller.Can(domain.ToWrite) {
			wanted = tx.Visible()
		}
		wanted.And(`s.trace = ? AND s.id = ?`, trace.Key, domain.Label(scoreID))
		scores := db.All(tx, scanScore, selectScores+`WHERE `+wanted.SQL(), wanted.Args...)
		if len(scores) == 0 {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "this trace has no score with this id")
		}
		if scores[0].Author.ID != caller.Author.ID && !caller.Can(domain.ToWrite) {
			return domain.Deleted{}, domain.Errorf(domain.Forbidden,
				"deleting another author's score needs the scope traces:write")
		}
		Delete(tx, trace.Key, &scores[0])
		return domain.Deleted{Deleted: scoreID}, nil
	})
}

func Delete(tx *store.Tx, trace int64, score *domain.Score) {
	tx.Exec(`DELETE FROM scores WHERE project = ? AND id = ?`, tx.Project, score.ID)
	Publish(tx, domain.ScoreDeleted, trace, domain.Score{ID: score.ID, TraceID: score.TraceID})
	recordScore(tx, score, nil)
	ReleaseUnlessJudged(tx, trace)
	refreshDisputed(tx, trace)
}

// refreshDisputed keeps the disputed filter true to a trace's scores and rulings.
func refreshDisputed(tx *store.Tx, trace int64) {
	tx.Exec(`DELETE FROM disputed_traces WHERE project = ? AND trace = ?`, tx.Project, trace)
	tx.Exec(
		`INSERT INTO disputed_traces (project, trace) SELECT s.project, s.trace FROM scores s WHERE s.project = ? AND s.trace = ?
		AND (SELECT kind FROM authors WHERE id = s.author) = 'person'
		AND NOT `+store.Exists(
			`rulings r WHERE r.project = s.project AND r.trace = s.trace AND r.name = s.name
		AND r.part = s.part AND r.data_type = s.data_type`,
		)+`
		GROUP BY s.project, s.trace, s.name, s.part, s.data_type
		HAVING min(s.number) <> max(s.number) OR min(s.category) <> max(s.category) LIMIT 1`,
		tx.Project,
		trace,
	)
}

// recordScore records a score being set (no old), changed, or deleted (no current).
func recordScore(tx *store.Tx, old, current *domain.Score) {
	e, score := history.Event{Op: domain.OpScoreChanged}, current
	if old == nil {
		e.Op = domain.OpScoreSet
	} else {
		e.OldValue, e.OldComment = old.Value.JSON(), domain.OrZero(old.Comment)
	}
	if current == nil {
		e.Op, score = domain.OpScoreDeleted, old
	} else {
		e.NewValue, e.NewComment = current.Value.JSON(), domain.OrZero(current.Comment)
	}
	e.Author, e.TraceID, e.SpanID, e.Name = score.Author.ID, score.TraceID, domain.OrZero(score.SpanID), score.Name
	history.Record(tx, e)
}
