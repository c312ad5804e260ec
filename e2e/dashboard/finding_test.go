package dashboard_test

import (
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestAViewOpensByItsName(t *testing.T) {
	m := newTeam(t)
	for i, question := range []string{"Late order", "Lost order", "Late refund"} {
		m.send(testkit.Chat(uint64(i+1), question, "Answer"))
	}
	settings := domain.ViewSettings{Name: "All orders", Filter: domain.Filter{Q: "order"}, Sort: domain.ByDuration}
	view := testkit.Must(m.lead.CreateView(t.Context(), settings))(t)
	b := m.leadTab()
	b.open("/traces?view=+all++ORDERS")
	b.at(`/traces\?q=order&sort=duration&view=` + view.ID + "$")
	b.counts(rows, 2)
	b.open("/traces?view=All+orders&q=refund")
	b.counts(rows, 1)

	b.expectStatus("404")
	b.open("/traces?view=No+orders")
	b.sees("main", "no view with this name")
}

func TestASortedListIsSavedAsAViewAndKeptUpToDate(t *testing.T) {
	m := newTeam(t)
	for i, seconds := range []time.Duration{3, 1, 4, 2} {
		span := testkit.Chat(uint64(i+1), "Took "+(seconds*time.Second).String(), "Answer")
		span.End = seconds * time.Second
		m.send(span)
	}
	b := m.leadTab()
	b.click("th.duration a")
	b.at(`/traces\?sort=duration$`)
	b.sees("th[aria-sort=descending]", "Duration")
	b.sees(rows+":first-child", "Took 4s")

	// The order goes with a filter, and with previous and next.
	b.click(`summary:has-text("Filter")`)
	b.fill("[name=min_duration]", "2 sec")
	b.press("Enter")
	b.counts(rows, 3)
	b.press("j", "Enter")
	b.at(tracePath(3))
	b.press("]")
	b.at(tracePath(1))
	b.press("Escape")
	b.sees(rows+".current", "Took 3s")

	act := func(label string) {
		b.click(".views summary")
		b.click(`.views button:has-text("` + label + `")`)
	}
	stored := func() domain.ViewSettings {
		return testkit.Must(m.Client(m.LeadKey).Views(t.Context()))(t).Views[0].ViewSettings
	}
	act("Save as")
	b.write("Slow")
	b.press("Enter")
	b.sees(".views summary", "Slow")
	want := domain.ViewSettings{
		Name: "Slow", List: domain.TraceList, Filter: domain.Filter{MinDuration: "2 sec"}, Sort: domain.ByDuration,
	}
	testkit.Equal(t, "saved", stored(), want)

	b.expectStatus("409")
	act("Save as")
	b.write("slow")
	b.press("Enter")
	b.sees("#save-view .problem", "taken")
	b.press("Escape")

	b.click("th.time a")
	b.sees(".views summary", "edited")
	act("Rename")
	b.fill("#rename-view input", "Slower")
	b.press("Enter")
	b.sees(".views summary", "Slower", "edited")
	want.Name = "Slower"
	testkit.Equal(t, "only renamed", stored(), want)

	act("Update")
	b.click("#update-view .primary")
	b.counts(`.views summary:has-text("edited")`, 0)
	testkit.Equal(t, "updated", stored().Sort, domain.ByStarted)

	b.open("/sessions")
	b.click(".views summary")
	b.click(`.views a:has-text("Slower")`)
	b.counts(rows, 3)
	act("Delete")
	b.click("#delete-view .primary")
	b.at(`/traces\?min_duration=2\+sec&sort=started$`)
	b.counts(".views a", 0)
}

// highlighted waits until a highlight has one range in the window, whose text follows some other.
func (b *tab) highlighted(name, before, text string) {
	b.until(`[...CSS.highlights.get("` + name + `") ?? []].some((range) => {
		const { top, bottom } = range.getBoundingClientRect();
		const before = range.startContainer.nodeValue.slice(0, range.startOffset);
		return top > 0 && bottom < innerHeight && String(range) === "` + text + `" && before.endsWith("` + before + `");
	})`)
}

func TestAResultOpensOnItsPassage(t *testing.T) {
	m := newTeam(t)
	turn := testkit.Chat(1, "Where is my parcel?", "It is on its way.")
	turn.Attributes["session.id"] = "chat"
	filler := strings.Repeat("Nothing to report.\n\n", 300)
	m.send(turn, toolCall(1, `{"order": 3}`, filler+"The parcel was impounded at customs.\n\n"+filler))
	note := domain.NewNote{Text: "It hides the seizure."}
	testkit.Must(m.Client(m.LeadKey).AddNote(t.Context(), testkit.TraceID(1), note))(t)
	b := m.leadTab()

	b.open("/traces?q=seizure")
	b.sees(rows, "in a note", "It hides the seizure.")
	b.sees(rows+" mark", "seizure")
	b.click("[data-row-link]")
	b.highlighted("passage", "hides the ", "seizure")
	b.holds("#find", "")

	b.open("/sessions?q=seizure")
	b.sees(rows+" mark", "seizure")
	b.click("[data-row-link]")
	b.highlighted("passage", "hides the ", "seizure")

	b.open("/traces?q=impounded")
	b.sees(rows, "in an output", "was impounded at customs")
	b.click("[data-row-link]")
	b.at("span=" + testkit.SpanID(2))
	b.holds("#find", "impounded")
	b.highlighted("found", "The parcel was ", "impounded")
}

func TestAMatchInACommentOpensThePageThatShowsIt(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(longChat(2)...)
	m.score(m.reviewer("Reviewer A").Secret, 1, "correct", domain.Bool(false), "It hides the seizure.")
	ofSession := domain.SessionJudgement{
		Session: "chat", Name: "correct", Value: domain.Bool(false), Comment: "It ends in a quarrel.",
	}
	testkit.Must(m.Client(m.reviewer("Reviewer B").Secret).SetSessionScore(t.Context(), ofSession))(t)
	b := m.leadTab()
	for _, list := range []string{"/traces", "/sessions"} {
		for word, before := range map[string]string{"seizure": "hides the ", "quarrel": "ends in a "} {
			b.open(list + "?q=" + word)
			b.click("[data-row-link]")
			b.highlighted("passage", before, word)
		}
	}
}
