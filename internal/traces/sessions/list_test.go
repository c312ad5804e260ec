package sessions_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestASessionSumsUpAllItsTurns(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		first := turn("a/b ?", 1)
		failed := turn("a/b ?", 2)
		last := turn("a/b ?", 3)
		failed.Error = "Timed out"
		first.Attributes["gen_ai.usage.input_tokens"] = 10
		last.Attributes["gen_ai.usage.input_tokens"] = 20
		last.Attributes["gen_ai.usage.output_tokens"] = 5
		for _, span := range []Span{last, failed, first, Chat(4, "In no session", "")} {
			w.SendSpans(span)
		}
		page := DataOf[domain.SessionPage](t, w.Call(w.Lead, "GET /api/sessions?errors=true", ""))
		Equal(t, "the sessions", page, domain.SessionPage{Sessions: []domain.ListedSession{{Session: domain.Session{
			ID: "a/b ?", Turns: 3, StartedAt: Epoch.Add(time.Minute), EndedAt: Epoch.Add(3*time.Minute + time.Second),
			ErrorCount: 1, InputTokens: 30, OutputTokens: 5, LastTraceID: TraceID(3),
			InputPreview: new("Question 1"), OutputPreview: new("Answer 3"),
		}}}})
		Refused(t, w.Call(w.Lead, "GET /api/sessions?before=nonsense", ""), 422, domain.InvalidRequest, "before")
		Refused(t, w.Call(w.Lead, "GET /api/sessions?score=nonsense", ""), 422, domain.InvalidRequest, "score")
	})
}

func TestReviewFiltersLookAtTheWholeSession(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		failed := turn("scored", 1)
		failed.Error = "Timed out"
		w.SendSpans(failed, turn("scored", 2), turn("unscored", 3))
		scoreSession(w, w.Lead, "scored", false)
		list := func(filter domain.Filter) []string { return listSessions(w, w.Lead, filter, 50) }
		Equal(t, "an error in one turn, and a score on another",
			list(domain.Filter{Errors: true, Score: []string{"correct==false"}}), []string{"scored"})
		Equal(t, "not scored", list(domain.Filter{UnscoredBy: domain.Me}), []string{"unscored"})
		Equal(t, "by a word", list(domain.Filter{Q: "question 3"}), []string{"unscored"})
	})
}

func TestPagingGivesEachSessionOnceInOrder(t *testing.T) {
	InWorlds(t, func(t *testing.T, server *World) {
		orgs := 0
		rapid.Check(t, func(r *rapid.T) {
			orgs++
			w := server.NewOrg(fmt.Sprint("org ", orgs))
			var all, withErrors []string
			var spans []Span
			for i, number := range rapid.SliceOfN(rapid.IntRange(0, 7), 1, 40).Draw(r, "sessions") {
				id := fmt.Sprint("chat ", number)
				span := turn(id, uint64(i+1))
				all = toFront(all, id)
				if rapid.Bool().Draw(r, "fails") {
					span.Error = "Failed"
					withErrors = toFront(withErrors, id)
				}
				spans = append(spans, span)
			}
			w.SendSpans(spans...)
			limit := rapid.IntRange(1, 4).Draw(r, "limit")
			Equal(r, "all", listSessions(w, w.Lead, domain.Filter{}, limit), all)
			Equal(r, "with errors", listSessions(w, w.Lead, domain.Filter{Errors: true}, limit), withErrors)
		})
	})
}

func toFront(ids []string, id string) []string {
	return append([]string{id}, slices.DeleteFunc(ids, func(other string) bool { return other == id })...)
}

func TestANewTurnDoesNotTakeItsSessionOutOfThePagesToCome(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn("old", 1), turn("new", 2))
		first := Must(w.Lead.Sessions(ctx, domain.SessionQuery{Limit: 1}))(t)
		w.SendSpans(turn("old", 3))
		second := Must(w.Lead.Sessions(ctx, domain.SessionQuery{Before: *first.Older}))(t).Sessions
		Equal(t, "the second page", []any{len(second), second[0].ID, second[0].Turns}, []any{1, "old", 2})
	})
}
