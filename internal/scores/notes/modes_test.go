package notes_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// counts gives each mode as "name traces/notes".
func counts(w *World, filter domain.Filter) (all []string) {
	w.T.Helper()
	for _, mode := range Must(w.Lead.Modes(ctx, domain.ModeQuery{Filter: filter}))(w.T).Modes {
		all = append(all, fmt.Sprintf("%s %d/%d", mode.Name, mode.Traces, mode.Notes))
	}
	return all
}

func TestModesAreCountedOutOfWhatWasReviewed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "boots", "a"))
		w.Chats(2, 7)
		judge := w.Judge("Judge")
		note(w, w.Lead, 1, "", "Rude", "Straße")
		note(w, w.Lead, 1, "", "rude")
		note(w, w.Lead, 1, "", "RUDE")
		note(w, judge, 2, "", "STRASSE")
		note(w, w.Lead, 3, "no mode yet")
		w.Score(w.Lead, 4, "correct", true)
		w.Score(judge, 5, "correct", true)
		queue := w.Queue(domain.QueueChange{}, TraceIDs(6, 7)...)
		w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), nil)

		Equal(t, "by traces", counts(w, domain.Filter{}), []string{"Straße 2/2", "Rude 1/3"})
		Equal(t, "filtered", counts(w, domain.Filter{Q: "boots"}), []string{"Rude 1/3", "Straße 1/1"})
		Equal(t, "a machine's", counts(w, domain.Filter{ModeBy: "machines"}), []string{"Straße 1/1"})
		all := Must(w.Lead.Modes(ctx, domain.ModeQuery{}))(t)
		Equal(t, "reviewed and untagged", []int{all.Reviewed, all.Untagged}, []int{5, 1})
		Equal(t, "the filter", w.List(w.Lead, domain.Filter{Mode: " strasse "}), TraceIDs(2, 1))
		Equal(t, "by people", w.List(w.Lead, domain.Filter{Mode: "straße", ModeBy: "people"}), TraceIDs(1))
		Equal(t, "an unknown mode", w.List(w.Lead, domain.Filter{Mode: "none"}), nil)
	})
}

func TestATrendGoesByWhenTracesStarted(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace, daysAgo := range []time.Duration{6, 6, 0} {
			span := Chat(uint64(trace+1), "q", "a")
			span.Start = -daysAgo * Day
			w.SendSpans(span)
		}
		note(w, w.Lead, 1, "", "Rude")
		note(w, w.Lead, 2, "fine")
		note(w, w.Lead, 3, "", "Rude")
		counted := Must(w.Lead.Modes(ctx, domain.ModeQuery{Trend: true}))(t)
		Equal(t, "trend", counted.Modes[0].Trend, []int{1, 0, 0, 0, 0, 0, 1})
		Equal(t, "reviewed", []int{counted.Periods[0].Reviewed, counted.Periods[6].Reviewed}, []int{2, 1})
	})
}

func TestMergingAndRenaming(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 3)
		note(w, w.Lead, 1, "", "Made up", "Rude", "Invented")
		note(w, w.Reviewer("Reviewer A"), 2, "", "Made up")
		note(w, w.Lead, 3, "", "Invented")
		Must(w.Lead.DescribeMode(ctx, domain.ModeDescription{Name: "made UP", Description: "No source"}))(t)
		merge := func(from, into string) (domain.Mode, error) {
			return w.Lead.MergeModes(ctx, domain.ModeMerge{From: from, Into: into})
		}
		Equal(t, "merged", Must(merge("MADE UP", "invented"))(t),
			domain.Mode{Name: "Invented", Description: new("No source"), Traces: 3, Notes: 3})
		Equal(t, "a note that had both", notesOn(w, w.Lead, 1)[0].Modes, []string{"Rude", "Invented"})
		Must(w.Lead.CreateView(ctx, domain.ViewSettings{Name: "Rude ones", Filter: domain.Filter{Mode: "RUDE"}}))(t)
		Must(merge("rude", "Curt"))(t)
		Equal(t, "a view of it", Must(w.Lead.Views(ctx))(t).Views[0].Filter.Mode, "Curt")
		Must(merge("invented", "INVENTED"))(t)
		Equal(t, "renamed", counts(w, domain.Filter{}), []string{"INVENTED 3/3", "Curt 1/1"})
		Equal(t, "the old name", w.List(w.Lead, domain.Filter{Mode: "Made up"}), nil)
		Equal(t, "from none", CodeOf(merge("Rude", "Curt")), domain.NotFound)
		Equal(t, "into nothing", CodeOf(merge("Curt", " ")), domain.InvalidRequest)
		latest := Must(w.Lead.History(ctx, domain.HistoryQuery{}))(t).Events[0]
		Equal(t, "history", fmt.Sprintf("%s %s %s", latest.Op, latest.OldValue, latest.NewValue),
			`mode_merged "Invented" "INVENTED"`)

		Must(w.Lead.DeleteMode(ctx, "invented"))(t)
		Equal(t, "after deleting one", counts(w, domain.Filter{}), []string{"Curt 1/1"})
		Equal(t, "a note that said nothing else", len(notesOn(w, w.Lead, 2)), 0)
	})
}

func TestAQueuesRuleTakesATraceThatIsTaggedLater(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 3)
		rule := &domain.QueueRule{Filter: domain.Filter{Mode: "Rude"}}
		queue := w.Queue(domain.QueueChange{Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: rule}})
		note(w, w.Lead, 2, "", "Curt")
		w.Pass(time.Minute)
		note(w, w.Lead, 1, "", "rude")
		Must(w.Lead.MergeModes(ctx, domain.ModeMerge{From: "Curt", Into: "Rude"}))(t)
		w.Pass(time.Minute)
		Equal(t, "in the queue", w.List(w.Lead, domain.Filter{Queue: queue}), TraceIDs(2, 1))
	})
}
