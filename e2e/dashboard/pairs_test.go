package dashboard_test

import (
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// sendReleases has two releases answer each question. Trace 2n-1 is the old one's, and 2n the new one's.
func (m team) sendReleases(questions uint64) {
	var spans []testkit.Span
	for n := uint64(1); n <= questions; n++ {
		for i, answer := range []string{"A curt answer", "A kind answer"} {
			version := []string{"release-old", "release-new"}[i]
			span := testkit.Chat(2*n-1+uint64(i), "", answer)
			span.Name = version
			span.Resource = testkit.Attributes{"service.version": version}
			span.Attributes["gen_ai.request.model"] = version
			span.Attributes["gen_ai.input.messages"] = testkit.Messages("system", version, "user", fmt.Sprint("Question ", n))
			spans = append(spans, span)
		}
	}
	m.send(spans...)
}

func (m team) addPairQueue(reviews int) domain.Queue {
	change := domain.QueueChange{
		Name: new("Releases"), Kind: new(domain.PairQueue), Criteria: &[]string{"better"}, ReviewsPerItem: &reviews,
	}
	return testkit.Must(m.lead.CreateQueue(m.t.Context(), change))(m.t)
}

// chooseAnswer presses the key for the side that has a text, and submits.
func (b *tab) chooseAnswer(text string) {
	key := "2"
	if strings.Contains(b.text(".pair-side:first-child"), text) {
		key = "1"
	}
	b.press(key, "Control+Enter")
}

func TestTwoReleasesAreComparedSideBySide(t *testing.T) {
	m := newTeam(t)
	const questions = 3
	m.sendReleases(questions)
	m.send(testkit.Span{Trace: 99, ID: 1, Resource: testkit.Attributes{"service.version": "release-new"}})
	queue := m.addPairQueue(2)

	lead := m.leadTab()
	lead.open("/queues/" + queue.ID)
	lead.click(`a:text-is("Add pairs")`)
	lead.fill("[name=a]", "release-old")
	lead.fill("[name=b]", "release-new")
	lead.sees(".outcome", "will add 3", "0 traces of A and 1 of B")
	lead.click("#add-pairs .primary")
	lead.sees(".outcome", "Added 3")

	annotator := testkit.AddKey(t, m.lead, "Annotator", "Annotator")
	reviewers := []string{annotator.ID, "Lead"}
	testkit.Must(m.lead.UpdateQueue(t.Context(), queue.ID, domain.QueueChange{Reviewers: &reviewers}))(t)
	lead.open("/queues/" + queue.ID + "/review")
	for _, b := range []*tab{m.reviewing(queue, annotator.Secret), lead} {
		for n := 1; n <= questions; n++ {
			b.sees("#pane", fmt.Sprint("Question ", n))
			b.counts("#pane .from-user", 1)
			testkit.Equal(t, "a version on the page", strings.Contains(testkit.Must(b.Content())(t), "release-"), false)
			if b == lead && n == questions {
				b.chooseAnswer("curt")
			} else {
				b.chooseAnswer("kind")
			}
			b.sees("#reviewed", fmt.Sprint("reviewed ", n))
		}
	}

	lead.open("/audit?name=better&queue=" + queue.ID)
	lead.sees("#wins", "100%", "n = 2", "1 pair on which people are split")
	lead.sees("#sides", "n = 6")
	lead.click("#wins a")
	lead.sees(".dispute", "Question 3", "A curt answer", "A kind answer")
	lead.press("t")
	lead.sees(".dispute .pair-side:last-child", "B", "A kind answer")
	lead.press("b")
	lead.sees(".dispute", "Ruled")
	lead.press("g")
	lead.sees(".dispute", "Gold in Releases")
	lead.click(".dispute [data-row-link]")
	lead.sees("#main", "Question 3", "Annotator", "Open trace B")
	better := domain.AuditQuery{AuditScope: domain.AuditScope{Name: "better"}}
	testkit.Equal(t, "B's wins", testkit.Must(m.lead.Agreement(t.Context(), better))(t).Outcome.B, 3)
}

func (m team) filledPairQueue(pairs uint64, reviews int) domain.Queue {
	m.sendReleases(pairs)
	queue := m.addPairQueue(reviews)
	sides := domain.FilterPair{A: domain.Filter{Version: "release-old"}, B: domain.Filter{Version: "release-new"}}
	testkit.Must(m.lead.AddItems(m.t.Context(), queue.ID, domain.NewItems{Compare: &sides}))(m.t)
	return queue
}

func pairReviewScreen(m team) workplace {
	return workThrough(m.filledPairQueue(uint64(*carelessSteps)*2+2, 1))
}

func pairDisputesScreen(m team) workplace {
	const disputes = 4
	m.sendReleases(disputes)
	for _, value := range []string{domain.PreferA, domain.PreferB} {
		reviewer := m.Client(m.reviewer("Reviewer " + value).Secret)
		for n := uint64(1); n <= disputes; n++ {
			pair := domain.TracePair{A: testkit.TraceID(2*n - 1), B: testkit.TraceID(2 * n)}
			preference := domain.NewPreference{Name: "better", TracePair: pair, Value: value}
			testkit.Must(reviewer.SetPreference(m.t.Context(), preference))(m.t)
		}
	}
	return ruleOnDisputes()
}

// storedOfPairs adds the lead's preferences, under the trace that they have on the left, and the rulings on pairs.
func (w *walk) storedOfPairs(stored map[subject]opinion) {
	ctx := w.t.Context()
	pairs := map[domain.TracePair]bool{}
	for _, each := range testkit.Must(w.m.lead.Preferences(ctx, domain.PreferenceQuery{}))(w.t).Preferences {
		pairs[each.TracePair] = true
		if each.Author.Name == "Lead" {
			shown := each.ShownTo(each.Author.ID)
			value := shown.Restate(domain.Category(each.Value), each.TracePair)
			stored[subject{"scores", shown.A, "", each.Name}] = opinion{value.JSON(), domain.OrZero(each.Comment)}
		}
	}
	for pair := range pairs {
		ruling := testkit.Must(w.m.lead.EditPairRuling(ctx, pair, domain.Edit{Name: "better"}))(w.t).Ruling
		if ruling != nil {
			stored[subject{"ruling", pair.A, "", ruling.Name}] = opinion{ruling.Value.JSON(), domain.OrZero(ruling.Comment)}
		}
	}
}
