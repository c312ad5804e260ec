package scores

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

var scoreID = regexp.MustCompile(`^score_[0-9a-f]{20}$`)

// Scores lists one page of scores by id. The first page's place in the feed travels in the cursor.
func (s Service) Scores(ctx context.Context, caller domain.Caller, query domain.ScoreQuery) (domain.ScorePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.ScorePage, err error) {
		seq, after, _ := strings.Cut(query.After, "-")
		if query.After == "" {
			result.SnapshotSeq = FeedSeq(tx)
		} else if store.ParseCursor("after", "s", seq, &result.SnapshotSeq) != nil || !scoreID.MatchString(after) {
			return result, store.BadCursor("after")
		}
		wanted := tx.Visible()
		order := `s.id`
		if query.Name != "" {
			if err := domain.CheckScoreName("name", query.Name); err != nil {
				return result, err
			}
			wanted.And(`s.name = ?`, query.Name)
		}
		if query.Author != "" {
			wanted.And(`s.author = ?`, tx.AuthorID(query.Author))
		}
		if query.Trace != "" {
			trace, err := traces.Find(tx, query.Trace)
			if domain.HasCode(err, domain.NotFound) {
				return result, nil
			} else if err != nil {
				return result, err
			}
			wanted.And(`s.trace = ?`, trace.Key)
			order = `(s.id || '')` // an expression, so that the trace's few rows are sorted and no index on id is walked
		}
		wanted.And(order+` > ?`, after)
		var more bool
		result.Scores, more = store.Page(db.All(tx, scanScore,
			selectScores+`WHERE `+wanted.SQL()+` ORDER BY `+order+` LIMIT ?`, wanted.With(query.Limit+1)...), query.Limit)
		if more {
			result.Next = new(*store.MakeCursor("s", result.SnapshotSeq) + "-" + result.Scores[query.Limit-1].ID)
		}
		return result, nil
	})
}

// On lists the visible scores of some traces, oldest first.
func On(tx *store.Tx, keys ...int64) []domain.Score {
	return scoresWhere(tx, "", store.Where(`s.trace IN (?)`, db.In(keys)))
}

func scoresWhere(tx *store.Tx, index string, rows *store.Conditions) []domain.Score {
	wanted := tx.Visible().And(rows.SQL(), rows.Args...)
	scores := db.All(tx, scanScore, `SELECT `+shownOfScore+` FROM scores s `+index+` JOIN authors k ON k.id = s.author
		WHERE `+wanted.SQL(), wanted.Args...)
	slices.SortFunc(scores, func(a, b domain.Score) int { return strings.Compare(a.ID, b.ID) })
	return scores
}

func ByTraceID(tx *store.Tx, keys []int64) map[string][]domain.Score {
	scores := map[string][]domain.Score{}
	for _, score := range On(tx, keys...) {
		scores[score.TraceID] = append(scores[score.TraceID], score)
	}
	return scores
}

// Annotations returns a trace's scores, corrections and rulings.
func (s Service) Annotations(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	viewpoint domain.Viewpoint,
) (domain.Annotations, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Annotations, error) {
		trace, err := traces.Find(tx, traceID)
		if err != nil {
			return domain.Annotations{}, err
		}
		if err := tx.SeeFrom(viewpoint); err != nil {
			return domain.Annotations{}, err
		}
		return domain.Annotations{
			Scores:      On(tx, trace.Key),
			Corrections: CorrectionsOn(tx, trace.Key),
			Rulings:     RulingsOn(tx, trace.Key),
			Blind:       tx.HidesOthersOn(trace.Key),
		}, nil
	})
}
