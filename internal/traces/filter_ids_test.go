package traces_test

import (
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestSearchTakesASessionsIDAndLinks(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace, session := range []string{"chat/7f 85", "chat/7f 85", "other"} {
			turn := Chat(uint64(trace+1), "question", "answer")
			turn.Attributes["session.id"] = session
			w.SendSpans(turn)
		}
		for typed, want := range map[string][]string{
			`"chat/7f 85"`: TraceIDs(2, 1),
			"chat/7f":      nil,
			w.URL + "/sessions?id=chat%2F7f+85&turn=" + TraceID(1): TraceIDs(2, 1),
			w.URL + "/traces/" + TraceID(3) + "?span=" + SpanID(1): TraceIDs(3),
			w.URL + "/queues": nil,
		} {
			Equal(t, typed, w.List(w.Lead, domain.Filter{Q: typed}), want)
		}
		Equal(t, "with a filter", w.List(w.Lead, domain.Filter{Q: "other", Errors: true}), nil)
		Equal(t, "own text only", w.List(w.Lead, domain.Filter{Q: "other", QIn: domain.OwnText}), nil)
		page := Must(w.Lead.Sessions(ctx, domain.SessionQuery{Filter: domain.Filter{Q: "chat/7f 85"}}))(t)
		Equal(t, "sessions", len(page.Sessions), 1)
	})
}
