package dashboard_test

import (
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

const (
	lisbonQuestion = "What is the weather in Lisbon?"
	lisbonAnswer   = "Lisbon is 21 degrees with a light breeze."
)

func TestEachFrameworkShowsItsQuestionToolAndAnswer(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	for _, test := range []struct {
		capture                captures.Capture
		question, step, answer string
		tokens, session, user  string
	}{
		{
			captures.Named(t, "google-adk-tools"),
			lisbonQuestion,
			"light breeze",
			lisbonAnswer,
			"3040/304",
			"sess-adk",
			"",
		},
		{captures.Named(t, "genkit-flow-rag-tools"), lisbonQuestion, "1 document", lisbonAnswer, "3040/304", "", ""},
		{captures.Named(t, "llamaindex-query-engine"), lisbonQuestion, "1 document", lisbonAnswer, "2020/202", "", ""},
		{
			captures.Named(t, "livekit-two-turns-tools"),
			"And tomorrow?",
			"light breeze",
			"brings rain",
			"5060/506",
			"",
			"",
		},
		{captures.Case(t, "mastra"), "Weather in Oslo?", "celsius", "21 degrees in Oslo", "200/40", "t-1", "u-7"},
		{captures.Case(t, "adk-native"), "Is the pool open?", "closes: 20", "Until eight.", "12/3", "s-7", ""},
		{captures.Case(t, "adk-root-envelope"), "Is the pool open?", "", "Until eight.", "0/0", "", ""},
		{captures.Case(t, "pydantic-ai"), "Is the pool open?", "closes at 20", "Until eight.", "0/0", "", ""},
		{captures.Case(t, "pydantic-ai-root"), "Weather in Oslo?", "", "celsius: 21", "100/20", "", ""},
		{captures.Case(t, "pydantic-ai-events"), lisbonQuestion, "light breeze", lisbonAnswer, "3040/304", "", ""},
		{captures.Case(t, "livekit"), "Is the pool open?", "", "Until eight.", "0/0", "", ""},
		{captures.Case(t, "pipecat"), lisbonQuestion, "get_weather", lisbonAnswer, "3040/304", "sess-1", ""},
		{captures.Case(t, "spring-ai"), lisbonQuestion, "light breeze", lisbonAnswer, "2020/202", "sess-1", ""},
		{captures.Case(t, "crewai"), lisbonQuestion, "", lisbonAnswer, "2020/202", "", ""},
		{
			captures.Case(t, "microsoft-agent-framework"),
			lisbonQuestion,
			"light breeze",
			lisbonAnswer,
			"3040/304",
			"sess-1",
			"",
		},
	} {
		m.SendCapture(t, m.LeadKey, test.capture)
		trace := testkit.Must(m.lead.Traces(t.Context(), domain.TraceQuery{Limit: 1}))(t).Traces[0]
		tokens := fmt.Sprintf("%d/%d", trace.InputTokens, trace.OutputTokens)
		testkit.Equal(t, test.capture.Name,
			[]string{
				domain.OrZero(trace.InputPreview), tokens, domain.OrZero(trace.SessionID), domain.OrZero(trace.UserID),
			},
			[]string{test.question, test.tokens, test.session, test.user})
		if preview := domain.OrZero(trace.OutputPreview); !strings.Contains(preview, test.answer) {
			t.Errorf("%s: the answer's preview is %q", test.capture.Name, preview)
		}

		b.open("/traces/" + trace.ID)
		b.sees("#pane", test.question)
		b.sees("#pane .answer", test.answer)
		if test.step != "" {
			b.sees(".steps", test.step)
		}
		b.lacks("role:", "parts:", "doesn’t know")
	}
}

func TestLangfusesTraceNameBeatsTheRoots(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	m.sendCase("langfuse-trace-fields")
	for _, filter := range []string{"name=pet-policy", "tag=beta"} {
		b.open("/traces?" + filter)
		b.sees("tbody", "pet-policy", "Can I bring a dog?")
	}
}

func TestTextInUnknownAttributesIsShown(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	path := m.sendCase("unknown-attributes")
	queue := m.addQueue(domain.QueueChange{})
	for _, page := range []string{path, "/queues/" + queue.ID + "/review"} {
		b.open(page)
		b.sees(".other-text", "acme.customer_said", "light breeze", "QueryEndEvent")
		b.readsInOrder(lisbonQuestion, lisbonAnswer)
		b.lacks("carries no prompts", "Firefox", "eu-west")
	}

	// A question that is understood, and an answer that isn't, in a session.
	m.send(testkit.Span{Trace: 2, ID: 1, Attributes: map[string]any{
		"session.id": "s", "input.value": "Open today?", "acme.reply": "Until eight",
	}})
	b.open("/sessions?id=s")
	b.readsInOrder("Open today?", "Until eight")

	// Of a trace too large to search, nothing is claimed.
	var spans []testkit.Span
	for id := range uint64(103) {
		spans = append(spans, testkit.Span{Trace: 3, ID: id + 1})
	}
	m.send(spans...)
	b.open(tracePath(3))
	b.sees("#pane", "other 3 spans may have them")
	b.lacks("carries no prompts")
}
