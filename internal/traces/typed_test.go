package traces_test

import (
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestFiltersMatchAsPeopleTypeThem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ctx := t.Context()
		span := Chat(1, "Why???", "Because")
		span.Name = "Support"
		span.Attributes["gen_ai.request.model"] = "Large-Model"
		span.Attributes["session.id"] = "aB"
		span.Resource = Attributes{"service.name": "Shop", "deployment.environment": "Prod"}
		w.SendSpans(span)
		for name, value := range map[string]domain.Value{"correct": domain.Bool(false), "said": domain.Category("no")} {
			Must(w.Lead.SetScore(ctx, TraceID(1), domain.Judgement{Name: name, Value: value}))(t)
		}
		received := Must(w.Lead.Traces(ctx, domain.TraceQuery{}))(t).Traces[0].ReceivedAt
		day := received.Format(time.DateOnly)
		dayBefore := received.AddDate(0, 0, -1).Format(time.DateOnly)

		for _, filter := range []domain.Filter{
			{Model: "large-MODEL", Name: "SUPPORT", Service: "shop", Environment: "prod", Session: "aB"},
			{Score: []string{"correct==no", "correct!=Yes", "said==no"}},
			{Since: day, Until: day},
			{Q: "why?"},
		} {
			Equal(t, AsJSON(filter), len(w.List(w.Lead, filter)), 1)
		}
		for _, filter := range []domain.Filter{
			{Session: "ab"},
			{Score: []string{"correct==yes"}},
			{Score: []string{`correct=="no"`}},
			{Since: dayBefore, Until: day},
			{Since: dayBefore, Until: dayBefore},
			{Q: "???"},
		} {
			Equal(t, AsJSON(filter), len(w.List(w.Lead, filter)), 0)
		}

		// In the audit, name is the score's and trace_name the trace's.
		for traceName, want := range map[string]int{"": 1, "support": 1, "correct": 0} {
			query := domain.AuditQuery{AuditScope: domain.Filter{Name: traceName, Model: "large-model"}.Scope("correct")}
			Equal(t, "scores on traces named "+traceName, Must(w.Lead.Overview(ctx, query))(t).People.N, want)
		}
	})
}

func TestFindLooksInAttributeNames(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "Question", "Answer"),
			Span{Trace: 1, ID: 2, Parent: 1, Attributes: Attributes{"shop.basket": 7}})
		Equal(t, "the spans", Must(w.Lead.FindInTrace(t.Context(), TraceID(1), "Basket"))(t).Spans, []string{SpanID(2)})
	})
}

func TestADeletedTraceIsNotSaidToBeOnItsWay(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "Question", "Answer"))
		Must(w.Lead.DeleteTrace(t.Context(), TraceID(1)))(t)
		for trace, want := range map[uint64]string{1: "was deleted", 2: "may not have sent it yet"} {
			_, err := w.Lead.Trace(t.Context(), TraceID(trace), domain.SpanQuery{})
			if !domain.HasCode(err, domain.NotFound) || !strings.Contains(err.Error(), want) {
				t.Errorf("trace %d gives %v, want that it %s", trace, err, want)
			}
		}
	})
}

func TestACategoryIsFoundInAnyLetterCase(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 4)
		for i, category := range []string{"Good", "GOOD", "Très bien", "bad"} {
			judgement := domain.Judgement{Name: "verdict", Value: domain.Category(category)}
			Must(w.Lead.SetScore(ctx, TraceID(uint64(i+1)), judgement))(t)
		}
		for test, want := range map[string][]string{
			"verdict==good":      TraceIDs(2, 1),
			"verdict!=good":      TraceIDs(4, 3),
			"verdict==TRÈS BIEN": TraceIDs(3),
			"verdict!=Bad":       TraceIDs(3, 2, 1),
			"verdict==Good":      TraceIDs(1), // as the audit counts it
			"verdict==fine":      nil,
		} {
			Equal(t, test, w.List(w.Lead, domain.Filter{Score: []string{test}}), want)
		}
	})
}

func TestFindReadsEscapesInJSONThatIsNestedOrCutShort(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Span{Trace: 1, ID: 1, Attributes: Attributes{
			"output.value": `[{"response": "{\"weather\": \"\\u5927\\u96ea\"}"}]`,
			"input.value":  `{"text": "\u0413\u0434\u0435 \u043f`,
		}})
		for _, text := range []string{"大雪", "где"} {
			Equal(t, text, Must(w.Lead.FindInTrace(t.Context(), TraceID(1), text))(t).Spans, []string{SpanID(1)})
		}
	})
}
