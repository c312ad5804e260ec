package dashboard_test

import (
	"encoding/csv"
	"os"
	"reflect"
	"slices"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestALeadGoesFromNothingToARunningReview(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(20)
	b := m.leadTab()
	b.expectStatus("422")
	b.open("/settings/criteria")
	addCriterion := func(name, kind string, fill func()) {
		b.fill("#editor [name=name]", name)
		b.click("[name=kind][value=" + kind + "]")
		fill()
		b.click("text=Save criterion")
		b.sees("table", name)
		b.settle()
	}
	addCriterion("confidence", "range", func() {
		b.fill("[name=max]", "0,5")
		b.click("text=Save criterion")
		b.sees(".field:has([name=max]) .problem", "has a comma")
		b.fill("[name=max]", "1")
	})
	addCriterion("verdict", "categories", func() {
		b.fill("[name=categories]", "good")
		b.click("text=Add a category")
		b.write("bad")
	})
	b.sees("table", "from 0 up to 1", "one of good, bad")

	b.open("/queues/new")
	b.fill("[name=title]", "January")
	b.fill("[name=instructions]", "Judge **facts** first.")
	b.click("text=Create queue")
	b.sees("[data-field=criteria] .problem", "choose at least one")
	b.reload()
	b.click("[name=criteria][value=confidence]")
	b.click("[name=criteria][value=verdict]")
	b.click("[name=rule]")
	b.click("[name=errors]")
	b.click("text=Create queue")
	b.sees("main", "January", "This queue is empty", "A rule adds all traces where", "With errors")

	b.open("/traces")
	b.press("j", "x", "j", "x")
	b.click("text=Add 2 to queue")
	b.sees("#dialog", "This will add 2 items")
	b.click(`button:text-is("Add")`)
	b.sees("#dialog", "Added 2 items")
	b.open("/traces?q=question")
	b.click("#selection button")
	b.sees("#dialog", "This will add 18 items", "already had 2")
	b.fill("[name=sample]", "0")
	b.sees("#dialog", "This will add 0 items")
	b.open(tracePath(1) + "?span=" + testkit.SpanID(1))
	b.click(`[aria-label="Add to queue"]`)
	b.click("text=Only the selected span")
	b.sees("#dialog", "This will add 1 item")
	b.click(`button:text-is("Add")`)
	b.click("text=Open the queue")
	b.sees("main", "0 of 3 items done", "one span, selected by Lead")

	b.click("text=Invite a reviewer")
	b.click("text=Make a link")
	link := b.text("[data-secret]")
	invited := newTab(t, m.URL)
	invited.open(link)
	invited.fill("[name=name]", "Reviewer A")
	invited.press("Enter")
	invited.click("text=Start reviewing")
	invited.at("/review")
	invited.sees("#pane", "Judge facts first.")
	invited.write("0.75")
	invited.press("Escape", "2", "Control+Enter")
	m.stored("confidence=0.75", `verdict="bad"`)
	invited.expectStatus("404")
	invited.open(link)
	invited.sees("main", "has been used")
	invited.lacks("You are invited")

	b.reload()
	b.click(`button:text-is("Archive")`)
	b.sees(".page-head", "archived")
	b.settle()
	b.click(`[aria-label="Delete this queue"]`)
	b.click(`button:text-is("Delete queue")`)
	b.sees("main", "No queues yet")
	m.stored("confidence=0.75", `verdict="bad"`)
}

func TestALeadsAudit(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	const items = 24
	m.sendQuestions(items)
	a := m.reviewer("Reviewer A")
	other := m.reviewer("Reviewer B")
	judge := testkit.AddKey(t, m.lead, "Lenient judge", "Evaluator")
	for i := uint64(1); i <= items; i++ {
		m.score(a.Secret, i, "correct", domain.Bool(i%2 == 0), "=Reason of A")
		m.score(other.Secret, i, "correct", domain.Bool(i%4 < 2), "Reason of B")
		m.score(judge.Secret, i, "correct", domain.Bool(true), "")
	}
	b := m.leadTab()
	b.click(`a:text-is("Audit")`)
	b.sees("#agreement", "0.02", "n = 24 items")
	b.sees(".judge", "Lenient judge", "0.00", "never given")
	b.click(`.bars tr:has-text("no") a`)
	b.sees("#counted", "24 scores on 18 items")
	b.counts(".counted", 18)
	testkit.Must(b.GoBack())(t)

	b.click("text=See where they disagree")
	b.at("/audit/disputes")
	b.sees("main", "Open (12)")
	b.sees(".dispute.current", "Question 22", "Reason of A", "Reason of B")
	b.press("t")
	b.sees(".dispute.current .reading", "Answer")
	b.press("n")
	b.sees(".dispute", "Ruled")
	b.sees(".dispute.current", "Question 21")
	b.sees("main", "Open (11)", "Ruled (1)")
	testkit.Equal(t, "the scores kept", len(m.scores(domain.ScoreQuery{})), 3*items)
	b.open("/traces?disputed=true")
	b.counts(rows, 11)

	b.open(tracePath(22))
	b.sees(".ruling", "no", "Ruled by Lead")
	b.click(`[aria-label="History of correct by Reviewer A"]`)
	b.counts("tbody tr", 1)
	b.open("/audit/history?name=correct")
	b.sees("tbody tr", "Lead", "Ruled", "no")
	b.click(`a:text-is("Reviewers")`)
	b.sees("tbody", "Reviewer A", "50%", "n = 24")

	b.click(`summary:has-text("Export")`)
	download := testkit.Must(b.ExpectDownload(func() error { return b.GetByText("correct as CSV").Click() }))(t)
	file := testkit.Must(os.Open(testkit.Must(download.Path())(t)))(t)
	defer file.Close()
	records := testkit.Must(csv.NewReader(file).ReadAll())(t)
	testkit.Equal(t, "the lines exported", len(records), 1+3*items)
	column := func(name string) int { return slices.Index(records[0], name) }
	ruled := records[1+3*21]
	testkit.Equal(t, "the ruled trace's line",
		ruled[column("input")]+" "+ruled[column("comment")]+" "+ruled[column("final_label")],
		"Question 22 '=Reason of A false")
}

func TestEditingACriterionChangesNothingElse(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	for _, rule := range []domain.CriterionRule{
		{DataType: domain.Boolean},
		{DataType: domain.Numeric, Min: new(1.0), Max: new(5.0), Step: new(1.0), Ordered: true},
		{DataType: domain.Numeric, Min: new(0.0), Max: new(1.0), Step: new(0.25), Ordered: true},
		{DataType: domain.Numeric, Max: new(1.0)},
		{DataType: domain.Categorical, Categories: []domain.CriterionCategory{{Value: "low"}, {Value: "high", Description: new("Very")}}, Ordered: true},
	} {
		want := testkit.Must(m.lead.SetCriterion(t.Context(), "grade", rule))(t)
		want.Description = new("How good is it?")
		b.open("/settings/criteria?edit=grade")
		b.fill("#editor [name=description]", *want.Description)
		b.click("text=Save criterion")
		b.sees("table", *want.Description)
		b.settle()
		if got := testkit.Must(m.lead.Criteria(t.Context()))(t).Criteria[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("saved as %+v, want %+v", got, want)
		}
	}
}
