package audit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

const day = 24 * time.Hour

func named(name string) domain.AuditQuery {
	return domain.AuditQuery{AuditScope: domain.AuditScope{Name: name}}
}

// happened is a chat that took place some time before the epoch.
func happened(trace uint64, question string, ago time.Duration) Span {
	span := Chat(trace, question, "An answer.")
	span.Start, span.End = -ago, -ago+time.Second
	return span
}

func TestAMeanSaysWhatItIsOfAndTheTrendGoesByWhenTracesHappened(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(happened(1, "same", 20*day), happened(2, "same", 10*day), happened(3, "other", 0))
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		for trace, value := range []float64{1, 1, 4} {
			w.Score(a, uint64(trace+1), "stars", value)
			w.Score(b, uint64(trace+1), "stars", value)
		}
		w.Score(w.Judge("Harsh"), 1, "stars", 1)
		w.Score(w.Judge("Kind"), 1, "stars", 5)

		overview := Must(w.Lead.Overview(ctx, named("stars")))(t)
		people := overview.People
		Equal(t, "scores, items and inputs", []int{people.N, people.Items, people.Inputs}, []int{6, 3, 2})
		Equal(t, "the means", []float64{*people.Mean, *people.ByInput.Value}, []float64{2, 2.5})
		Equal(t, "each judge's own", []float64{*overview.Judges[0].Mean, *overview.Judges[1].Mean}, []float64{1, 5})
		Equal(t, "days", len(overview.Trend), 21)
		Equal(t, "the middle one's scores", overview.Trend[10].People.N, 2)
	})
}

func TestAQueueWithNoFirstAnswersCountsTheScoresThatItsItemsHave(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 4)
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		for trace := range uint64(4) {
			for _, name := range []string{"correct", "unasked"} {
				w.Score(a, trace+1, name, trace%2 == 0)
				w.Score(b, trace+1, name, trace%2 == 0)
			}
		}
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, ids...)
		counted := func(query string) []any {
			agreement := agreementOn(w, "queue="+queue+"&"+query)
			return []any{agreement.Items, agreement.FirstAnswers}
		}
		Equal(t, "scored before", counted("name=correct"), []any{4, false})
		item := w.Claim(a, queue)
		w.Submit(a, queue, item, true)
		Equal(t, "with one answer", counted("name=correct"), []any{4, false})
		w.Submit(b, queue, w.Claim(b, queue), true)
		Equal(t, "with two", counted("name=correct"), []any{1, true})
		Equal(t, "as they stand", counted("name=correct&standing=true"), []any{4, false})
		Equal(t, "a name that it doesn't ask", counted("name=unasked"), []any{4, false})
	})
}

func TestRulingsAreOfTheRightTypeStayInReachAndSayWhoWasOverruled(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		id := w.Chats(1, 2)[0]
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		w.Score(a, 1, "stars", 3)
		w.Score(b, 1, "stars", 4)
		for _, request := range []string{"PUT /api/traces/" + id, "PATCH /api/traces/" + id, "PUT /api/traces/" + TraceID(2)} {
			reply := w.Call(w.Lead, request+"/rulings", `{"name":"stars","value":"four"}`)
			Refused(t, reply, 422, domain.InvalidRequest, "a number")
		}
		other := w.As(AddKey(t, w.Lead.Client, "Other lead", "Lead"))
		Must(w.Lead.SetRuling(ctx, id, domain.Judgement{Name: "stars", Value: domain.Number(4)}))(t)
		Must(other.SetRuling(ctx, id, domain.Judgement{Name: "stars", Value: domain.Number(5)}))(t)
		event := Must(w.Lead.History(ctx, domain.HistoryQuery{}))(t).Events[0]
		Equal(t, "who overruled whom", []string{event.Actor.ID, event.Author.ID}, []string{other.ID, w.Lead.ID})

		w.Score(b, 1, "stars", 3)
		ruled := Must(w.Lead.Disputes(ctx, domain.DisputeQuery{AuditQuery: named("stars"), Ruled: true}))(t)
		Equal(t, "once people agree", []int{ruled.Open, ruled.Ruled, len(ruled.Disputes)}, []int{0, 1, 1})
	})
}

