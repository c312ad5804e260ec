package sessions_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func sessionQueue(w *World, settings domain.QueueChange, sessions ...string) string {
	w.T.Helper()
	settings.Kind = new(domain.SessionQueue)
	queue := w.Queue(settings)
	if len(sessions) > 0 {
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Sessions: sessions}))(w.T)
	}
	return queue
}

func withRule(rule domain.QueueRule) domain.QueueChange {
	return domain.QueueChange{Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: &rule}}
}

// sendNow sends a turn that has only just ended.
func sendNow(w *World, span Span) {
	w.Pass(time.Second)
	span.End = time.Duration(w.Elapsed.Load())
	span.Start = span.End - time.Second
	w.SendSpans(span)
}

func TestASessionIsServedOnceQuietAndThenStaysAsItWas(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		settings := withRule(domain.QueueRule{Filter: domain.Filter{Errors: true}})
		settings.ReviewsPerItem = new(2)
		queue := sessionQueue(w, settings)
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		failed := turn("chat", 1)
		failed.Error = "Timed out"
		sendNow(w, failed)
		sendNow(w, turn("without errors", 9))
		for trace := uint64(2); trace <= 3; trace++ {
			w.Pass(4 * time.Minute)
			Equal(t, "while it goes on", *Must(a.Claim(ctx, queue))(t).Reason, domain.NothingLeft{Items: 1, StillGoing: 1})
			sendNow(w, turn("chat", trace))
		}
		w.Pass(5 * time.Minute)
		item := w.Claim(a, queue)
		Equal(t, "once it is quiet", []string{*item.SessionID, item.TraceID}, []string{"chat", TraceID(3)})
		score := w.Submit(a, queue, item, true).Scores[0]
		Equal(t, "the score", []string{*score.SessionID, score.TraceID}, []string{"chat", TraceID(3)})

		failed = turn("chat", 4)
		failed.Error = "Timed out again"
		sendNow(w, failed)
		w.Pass(time.Minute)
		Equal(t, "what the second reviewer gets", w.Claim(b, queue).TraceID, TraceID(3))
		Equal(t, "items", Must(w.Lead.Queue(ctx, queue))(t).Counts.Items, 1)

		Must(w.Lead.RemoveItem(ctx, queue, item.ID))(t)
		sendNow(w, turn("chat", 5))
		w.Pass(time.Minute)
		Equal(t, "items, once a lead took it out", Must(w.Lead.Queue(ctx, queue))(t).Counts.Items, 0)
	})
}

func TestFillingAQueueOfSessions(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		var spans []Span
		for trace := range uint64(200) {
			spans = append(spans, turn(fmt.Sprint("chat ", trace%100), trace+1))
		}
		w.SendSpans(spans...)
		queue := sessionQueue(w, domain.QueueChange{})
		ofTraces := w.Queue(domain.QueueChange{})
		add := func(queue, body string) Reply { return w.Call(w.Lead, "POST /api/queues/"+queue+"/items", body) }
		Equal(t, "by id", DataOf[domain.Added](t, add(queue, `{"sessions":["chat 1","chat 1"]}`)),
			domain.Added{Added: 1, Already: 1})
		w.SendSpans(turn("chat 1", 500))
		Equal(t, "again after another turn", DataOf[domain.Added](t, add(queue, `{"sessions":["chat 1"]}`)).Already, 1)
		half := DataOf[domain.Added](t, add(queue, `{"filter":{},"sample":0.5,"seed":1,"dry_run":true}`))
		if half.Added < 35 || half.Added > 65 {
			t.Errorf("half of 100 sessions is %d", half.Added)
		}
		Equal(t, "all", DataOf[domain.Added](t, add(queue, `{"filter":{}}`)), domain.Added{Added: 99, Already: 1})

		Refused(t, add(queue, `{"sessions":["missing"]}`), 404, domain.NotFound, "missing")
		Refused(t, add(queue, `{"traces":["`+TraceID(1)+`"]}`), 422, domain.InvalidRequest, "queue of sessions")
		Refused(t, add(ofTraces, `{"sessions":["chat 1"]}`), 422, domain.InvalidRequest, "kind")
		Refused(t, w.Call(w.Lead, "PATCH /api/queues/"+queue, `{"kind":"traces"}`), 422, domain.InvalidRequest, "kind")
		Refused(t, w.Call(w.Lead, "POST /api/queues", `{"name":"q","criteria":["a"],"kind":"chats"}`),
			422, domain.InvalidRequest, "kind")
	})
}

func TestAQueueKeepsEveryTurnOfItsSessions(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendNow(w, turn("chat", 1))
		queue := sessionQueue(w, domain.QueueChange{}, "chat")
		sendNow(w, turn("chat", 2))
		w.Pass(time.Minute)
		w.Claim(w.Lead, queue)
		w.Pass(2 * Retention)
		Equal(t, "while it is queued", w.List(w.Lead, domain.Filter{}), TraceIDs(2, 1))
		Must(w.Lead.DeleteQueue(ctx, queue))(t)
		w.Pass(2 * Retention)
		Equal(t, "afterwards", w.List(w.Lead, domain.Filter{}), nil)
	})
}

func TestABlindQueueHidesWhatWasSaidOfAnyTurn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendNow(w, turn("chat", 1))
		scoreSession(w, w.Judge("Judge"), "chat", false)
		w.Score(w.Lead, 1, "correct", false)
		sendNow(w, turn("chat", 2))
		queue := sessionQueue(w, domain.QueueChange{}, "chat")
		w.Pass(time.Minute)
		reviewer := w.Reviewer("Reviewer")
		seen := func() []any {
			page := Must(reviewer.Turns(ctx, turnsOfChat("", 0)))(t)
			listed := listSessions(w, reviewer, domain.Filter{Score: []string{"correct==false"}}, 50)
			return []any{page.Blind, len(page.Scores), len(page.Turns[0].Scores), len(listed)}
		}
		Equal(t, "before the review", seen(), []any{true, 0, 0, 0})
		w.Submit(reviewer, queue, w.Claim(reviewer, queue), true)
		Equal(t, "after it", seen(), []any{false, 2, 1, 1})
	})
}

func TestAnAnnotatorReadsOnlyTheSessionThatTheyHold(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn("chat", 1), turn("chat", 2), turn("other", 3))
		queue := sessionQueue(w, domain.QueueChange{}, "chat")
		annotator := w.Annotator("Annotator", queue)
		w.Pass(time.Hour)
		read := func(query string) Reply { return w.Call(annotator, "GET /api/sessions/turns?"+query, "") }
		Refused(t, read("session=chat"), 404, domain.NotFound)
		item := w.Claim(annotator, queue)
		Equal(t, "while they hold it", len(DataOf[domain.TurnPage](t, read("session=chat")).Turns), 2)
		Refused(t, read("session=other"), 404, domain.NotFound)

		w.SendSpans(turn("chat", 4))
		Refused(t, read("session=chat"), 404, domain.NotFound)
		page := DataOf[domain.TurnPage](t, read("through="+item.TraceID))
		Equal(t, "after a later turn", []any{page.Session.Turns, *page.Session.OutputPreview}, []any{2, "Answer 2"})
	})
}
