package dashboard_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestOneClickSwapsTheSidesThatAreOnScreen(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	b.open("/audit/compare")
	b.sees("#verdict", "v2 is worse than v1")
	b.click(`button:text-is("Swap")`)
	b.sees("#verdict", "v1 is better than v2", "+58.3 points")

	b.fill(".sides [name=b]", "v3")
	b.click(`button:text-is("Swap")`)
	b.at("a=v3&b=v2")
}

func TestEitherOfComparesButtonsUsesAllThatIsOnScreen(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	b.open("/audit/compare")
	b.fill(".sides [name=tolerance]", "15")
	b.click(`button:text-is("Apply")`)
	b.at("tolerance=15")
	b.sees("#verdict", "v2 is worse than v1")

	b.fill("#slice [name=environment]", "staging")
	b.click(`button:text-is("Compare")`)
	b.sees("main", "Nothing to compare yet")
	b.holds("#slice [name=environment]", "staging")
	b.holds(".sides [name=tolerance]", "15")
}

func TestComparesChoicesOutlastAMistake(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	for _, trace := range []uint64{1, 2, 13, 14} {
		m.score(m.LeadKey, trace, "correct", domain.Bool(trace%2 == 0), "")
	}
	b := m.leadTab()
	b.open("/audit/compare?name=correct")
	b.choose(".sides [name=judge]", "Grader")
	b.sees("#verdict", "Worse", "−58.3 points")
	b.click(".sides [name=lower_is_better]")
	b.sees("#verdict", "Better", "Lower is better")

	for _, field := range []struct{ name, wrong, problem, right string }{
		{"tolerance", "5 points", "Margin must be a number", "5"},
		{"b", "v1", "The two sides must differ", "v2"},
		{"started_since", "yesterdayy", "must", ""},
	} {
		b.fill("input[name="+field.name+"]:not([type=hidden])", field.wrong)
		b.press("Enter")
		b.sees("main .problem", field.problem)
		b.fill("input[name="+field.name+"]:not([type=hidden])", field.right)
		b.press("Enter")
		b.sees("#verdict", "Better", "−58.3 points")
	}
}

func TestComparedSessionsAreReadWholeAndMakeNoPairs(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	for i, version := range []string{"v1", "v2"} {
		session, last := "chat-"+version, uint64(3*i+3)
		opening := turnOf(session, last-2, "Greeting of "+version, "user", "Cancel my flight")
		opening.Resource = testkit.Attributes{"service.version": version}
		goodbye := turnOf(session, last, "", "user", "Goodbye")
		delete(goodbye.Attributes, "gen_ai.output.messages")
		m.send(opening, turnOf(session, last-1, "Decision of "+version, "user", "It is ABC123"), goodbye)
		judgement := domain.Judgement{Name: "correct", Value: domain.Bool(i == 0), SessionID: session}
		testkit.Must(m.lead.SetScore(t.Context(), testkit.TraceID(last), judgement))(t)
	}
	b := m.leadTab()
	b.open("/audit/compare?name=correct")
	b.sees(".change", "Cancel my flight", "3 turns", "Decision of v1", "Decision of v2")
	b.lacks("No output", "as pairs", "Greeting of")
	b.press("t")
	b.sees(".conversations > div:first-child", "Greeting of v1", "Decision of v1", "Goodbye")
	b.sees(".conversations > div:last-child", "Greeting of v2", "Decision of v2", "Goodbye")
}

func TestAnInputThatNeitherSideAnsweredMakesNoPair(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	for i, version := range []string{"v1", "v2"} {
		answered, silent := uint64(2*i+1), uint64(2*i+2)
		spans := []testkit.Span{testkit.Chat(answered, "Answered", "Yes"), testkit.Chat(silent, "Unanswered", "")}
		delete(spans[1].Attributes, "gen_ai.output.messages")
		for _, span := range spans {
			span.Resource = testkit.Attributes{"service.version": version}
			m.send(span)
			m.score(m.LeadKey, span.Trace, "correct", domain.Bool(i == 0), "")
		}
	}
	b := m.leadTab()
	b.open("/audit/compare?name=correct")
	b.counts(".change", 2)
	b.click(`button:text-is("Queue as pairs")`)
	b.sees("main", "Changes: v1 or v2")
	testkit.Equal(t, "pairs", testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0].Counts.Items, 1)
}

func TestListsNameScoresAndJudgesAsPeopleDo(t *testing.T) {
	m := newTeam(t)
	rule := domain.CriterionRule{DataType: domain.Boolean, Title: new("True to the facts")}
	testkit.Must(m.lead.SetCriterion(t.Context(), "correct", rule))(t)
	sendReleases(t, m)
	m.addQueue(domain.QueueChange{Name: new("Checks"), Criteria: &[]string{"correct"}})
	b := m.leadTab()
	b.open("/audit/compare")
	b.click(`#sides a:text-is("12 scored traces") >> nth=1`)
	b.sees(".chips", "Has a score for True to the facts", "That score is by Grader")
	b.sees(".score-chip >> nth=0", "True to the facts")
	b.open("/queues")
	b.sees(".queue-card", "True to the facts")
}
