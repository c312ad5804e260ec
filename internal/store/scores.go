package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// A score has the same columns in scores and in score_changes.
const (
	scoreColumns = `org, trace, name, span_id, author, id, trace_id, data_type, number, category, created_at, updated_at, comment`
	scorePlaces  = `?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?`
	shownOfScore = `s.id, s.trace_id, s.span_id, s.name, s.data_type, s.number, s.category, s.comment, s.created_at, s.updated_at,
		s.author, COALESCE(k.name, ''), COALESCE(k.kind, '')`
	selectScores = `SELECT ` + shownOfScore + ` FROM scores s JOIN api_keys k ON k.id = s.author `
)

func (tx *tx) scoreValues(trace int64, score domain.Score) []any {
	return db.Args(tx.org, trace, score.Name, domain.OrZero(score.SpanID), score.Author.ID, score.ID, score.TraceID, string(score.Value.Type),
		score.Value.Number, score.Value.Text, max(score.CreatedAt.UnixMicro(), 0), score.UpdatedAt.UnixMicro(), domain.OrZero(score.Comment))
}

func scanScore(row db.Row) (domain.Score, error) { return scanScoreAnd(row) }

func scanScoreAnd(row db.Row, more ...any) (score domain.Score, err error) {
	var span, comment, dataType, kind string
	var created, updated int64
	err = row.Scan(append(db.Args(&score.ID, &score.TraceID, &span, &score.Name, &dataType, &score.Value.Number, &score.Value.Text, &comment,
		&created, &updated, &score.Author.ID, &score.Author.Name, &kind), more...)...)
	score.SpanID, score.Comment = domain.Optional(span), domain.Optional(comment)
	score.DataType, score.Value.Type, score.Author.Kind = domain.DataType(dataType), domain.DataType(dataType), domain.AuthorKind(kind)
	score.Source, score.CreatedAt, score.UpdatedAt = score.Author.Kind.Source(), timeOf(created), timeOf(updated)
	return score, err
}

// SetScore sets the caller's score of one name on a trace or a span, and reports whether it is new.
func (s *Store) SetScore(ctx context.Context, caller domain.Caller, traceID string, judgement domain.Judgement) (score domain.Score, created bool, err error) {
	if judgement, err = judgement.Clean(); err != nil {
		return score, false, err
	}
	score, err = write(ctx, s, caller, toReview, func(tx *tx) (domain.Score, error) {
		trace, err := tx.target(traceID, judgement.SpanID)
		if err != nil {
			return domain.Score{}, err
		}
		old := tx.myScore(trace.arrival, judgement.SpanID, judgement.Name)
		created = old == nil
		return tx.setScore(trace.arrival, trace.hexID(), judgement, old)
	})
	return score, created, err
}

func (tx *tx) myScore(trace int64, spanID, name string) *domain.Score {
	for _, score := range db.All(tx.Tx, scanScore, selectScores+`WHERE s.org = ? AND s.trace = ? AND s.name = ? AND s.span_id = ? AND s.author = ?`,
		tx.org, trace, name, spanID, tx.caller.Author.ID) {
		return &score
	}
	return nil
}

// setScore stores a clean judgement in place of old, with its change and its history.
func (tx *tx) setScore(trace int64, traceID string, judgement domain.Judgement, old *domain.Score) (domain.Score, error) {
	if err := tx.fitsCriterion(judgement); err != nil {
		return domain.Score{}, err
	}
	author, value := tx.caller.Author, judgement.Value
	score := domain.Score{
		TraceID: traceID, SpanID: domain.Optional(judgement.SpanID), Name: judgement.Name, DataType: value.Type, Value: value,
		Comment: domain.Optional(judgement.Comment), Source: author.Kind.Source(), Author: author, CreatedAt: timeOf(tx.now), UpdatedAt: timeOf(tx.now),
	}
	if old == nil {
		if tx.Int(`SELECT count(*) FROM scores WHERE org = ? AND trace = ?`, tx.org, trace) >= domain.MaxScoresPerTrace {
			return score, domain.Errorf(domain.ScoreLimit, "this trace has %d scores, the most it can hold; replace or delete one", domain.MaxScoresPerTrace)
		}
		score.ID = domain.NewID("score")
		tx.Exec(`INSERT INTO scores (`+scoreColumns+`) VALUES (`+scorePlaces+`)`, tx.scoreValues(trace, score)...)
	} else {
		score.ID, score.CreatedAt = old.ID, old.CreatedAt
		tx.Exec(`UPDATE scores SET data_type = ?, number = ?, category = ?, comment = ?, updated_at = ? WHERE org = ? AND id = ?`,
			string(value.Type), value.Number, value.Text, judgement.Comment, tx.now, tx.org, score.ID)
	}
	tx.publish(domain.ScoreUpserted, trace, score)
	if !says(old, judgement.Value, judgement.Comment) {
		tx.recordScore(old, &score)
	}
	if author.Kind == domain.Person {
		tx.refreshDisputed(trace)
	}
	return score, nil
}

func says(score *domain.Score, value domain.Value, comment string) bool {
	return score != nil && score.Value == value && domain.OrZero(score.Comment) == comment
}

// DeleteScore deletes a score: the caller's own or, with traces:write, anyone's.
func (s *Store) DeleteScore(ctx context.Context, caller domain.Caller, traceID, scoreID string) (domain.Deleted, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Deleted, error) {
		trace, err := tx.trace(traceID)
		if err != nil {
			return domain.Deleted{}, err
		}
		wanted := where(`s.org = ?`, tx.org)
		if !caller.Can(domain.ToWrite) {
			wanted = tx.visible()
		}
		wanted.and(`s.trace = ? AND s.id = ?`, trace.arrival, domain.Label(scoreID))
		scores := db.All(tx.Tx, scanScore, selectScores+`WHERE `+wanted.sql(), wanted.args...)
		if len(scores) == 0 {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "this trace has no score with this id")
		}
		if scores[0].Author.ID != caller.Author.ID && !caller.Can(domain.ToWrite) {
			return domain.Deleted{}, domain.Errorf(domain.Forbidden, "deleting another author's score needs the scope traces:write")
		}
		tx.deleteScore(trace.arrival, &scores[0])
		return domain.Deleted{Deleted: scoreID}, nil
	})
}

func (tx *tx) deleteScore(trace int64, score *domain.Score) {
	tx.Exec(`DELETE FROM scores WHERE org = ? AND id = ?`, tx.org, score.ID)
	tx.publish(domain.ScoreDeleted, trace, domain.Score{ID: score.ID, TraceID: score.TraceID})
	tx.recordScore(score, nil)
	tx.refreshDisputed(trace)
}

// refreshDisputed keeps the disputed filter true to a trace's scores and rulings.
func (tx *tx) refreshDisputed(trace int64) {
	tx.Exec(`DELETE FROM disputed_traces WHERE org = ? AND trace = ?`, tx.org, trace)
	tx.Exec(`INSERT INTO disputed_traces (org, trace) SELECT s.org, s.trace FROM scores s WHERE s.org = ? AND s.trace = ?
		AND (SELECT kind FROM api_keys WHERE id = s.author) = 'person'
		AND NOT `+exists(`rulings r WHERE r.org = s.org AND r.trace = s.trace AND r.name = s.name AND r.span_id = s.span_id AND r.data_type = s.data_type`)+`
		GROUP BY s.org, s.trace, s.name, s.span_id, s.data_type HAVING min(s.number) <> max(s.number) OR min(s.category) <> max(s.category) LIMIT 1`, tx.org, trace)
}
