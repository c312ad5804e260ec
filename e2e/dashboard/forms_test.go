package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestAnAbandonedQueueDraftKeepsReviewersWhoJoinedSince(t *testing.T) {
	m := newTeam(t)
	first := m.reviewer("First")
	second := m.reviewer("Second")
	queue := m.addQueue(domain.QueueChange{Reviewers: &[]string{first.ID}})
	stored := func() domain.Queue { return testkit.Must(m.lead.Queue(t.Context(), queue.ID))(t) }
	b := m.leadTab()
	b.open("/queues/" + queue.ID + "/edit")
	b.fill("[name=title]", "Renamed")
	b.open("/queues")

	change := domain.QueueChange{Reviewers: &[]string{first.ID, second.ID}}
	testkit.Must(m.lead.UpdateQueue(t.Context(), queue.ID, change))(t)
	b.open("/queues/" + queue.ID + "/edit")
	b.sees("#queue-form", "Draft restored", "Discard")

	// Now the page itself goes stale, and its reviewers are edited too.
	third := m.reviewer("Third")
	change = domain.QueueChange{Reviewers: &[]string{first.ID, second.ID, third.ID}, ReviewsPerItem: new(3)}
	testkit.Must(m.lead.UpdateQueue(t.Context(), queue.ID, change))(t)
	b.click(`[name=reviewers][value="` + first.ID + `"]`)
	b.click(`button:text-is("Save")`)
	b.at(queue.ID + "$")
	testkit.Equal(t, "the name", stored().Name, "Renamed")
	testkit.Equal(t, "the reviews for each item", stored().ReviewsPerItem, 3)
	want := slices.Sorted(slices.Values([]string{second.ID, third.ID}))
	testkit.Equal(t, "the reviewers", fmt.Sprint(stored().Reviewers), fmt.Sprint(want))
}

func TestACriterionIsNeverReplacedOrDeletedUnawares(t *testing.T) {
	m := newTeam(t)
	m.addQueue(domain.QueueChange{Name: new("January")})
	b := m.leadTab()
	b.expectStatus("409|422")
	b.open("/settings/criteria")
	b.fill("#editor [name=name]", "helpfulness")
	b.click("text=Save criterion")
	b.sees(".field:has([name=name]) .problem", "helpfulness is taken")

	b.open("/settings/criteria?edit=helpfulness")
	wider := domain.CriterionRule{DataType: domain.Numeric, Min: new(1.0), Max: new(7.0), Step: new(1.0)}
	testkit.Must(m.lead.SetCriterion(t.Context(), "helpfulness", wider))(t)
	b.click("text=Save criterion")
	b.sees("#editor .problem", "changed after you opened it")
	b.reload()
	b.sees("tr:has-text('helpfulness')", "from 1 up to 7")

	b.click(`[aria-label="Delete helpfulness"]`)
	b.sees("dialog[open]", "A queue uses it", "January")
}

func TestErrorsUseTheWordsOnTheScreen(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.sendChats(1)
	b := m.leadTab()
	b.expectStatus("403|422")
	refuses := func(field, typed, message string) {
		t.Helper()
		selector := "main form [name=" + field + "]:not([type=hidden])"
		before := testkit.Must(b.Locator(selector).First().InputValue())(t)
		b.fill(selector, typed)
		b.press("Enter")
		b.sees("main .problem", message)
		b.fill(selector, before)
	}
	b.open("/queues/new")
	b.fill("[name=title]", "January")
	refuses("lease_seconds", "600", "choose at least one")
	b.click("[name=criteria]")
	refuses("reviews_per_item", "0", "“Reviews for each item” must be a whole number")
	refuses("lease_seconds", "soon", "“Hold an item for” must be a number")
	b.click("[name=rule]")
	refuses("max_items", "0", "“Stop after” must be")

	b.open("/settings/criteria")
	b.fill("#editor [name=name]", "share")
	b.click(`[name=kind][value=range]`)
	refuses("step", "5", "Step is longer than the whole range")
	refuses("max", "0", "“Highest” must be greater than “Lowest”")

	b.open("/traces")
	refuses("q", strings.Repeat("a", 1001), "The search can be up to")
	b.open("/traces?before=nonsense")
	b.sees("main", "The page in this address is gone")

	reviewer := signedIn(t, m.URL, m.reviewer("Reviewer").Secret)
	reviewer.expectStatus("403")
	reviewer.open("/queues/new")
	reviewer.sees("main", "Your role doesn't allow this")
}

func TestARotatedSecretComesIntoView(t *testing.T) {
	m := newTeam(t)
	for i := range 30 {
		m.reviewer(fmt.Sprintf("Reviewer %02d", i))
	}
	b := m.leadTab()
	b.open("/settings/keys")
	b.click(`[aria-label="Rotate Reviewer 29"]`)
	b.click(`button:text-is("Rotate key")`)
	b.inView("[data-secret]")
	b.check(expect.Locator(b.Locator(".fresh")).ToBeFocused())
}

func TestLongNamesLeaveTheControlsInView(t *testing.T) {
	m := newTeam(t)
	name := strings.Repeat("W", domain.MaxNameLength)
	scoreName := strings.Repeat("w", 64)
	trace := testkit.Chat(1, "Question", "Answer")
	trace.Name = strings.Repeat(name, 3)
	trace.Attributes["session.id"], trace.Attributes["user.id"] = name, name
	m.send(trace)
	testkit.Must(m.lead.SetCriterion(t.Context(), scoreName, domain.CriterionRule{DataType: domain.Boolean}))(t)
	queue := m.addQueue(domain.QueueChange{Name: &name, Criteria: &[]string{scoreName}, ReviewsPerItem: new(2)})
	lead := testkit.AddKey(t, m.lead, name, "Lead")
	m.score(lead.Secret, 1, scoreName, domain.Bool(true), "")
	m.score(m.LeadKey, 1, scoreName, domain.Bool(false), "")
	b := signedIn(t, m.URL, lead.Secret)

	// A table of figures may scroll sideways, so its links don't count, though its buttons do. Nor does a clipped name.
	const outside = `[...document.querySelectorAll("a, button, summary, input, select")]
		.filter((control) => control.checkVisibility() && !control.matches(".table a:not(.link), .clip > a"))
		.filter((control) => control.getBoundingClientRect().right > innerWidth + 1)
		.map((control) => control.outerHTML.slice(0, 120)).join("\n")`
	for _, path := range []string{
		"/traces?queue=" + queue.ID, tracePath(1), "/sessions?id=" + name, "/queues", "/queues/" + queue.ID + "/review",
		"/queues/" + queue.ID, "/queues/" + queue.ID + "/edit", "/audit", "/audit/disputes", "/settings/keys",
		"/settings/criteria",
	} {
		b.open(path)
		for _, width := range []int{1280, 800, 390} {
			b.check(b.SetViewportSize(width, 700))
			testkit.Equal(t, fmt.Sprintf("what is outside %.30s at %d px", path, width), b.evaluate(outside), "")
		}
	}
}
