package traces_test

import (
	"testing"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/traces"
)

func comment(w *World, by Actor, trace uint64, spanID, text string) domain.Score {
	judgement := domain.Judgement{Name: "tone", Value: domain.Number(1), SpanID: spanID, Comment: text}
	return Must(by.SetScore(ctx, TraceID(trace), judgement))(w.T)
}

// beforeAndAfterIndexing checks what must not depend on how far the background has come.
func beforeAndAfterIndexing(w *World, check func()) {
	check()
	Check(w.T, traces.Service{Store: w.Store}.IndexRemarks(ctx))
	check()
}

func TestSearchFindsNotesAndCommentsWithTheirPassage(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 5)
		judge := w.Judge("Judge")
		comment(w, judge, 1, SpanID(1), "It invents a Zebrafish,\nstriped.")
		comment(w, judge, 2, "", "striped") // and the other word is in another comment
		comment(w, w.Lead, 2, "", "zebrafish")
		Must(w.Lead.AddNote(ctx, TraceID(4), domain.NewNote{Text: "zebrafish are striped"}))(t)

		beforeAndAfterIndexing(w, func() {
			search := domain.Filter{Q: "zebrafish striped"}
			Equal(t, "both words in one", w.List(w.Lead, search), TraceIDs(4, 1))
			Equal(t, "with a filter", w.List(w.Lead, domain.Filter{Q: "striped", UnscoredBy: "me"}), TraceIDs(4, 1))
			Equal(t, "own text only", w.List(w.Lead, domain.Filter{Q: "striped", QIn: domain.OwnText}), nil)
			sorted := allPages(w, domain.TraceQuery{Filter: search, Sort: domain.ByTokens, Limit: 1})
			Equal(t, "sorted and paged", idsOf(sorted), TraceIDs(4, 1))

			listed := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: "zebrafish"}}))(t).Traces
			Equal(t, "in a note", *listed[0].Match,
				domain.Match{Where: domain.InNote, Text: "zebrafish", After: " are striped"})
			Equal(t, "in a comment", *listed[2].Match, domain.Match{
				SpanID: new(SpanID(1)), Where: domain.InComment,
				Before: "It invents a ", Text: "Zebrafish", After: ", striped.",
			})
		})
	})
}

func TestSearchFindsCommentsThatCameInBulk(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 3)
		comment(w, w.Lead, 1, "", "an earlier remark")
		Check(t, traces.Service{Store: w.Store}.IndexRemarks(ctx))
		label := func(trace uint64, name, text string) domain.NewScore {
			judgement := domain.Judgement{Name: name, Value: domain.Number(1), Comment: text}
			return domain.NewScore{TraceID: TraceID(trace), Judgement: judgement}
		}
		Must(w.Lead.SetScores(ctx, []domain.NewScore{
			label(1, "facts", "zebrafish"), label(2, "facts", "zebrafish"), label(3, "facts", ""), label(1, "style", "curt"),
		}))(t)
		beforeAndAfterIndexing(w, func() {
			Equal(t, "the new comments", w.List(w.Lead, domain.Filter{Q: "zebrafish"}), TraceIDs(2, 1))
			Equal(t, "the earlier one", w.List(w.Lead, domain.Filter{Q: "earlier"}), TraceIDs(1))
		})
	})
}

func TestSearchShowsNoCommentThatABlindQueueHides(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		a, b := w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B")
		comment(w, a, 1, "", "zebrafish secret")
		comment(w, a, 2, "", "zebrafish secret")
		comment(w, b, 2, "", "my zebrafish")
		w.Queue(domain.QueueChange{}, TraceID(1), TraceID(2))
		beforeAndAfterIndexing(w, func() {
			Equal(t, "the lead", w.List(w.Lead, domain.Filter{Q: "secret"}), TraceIDs(2, 1))
			Equal(t, "a reviewer", w.List(b, domain.Filter{Q: "secret"}), nil)
			listed := Must(b.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: "zebrafish"}}))(t)
			Equal(t, "their own", IDsOf(listed), TraceIDs(2))
			Equal(t, "its passage", listed.Traces[0].Match.Before, "my ")
		})
	})
}

func TestACommentsTermsGoWithIt(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 3)
		var scores []domain.Score
		for trace := range uint64(3) {
			scores = append(scores, comment(w, w.Lead, trace+1, "", "zebrafish"))
		}
		Check(t, traces.Service{Store: w.Store}.IndexRemarks(ctx))
		comment(w, w.Lead, 1, "", "")
		Must(w.Lead.DeleteScore(ctx, TraceID(2), scores[1].ID))(t)
		Must(w.Lead.DeleteTrace(ctx, TraceID(3)))(t)
		beforeAndAfterIndexing(w, func() {
			Equal(t, "search", w.List(w.Lead, domain.Filter{Q: "zebrafish"}), nil)
			w.InDatabase(func(tx *db.Tx) {
				Equal(t, "terms", tx.Int(`SELECT count(*) FROM remark_terms WHERE term >= 0`), 0)
			})
		})
	})
}

func TestASessionsMatchIsInItsFirstTurnThatHasTheWords(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := range uint64(3) {
			turn := Chat(trace+1, "question", "answer")
			turn.Attributes["session.id"] = "chat"
			w.SendSpans(turn)
		}
		comment(w, w.Lead, 2, "", "a zebrafish")
		comment(w, w.Lead, 3, "", "another zebrafish")
		page := Must(w.Lead.Sessions(ctx, domain.SessionQuery{Filter: domain.Filter{Q: "zebrafish"}}))(t)
		Equal(t, "match", *page.Sessions[0].Match, domain.TurnMatch{
			TraceID: TraceID(2), Match: domain.Match{Where: domain.InComment, Before: "a ", Text: "zebrafish"},
		})
	})
}
