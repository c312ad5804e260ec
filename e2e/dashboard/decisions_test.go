package dashboard_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// sendReleases has a judge score two releases on twelve questions. The second loses eight and gains one.
func sendReleases(t *testing.T, m team) {
	judge := testkit.AddKey(t, m.lead, "Grader", "Evaluator")
	trace := uint64(0)
	for _, version := range []string{"v1", "v2"} {
		for question := range 12 {
			trace++
			span := testkit.Chat(trace, fmt.Sprint("Question ", question), "Answer of "+version)
			span.Start = span.End * time.Duration(trace)
			span.End *= time.Duration(trace + 1)
			span.Resource = testkit.Attributes{"service.version": version}
			m.Send(t, m.LeadKey, span)
			isCorrect := (version == "v1" && question < 11) || (version == "v2" && question >= 8)
			m.score(judge.Secret, trace, "correct", domain.Bool(isCorrect), "")
		}
	}
}

func TestComparesCountsOpenWhatTheyCount(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	b.open("/audit")
	b.click(`a:text-is("Compare")`)
	b.sees("#verdict", "Worse", "−58.3 points", "paired over 12 inputs")
	b.sees(".change.current", "Question 7", "Answer of v1", "Answer of v2")
	b.click(".change.current summary")
	b.sees(".change.current .pair", "Answer of v1", "Answer of v2")
	b.click(`a:text-is("Worse (8)")`)
	b.counts(".change", 8)
	b.click(`a:text-is("Better (1)")`)
	b.counts(".change", 1)
	b.click(`#sides a:text-is("12 scored traces") >> nth=1`)
	b.at("version=v2")
	b.counts(rows, 12)

	b.open("/audit/compare?changed=worse")
	b.click(`button:text-is("Queue as pairs")`)
	b.sees("main", "Changes: v1 or v2")
	queue := testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0]
	testkit.Equal(t, "the queue", []any{queue.Kind, queue.Counts.Items}, []any{domain.PairQueue, 8})

	b.open("/audit/compare?name=" + queue.Criteria[0] + "&queue=" + queue.ID)
	b.click(`a:text-is("See the win rate")`)
	b.at("/audit?")
}

func TestASideWithNoJudgedTurnOfItsOwnStillLeadsToItsTraces(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	for i, version := range []string{"v1", "v2"} {
		session, last := "chat-"+version, uint64(2*i+2)
		opening := turnOf(session, last-1, "Answer", "user", "Question")
		opening.Resource = testkit.Attributes{"service.version": version}
		m.send(opening, turnOf(session, last, "Goodbye", "user", "Thanks"))
		judgement := domain.Judgement{Name: "correct", Value: domain.Bool(true), SessionID: session}
		testkit.Must(m.lead.SetScore(t.Context(), testkit.TraceID(last), judgement))(t)
	}
	b := m.leadTab()
	b.open("/audit/compare?name=correct&a=v1&b=v2")
	b.click(`#sides a:text-is("its traces") >> nth=1`)
	b.at("version=v2")
	b.counts(rows, 1)
}

func TestOneClickDrawsTheSampleThatCorrectsAJudge(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	sendReleases(t, m)
	b := m.leadTab()
	b.open("/audit?name=correct&version=v1")
	b.sees("#corrected-rate", "91.7%", "no random sample")
	b.click(`button:text-is("Draw a random sample")`)
	b.sees("main", "Random sample: correct", "Has a score for correct; That score is by Grader")
	for trace := uint64(1); trace <= 12; trace++ {
		m.score(m.LeadKey, trace, "correct", domain.Bool(trace <= 3), "")
	}
	b.open("/audit?name=correct&version=v1")
	b.sees("#corrected-rate", "labelled all 12 traces, and give 25.0%", "91.7% is too high")
	b.open("/audit?name=correct")
	b.sees("#corrected-rate", "no random sample")
}

func TestHomeOffersASampleByTheScoresTitle(t *testing.T) {
	m := newTeam(t)
	rule := domain.CriterionRule{DataType: domain.Boolean, Title: new("True to the facts")}
	testkit.Must(m.lead.SetCriterion(t.Context(), "qa.v2", rule))(t)
	m.sendQuestions(1)
	m.score(m.LeadKey, 1, "qa.v2", domain.Bool(true), "")
	b := m.leadTab()
	b.open("/home?days=365")
	b.sees(".notice", "People have no rate here for True to the facts")
	b.click(`button:text-is("Draw a random sample for True to the facts")`)
	b.sees("main", "Start reviewing")
}

func TestTheCorrectedRatesAxisIsTheScoresScale(t *testing.T) {
	m := newTeam(t)
	rule := domain.CriterionRule{DataType: domain.Numeric, Min: new(1.0), Max: new(5.0)}
	testkit.Must(m.lead.SetCriterion(t.Context(), "stars", rule))(t)
	judge := testkit.AddKey(t, m.lead, "Grader", "Evaluator")
	m.sendQuestions(2)
	m.score(judge.Secret, 1, "stars", domain.Number(4), "")
	m.score(judge.Secret, 2, "stars", domain.Number(5), "")
	b := m.leadTab()
	b.open("/audit?name=stars")
	b.sees("#corrected-rate p[aria-hidden]", "1.00", "5.00")
	b.counts(`#corrected-rate circle[cx="87.5%"]`, 1)
}
