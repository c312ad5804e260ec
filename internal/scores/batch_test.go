package scores_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/apitest"
)

func labelBy(author string, trace uint64, value any) domain.NewScore {
	score := domain.NewScore{TraceID: TraceID(trace)}
	score.Name = "quality"
	score.Value = apitest.ValueOf(value)
	if author != "" {
		score.Author = &domain.ImportedAuthor{Name: author, Kind: domain.Person}
	}
	return score
}

func setScores(w *apitest.World, scores ...domain.NewScore) domain.ScoreCounts {
	w.T.Helper()
	return Must(w.Lead.SetScores(w.T.Context(), scores))(w.T)
}

func feedOf(w *apitest.World) []domain.Change {
	return Must(w.Lead.Changes(w.T.Context(), domain.ChangeQuery{Limit: 1000}))(w.T).Changes
}

func TestImportedScoresKeepTheirAuthorsCommentsAndDates(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		w.Chats(1, 2)
		namesake := w.Reviewer("Reviewer A")
		dated := labelBy("Reviewer A", 1, 4)
		dated.Comment = "Clear"
		dated.CreatedAt = w.Now().AddDate(-1, 0, 0).UTC()
		labels := []domain.NewScore{dated, labelBy("Reviewer B", 1, 2), labelBy("reviewer b", 2, 2)}
		Equal(t, "the counts", setScores(w, labels...), domain.ScoreCounts{Created: 3})

		stored := w.AllScores(domain.ScoreQuery{})
		first := stored[0]
		Equal(t, "the score", []any{first.Author.Name, first.Author.Imported, first.Source, *first.Comment},
			[]any{"Reviewer A", true, "human", "Clear"})
		Equal(t, "its dates", []time.Time{first.CreatedAt, first.UpdatedAt}, []time.Time{dated.CreatedAt, dated.CreatedAt})
		Equal(t, "being the person with a key", first.Author.ID == namesake.Key.ID, false)
		Equal(t, "the author in another case", stored[2].Author, stored[1].Author)
		Equal(t, "the disputed", w.List(w.Lead, domain.Filter{Disputed: true}), apitest.TraceIDs(1))

		feed := feedOf(w)
		Equal(t, "the feed", []any{len(feed), feed[2].Seq, *feed[0].Score, feed[0].At.Equal(w.Now())},
			[]any{3, int64(3), first, true})
		history := Must(w.Lead.History(t.Context(), domain.HistoryQuery{Name: "quality"}))(t).Events
		Equal(t, "the history", []any{len(history), history[2].Actor.ID, *history[2].Author},
			[]any{3, w.Lead.Key.ID, first.Author})
		for _, key := range Must(w.Lead.Keys(t.Context()))(t).Keys {
			Equal(t, "being imported", key.ID == first.Author.ID, false)
		}
		w.Reviewer("Reviewer B") // the name is still free

		Equal(t, "the counts", setScores(w, labels...), domain.ScoreCounts{Unchanged: 3})
		Equal(t, "the feed", feedOf(w), feed)
		Equal(t, "the history", Must(w.Lead.History(t.Context(), domain.HistoryQuery{Name: "quality"}))(t).Events, history)

		w.InDatabase(func(tx *db.Tx) {
			Equal(t, "the traces held as judged", tx.Int(`SELECT count(*) FROM holds WHERE reason = 'judged'`), 2)
		})
	})
}

func TestManyScoresReplaceOnlyWhatIsOlder(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		w.Chats(1, 1)
		on := func(daysAgo, value int) domain.NewScore {
			score := labelBy("Reviewer A", 1, value)
			score.UpdatedAt = w.Now().AddDate(0, 0, -daysAgo)
			return score
		}
		value := func() float64 { return w.AllScores(domain.ScoreQuery{})[0].Value.Number }
		Equal(t, "the counts", setScores(w, on(5, 1), on(3, 2), on(9, 3)), domain.ScoreCounts{Created: 1, Unchanged: 2})
		Equal(t, "the value", value(), 2)
		Equal(t, "the counts", setScores(w, on(4, 4)), domain.ScoreCounts{Unchanged: 1})
		Equal(t, "the counts", setScores(w, on(1, 5)), domain.ScoreCounts{Updated: 1})
		Equal(t, "the value", value(), 5)
		Equal(t, "the changes", len(feedOf(w)), 2)
	})
}

func TestManyScoresMayBeOfSpansAndSessions(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		turn := func(trace uint64) Span {
			return Span{Trace: trace, ID: 1, Attributes: Attributes{"session.id": "chat"}}
		}
		w.SendSpans(turn(1))
		ofSpan := labelBy("", 1, 1)
		ofSpan.SpanID = SpanID(1)
		ofSession := labelBy("", 1, 1)
		ofSession.TraceID = ""
		ofSession.SessionID = "chat"
		Equal(t, "the counts", setScores(w, labelBy("", 1, 1), ofSpan, ofSession), domain.ScoreCounts{Created: 3})
		w.SendSpans(turn(2))
		ofSession.Value = domain.Number(2)
		Equal(t, "the counts", setScores(w, ofSession), domain.ScoreCounts{Updated: 1})
		stored := w.AllScores(domain.ScoreQuery{})
		Equal(t, "the scores", []any{len(stored), *stored[1].SpanID, stored[2].TraceID, stored[2].Author.ID},
			[]any{3, SpanID(1), TraceID(2), w.Lead.Key.ID})
	})
}

func TestManyScoresAreStoredAllOrNone(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		w.Chats(1, 6)
		Must(w.Lead.SetCriterion(t.Context(), "quality", domain.CriterionRule{DataType: domain.Numeric}))(t)
		good := labelBy("Reviewer A", 1, 1)
		ahead := good
		ahead.CreatedAt = w.Now().AddDate(0, 0, 2)
		many := func(count int, traceOf func(int) int) (scores []domain.NewScore) {
			for i := range count {
				score := labelBy("", uint64(traceOf(i)), 1)
				score.Name = fmt.Sprint("name", i)
				score.Comment = strings.Repeat("é", domain.MaxCommentLength)
				scores = append(scores, score)
			}
			return scores
		}
		spread := func(i int) int { return 1 + i%6 }
		for _, refused := range []struct {
			by     apitest.Actor
			scores []domain.NewScore
			want   string
		}{
			{w.Lead, []domain.NewScore{good, labelBy("", 9, 1)}, "not_found scores.1"},
			{w.Lead, []domain.NewScore{good, labelBy("", 2, "high")}, "invalid_request scores.1.value"},
			{w.Lead, []domain.NewScore{good, labelBy(" ", 2, 1)}, "invalid_request scores.1.author.name"},
			{w.Lead, []domain.NewScore{good, ahead}, "invalid_request scores.1.created_at"},
			{w.Lead, many(201, func(int) int { return 1 }), "score_limit scores.200"},
			{w.Lead, many(1001, spread), "invalid_request scores"},
			{w.Lead, nil, "invalid_request scores"},
			{w.Writer("Evaluator A"), []domain.NewScore{good}, "forbidden "},
		} {
			_, err := refused.by.SetScores(t.Context(), refused.scores)
			failure := domain.AsError(err)
			Equal(t, failure.Message, fmt.Sprint(failure.Code, " ", failure.Field), refused.want)
		}
		Equal(t, "the changes", len(feedOf(w)), 0)
		Equal(t, "the counts", setScores(w, many(1000, spread)...), domain.ScoreCounts{Created: 1000})
	})
}
