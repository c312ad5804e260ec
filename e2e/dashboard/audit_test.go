package dashboard_test

import (
	"testing"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestFromHomeToARulingAQueueAndASnapshot(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.sendQuestions(4)
	a := m.reviewer("Reviewer A")
	other := m.reviewer("Reviewer B")
	judge := testkit.AddKey(t, m.lead, "Lenient judge", "Evaluator")
	for i := uint64(1); i <= 4; i++ {
		m.score(a.Secret, i, "correct", domain.Bool(i > 2), "")
		m.score(judge.Secret, i, "correct", domain.Bool(true), "")
	}
	m.score(other.Secret, 4, "correct", domain.Bool(false), "")
	b := m.leadTab()
	b.OnDialog(func(dialog playwright.Dialog) { _ = dialog.Accept() })

	b.click(`a:text-is("Home")`)
	b.click("text=1 dispute")
	b.sees("main", "Open (1)")
	b.press("y")
	b.sees("main", "Open (0)", "Ruled (1)")
	m.score(other.Secret, 4, "correct", domain.Bool(true), "")
	b.open(tracePath(4))
	b.click(`[aria-label="Withdraw the ruling on correct"]`)
	b.sees(".score-panel", "Withdrew the ruling")

	// The slice survives Apply and a visit to the history.
	b.open("/audit?name=correct&scored_by=Reviewer+A&level=nominal")
	b.click(`button:text-is("Apply")`)
	b.click(`a:text-is("History")`)
	b.sees("tbody tr", "Withdrew a ruling")
	b.click(`a:text-is("Overview")`)
	b.at(`level=nominal&name=correct&scored_by=Reviewer\+A`)

	b.click(`.judge td.cell:not(.diagonal) a`)
	b.sees("main", "2 items", "Scored yes by Lenient judge with the final label no.")
	b.click(`button:has-text("Add to a queue")`)
	b.click(`dialog[open] button:text-is("Add")`)
	b.sees("h1", "Second look at correct")
	queue := testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0]
	testkit.Equal(t, "the queue's items", queue.Counts.Items, 2)

	b.open("/audit/snapshots?queue=" + queue.ID)
	b.fill("[name=snapshot_name]", "Misses")
	b.press("Enter")
	b.sees("tbody tr", "Misses", "Second look at correct")
	testkit.Equal(t, "its items", testkit.Must(m.lead.Snapshots(t.Context()))(t).Snapshots[0].Items, 2)
	b.click(`button:text-is("Delete")`)
	b.sees("main", "No snapshots yet")
}

func TestTheAuditsDatesGoByWhenTracesHappened(t *testing.T) {
	m := newTeam(t)
	for trace, date := range map[uint64]string{1: "2020-12-05", 2: "2020-12-10", 3: "2020-12-20"} {
		span := testkit.Chat(trace, "Question", "Answer")
		span.Start = testkit.Must(time.Parse(time.DateOnly, date))(t).Sub(testkit.Epoch)
		span.End = span.Start + time.Second
		m.send(span)
		m.score(m.LeadKey, trace, "correct", domain.Bool(true), "")
	}
	b := m.leadTab()
	b.open("/audit")
	b.sees(".bars", "3 scores")
	b.fill(`#slice > label:has-text("since") input`, "2020-12-01")
	b.press("Enter")
	b.at("started_since=2020-12-01")
	b.fill(`#slice > label:has-text("until") input`, "2020-12-15")
	b.press("Enter")
	b.sees(".bars", "2 scores")

	b.open("/audit?until=2020-12-15")
	b.sees("main", "No scores match")
	b.click(`a[title="Remove this filter"]:has-text("Received until")`)
	b.sees(".bars", "3 scores")

	b.open("/audit/history")
	b.fill(`#slice > label:has-text("Changed since") input`, "1h")
	b.press("Enter")
	b.at(`[?&]since=1h`)
	b.counts(`tbody tr:has-text("Set a score")`, 3)
}

// hiddenWidth is how many pixels of a table can be seen only by scrolling sideways.
func (b *tab) hiddenWidth(label string) any {
	return b.evaluate(
		`(box => box.scrollWidth - box.clientWidth)(document.querySelector('[aria-label="` + label + `"]'))`,
	)
}

func TestTheAuditsTablesFitALaptopAndAPhone(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(11)
	judge := testkit.AddKey(t, m.lead, "Judge", "Evaluator")
	for trace := uint64(1); trace <= 11; trace++ {
		m.score(m.LeadKey, trace, "quality", domain.Number(float64(trace)/2), "")
		m.score(judge.Secret, trace, "quality", domain.Number(float64(trace)/2), "A reason that takes a few words to give")
	}
	b := m.leadTab()
	b.check(b.SetViewportSize(1366, 768))
	b.open("/audit")
	b.counts(".judge th.cell", 11)
	testkit.Equal(t, "hidden of the matrix", b.hiddenWidth("the final label against Judge"), any(0))
	b.sees("#agreement", "nominal: values either match", "ordinal: values", "so 4 and 5 nearly agree")

	b.check(b.SetViewportSize(390, 800))
	b.open("/audit/history")
	b.sees("tbody tr", "Set a score", "5.5")
	testkit.Equal(t, "hidden of the history", b.hiddenWidth("History"), any(0))
}