func TestEitherStepBesideASplitMedianMatchesIt(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 4)
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		judge := w.Judge("Judge")
		for trace, stars := range [][3]int{{3, 4, 3}, {3, 4, 4}, {3, 4, 5}, {2, 4, 4}} {
			for i, by := range []Actor{a, b, judge} {
				w.Score(by, uint64(trace+1), "stars", stars[i])
			}
		}
		got := agreementOn(w, "name=stars").Judges[0]
		Equal(t, "split items", got.SplitItems, 3)
		Equal(t, "exactly, and fairly", []float64{*got.Agreement, *got.Fairly().Agreement}, []float64{0, 0.5})
	})
}

func TestTwoJudgesAreComparedOnTheItemsThatBothScored(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		person := w.Reviewer("A")
		old := w.Judge("Old")
		better := w.Judge("New")
		for trace := uint64(1); trace <= 41; trace++ {
			truth := trace%2 == 0
			w.SendSpans(happened(trace, fmt.Sprint("Question ", trace), 0))
			w.Score(person, trace, "correct", truth)
			w.Score(old, trace, "correct", truth == (trace > 12))
			if trace <= 40 {
				w.Score(better, trace, "correct", truth == (trace > 2))
			}
		}
		got := Must(w.Lead.TwoJudges(ctx, domain.TwoJudgesQuery{AuditQuery: named("correct"), A: "old", B: "New"}))(t)
		Equal(t, "who is right", []int{got.BothRight, got.OnlyARight, got.OnlyBRight, got.BothWrong}, []int{28, 0, 10, 2})
		Equal(t, "the difference",
			[]string{sixPlaces(got.Difference.Value), sixPlaces(got.Difference.Low), sixPlaces(got.Difference.High)},
			[]string{"0.250000", "0.109752", "0.390248"})
		Equal(t, "the better", got.Better.ID, better.ID)
		recall := got.A.Classes[0]
		Equal(t, "Wilson's interval for 14 of 20",
			[]string{sixPlaces(recall.RecallLow), sixPlaces(recall.RecallHigh)}, []string{"0.481027", "0.854523"})
		Equal(t, "kappa is in its interval", *got.A.KappaLow < 0.4 && 0.4 < *got.A.KappaHigh, true)
		t.Logf("kappa %v, from %v to %v", *got.A.Kappa, *got.A.KappaLow, *got.A.KappaHigh)
		Refused(t, w.Call(w.Lead, "GET /api/audit/judges?name=correct&a=Old&b=A", ""), 422, domain.InvalidRequest, "person")
		Refused(t, w.Call(w.Lead, "GET /api/audit/judges?name=correct&a=Old&b=Old", ""), 422, domain.InvalidRequest,
			"another")
	})
}

func TestHistoryTakesAShortIDAndTraceFilters(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		failed := Chat(2, "A question", "An answer")
		failed.Error = "timeout"
		w.SendSpans(Chat(1, "A question", "An answer"), failed)
		for _, name := range []string{"a", "b", "c"} {
			w.Score(w.Lead, 1, name, 1)
			w.Score(w.Lead, 2, name, 1)
		}
		history := func(query string) domain.HistoryPage {
			return DataOf[domain.HistoryPage](t, w.Call(w.Lead, "GET /api/audit/history?"+query, ""))
		}
		Equal(t, "by all but the last character",
			len(history("name=a&trace="+strings.ToUpper(TraceID(1)[:31])).Events) > 0, true)
		Equal(t, "by another start", len(history("trace=fedcba98").Events), 0)
		first := history("errors=true&limit=2")
		rest := history("errors=true&limit=2&after=" + *first.Next)
		Equal(t, "pages", []any{len(first.Events), len(rest.Events), rest.Next == nil}, []any{2, 1, true})
		Equal(t, "their trace", *rest.Events[0].TraceID, TraceID(2))
	})
}

func TestAnExportIsNamedByWhatItHolds(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Name: new("Refunds / May")}))(t)
		scope := domain.Filter{Queue: queue, Errors: true}.Scope("correct")
		response, err := w.Lead.Export(ctx, domain.ExportQuery{AuditScope: scope, Format: "csv"})
		Check(t, err)
		defer response.Body.Close()
		Equal(t, "the name", response.Header.Get("Content-Disposition"),
			`attachment; filename="divergent-default-correct-errors-Refunds-May-`+w.Now().Format("2006-01-02-150405")+`.csv"`)
	})
}
