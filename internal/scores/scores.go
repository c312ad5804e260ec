package scores

import (
	"context"
	"strings"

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
		s.author, COALESCE(k.name, ''), COALESCE(k.kind, ''), COALESCE(k.imported, FALSE)`
	selectScores = `SELECT ` + shownOfScore + ` FROM scores s JOIN authors k ON k.id = s.author `
)

var scoreColumnList = strings.Fields(strings.ReplaceAll(scoreColumns, ",", " "))

func scoreValues(tx *store.Tx, trace int64, score domain.Score) []any {
	return db.Args(tx.Project, trace, score.Name, string(score.Part()), score.Author.ID, score.ID, score.TraceID,
		string(score.Value.Type), score.Value.Number, score.Value.Text,
		max(score.CreatedAt.UnixMicro(), 0), score.UpdatedAt.UnixMicro(), domain.OrZero(score.Comment))
}

func scanScore(row db.Row) (domain.Score, error) { return scanScoreAnd(row) }

func scanScoreAnd(row db.Row, more ...any) (score domain.Score, err error) {
	var part, comment, dataType, kind string
	var created, updated int64
	columns := db.Args(&score.ID, &score.TraceID, &part, &score.Name, &dataType, &score.Value.Number, &score.Value.Text,
		&comment, &created, &updated, &score.Author.ID, &score.Author.Name, &kind, &score.Author.Imported)
	err = row.Scan(append(columns, more...)...)
	score.SpanID = domain.TracePart(part).SpanID()
	score.SessionID = domain.TracePart(part).SessionID()
	score.OtherTraceID = domain.TracePart(part).OtherTraceID()
	score.Comment = domain.Optional(comment)
	score.DataType = domain.DataType(dataType)
	score.Value.Type = score.DataType
	score.Author.Kind = domain.AuthorKind(kind)
	score.Source = score.Author.Kind.Source()
	score.CreatedAt = store.TimeOf(created)
	score.UpdatedAt = store.TimeOf(updated)
	return score, err
}

// SetScore sets the caller's score of one name on a trace, a span or a session, and reports whether it is new.
func (s Service) SetScore(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	judgement domain.Judgement,
) (score domain.Score, created bool, err error) {
	judgement, err = judgement.Clean()
	if err != nil {
		return score, false, err
	}
	score, err = store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Score, error) {
		target, err := traces.FindPart(tx, traceID, judgement.Part())
		if err != nil {
			return domain.Score{}, err
		}
		old := Mine(tx, target, judgement.Name)
		created = old == nil
		return Set(tx, target, judgement, old)
	})
	return score, created, err
}

// Mine is the caller's score of one name, or nil.
func Mine(tx *store.Tx, target store.Target, name string) *domain.Score {
	mine := tx.About(target).And(`s.name = ? AND s.author = ?`, name, tx.Caller.Author.ID)
	query := selectScores
	if target.Part.IsPair() {
		query = selectPreferences
	}
	score, found := db.One(tx, scanScore, query+`WHERE `+mine.SQL(), mine.Args...)
	if !found {
		return nil
	}
	return &score
}

// Set stores a clean judgement of a target in place of old, with its change and its history.
func Set(tx *store.Tx, target store.Target, judgement domain.Judgement, old *domain.Score) (domain.Score, error) {
	if err := CheckValue(tx, target.Part, judgement); err != nil {
		return domain.Score{}, err
	}
	return write(tx, target, judgement, old)
}

// write is Set for a value that has been checked.
func write(tx *store.Tx, target store.Target, judgement domain.Judgement, old *domain.Score) (domain.Score, error) {
	score := newScore(tx, target, judgement, tx.Caller.Author)
	if old == nil {
		score.ID = newScoreID(target.Part)
	} else {
		score.ID = old.ID
		score.CreatedAt = old.CreatedAt
	}
	return score, Put(tx, target, score, old)
}

// newScore is a score given now, with no id yet.
func newScore(tx *store.Tx, target store.Target, judgement domain.Judgement, author domain.Author) domain.Score {
	value := judgement.Value
	return domain.Score{
		TraceID: target.TraceID, SpanID: target.Part.SpanID(), SessionID: target.Part.SessionID(),
		OtherTraceID: target.Part.OtherTraceID(),
		Name:         judgement.Name, DataType: value.Type, Value: value, Comment: domain.Optional(judgement.Comment),
		Source: author.Kind.Source(), Author: author, CreatedAt: store.TimeOf(tx.Now), UpdatedAt: store.TimeOf(tx.Now),
	}
}

// Put stores any author's score as it is, in place of old, with its change and its history.
func Put(tx *store.Tx, target store.Target, score domain.Score, old *domain.Score) error {
	isNewToTrace := old == nil || old.TraceID != target.TraceID
	if isNewToTrace {
		if err := checkRoom(tx, target); err != nil {
			return err
		}
	}
	if score.Author.Kind == domain.Person {
		traces.AddHold(tx, traces.Judged, traces.KeysIn(tx, target)...)
	}
	table := store.ScoreTable(target.Part.IsPair())
	if old == nil {
		tx.Exec(`INSERT INTO `+table+` (`+scoreColumns+`) VALUES (`+scorePlaces+`)`,
			scoreValues(tx, target.Trace, score)...)
	} else {
		tx.Exec(`UPDATE `+table+` SET data_type = ?, number = ?, category = ?, comment = ?, updated_at = ?
			WHERE project = ? AND id = ?`,
			string(score.Value.Type), score.Value.Number, score.Value.Text, domain.OrZero(score.Comment),
			score.UpdatedAt.UnixMicro(), tx.Project, score.ID)
		if isNewToTrace {
			moveToTurn(tx, score.ID, target)
		}
	}
	if !target.Part.IsPair() {
		Publish(tx, domain.ScoreUpserted, target.Trace, score)
		if score.Comment != nil || domain.OrZero(old).Comment != nil {
			traces.RemarksChanged(tx, target.Trace)
		}
	}
	if !IsUnchanged(old, score.Value, domain.OrZero(score.Comment)) {
		history.Record(tx, scoreEvent(old, &score))
	}
	if score.Author.Kind == domain.Person {
		refreshDisputed(tx, target)
	}
	return nil
}

func newScoreID(part domain.TracePart) string {
	if part.IsPair() {
		return domain.NewID("pref")
	}
	return domain.NewID("score")
}

// checkRoom refuses one more score of a trace, or preference of a pair, past the limit.
func checkRoom(tx *store.Tx, target store.Target) error {
	full := "this trace has %d scores"
	counted := store.Where(`s.project = ? AND s.trace = ?`, tx.Project, target.Trace)
	if target.Part.IsPair() {
		full = "this pair has %d preferences"
		counted = tx.About(target)
	}
	query := `SELECT count(*) FROM ` + store.ScoreTable(target.Part.IsPair()) + ` s WHERE ` + counted.SQL()
	if tx.Int(query, counted.Args...) < domain.MaxScoresPerTrace {
		return nil
	}
	return errFull(full)
}

// moveToTurn follows a session that has been scored again since it went on.
func moveToTurn(tx *store.Tx, scoreID string, target store.Target) {
	from := tx.Int(`SELECT trace FROM scores WHERE project = ? AND id = ?`, tx.Project, scoreID)
	tx.Exec(`UPDATE scores SET trace = ?, trace_id = ? WHERE project = ? AND id = ?`,
		target.Trace, target.TraceID, tx.Project, scoreID)
	traces.RemarksChanged(tx, from)
	ReleaseUnlessJudged(tx, from)
	RefreshDisputed(tx, []int64{from})
}

// IsUnchanged reports whether there is a score, and it says just this.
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
		Delete(tx, &scores[0])
		return domain.Deleted{Deleted: scoreID}, nil
	})
}

// Delete deletes a score, with its change and its history.
func Delete(tx *store.Tx, score *domain.Score) {
	target := store.Target{TraceID: score.TraceID, Part: score.Part()}
	table := store.ScoreTable(target.Part.IsPair())
	target.Trace = tx.Int(`DELETE FROM `+table+` WHERE project = ? AND id = ? RETURNING trace`, tx.Project, score.ID)
	if !target.Part.IsPair() {
		Publish(tx, domain.ScoreDeleted, target.Trace, domain.Score{ID: score.ID, TraceID: score.TraceID})
		if score.Comment != nil {
			traces.RemarksChanged(tx, target.Trace)
		}
	}
	history.Record(tx, scoreEvent(score, nil))
	releaseTarget(tx, target)
	refreshDisputed(tx, target)
}

// scoreEvent is the history of a score being set (no old), changed, or deleted (no current).
func scoreEvent(old, current *domain.Score) history.Event {
	e := history.Event{Op: domain.OpScoreChanged}
	score := current
	if old == nil {
		e.Op = domain.OpScoreSet
	} else {
		e.OldValue = old.Value.JSON()
		e.OldComment = domain.OrZero(old.Comment)
	}
	if current == nil {
		e.Op, score = domain.OpScoreDeleted, old
	} else {
		e.NewValue = current.Value.JSON()
		e.NewComment = domain.OrZero(current.Comment)
	}
	e.Author = score.Author.ID
	e.TraceID = score.TraceID
	e.Part = score.Part()
	e.Name = score.Name
	if e.Part.IsPair() {
		e.Op = preferenceOps[e.Op]
	}
	return e
}
