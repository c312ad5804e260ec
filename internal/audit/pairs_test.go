package audit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var better = domain.AuditQuery{AuditScope: domain.AuditScope{Name: "better"}}

func TestAPairIsANominalItemAsItWasFirstGiven(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 26)
		first := w.Reviewer("Reviewer A")
		second := w.Reviewer("Reviewer B")
		judge := w.Judge("Judge")
		// Both choose b ten times, a once and a tie once, and differ on the last. The second has each pair reversed.
		firsts := strings.Fields("b b b b b b b b b b a tie a")
		seconds := strings.Fields("a a a a a a a a a a b tie a")
		for i := range uint64(len(firsts)) {
			w.Prefer(first, 2*i+1, 2*i+2, firsts[i])
			w.Prefer(second, 2*i+2, 2*i+1, seconds[i])
			w.Prefer(judge, 2*i+1, 2*i+2, "b")
		}
		agreement := Must(w.Lead.Agreement(ctx, better))(t)
		Equal(t, "level", agreement.Level, domain.Nominal)
		Equal(t, "items", agreement.Items, 13)
		// By chance they would agree on (10*11 + 2*1 + 1*1) / 169, so kappa is (156 - 113) / (169 - 113).
		Equal(t, "kappa", fmt.Sprintf("%.6f", *agreement.Pairs[0].Kappa), fmt.Sprintf("%.6f", 43.0/56))
		Equal(t, "the judge", *agreement.Judges[0].Agreement, 10.0/12)
		outcome := agreement.Outcome
		Equal(t, "counts", []int{outcome.A, outcome.B, outcome.Ties, outcome.Undecided}, []int{1, 10, 1, 1})
		Equal(t, "win rate", *outcome.WinRate.Share, 10.0/11)
		Contains(t, outcome.Reading, "B is preferred")
		Equal(t, "the judge's wins", outcome.Judges[0].B, 13)

		disputes := Must(w.Lead.Disputes(ctx, domain.DisputeQuery{AuditQuery: better}))(t).Disputes
		Equal(t, "disputes", len(disputes), 1)
		Equal(t, "its sides", domain.TracePair{A: disputes[0].TraceID, B: *disputes[0].OtherTraceID}, PairOf(25, 26))
		Equal(t, "its preferences", len(disputes[0].Scores), 3)
		value := domain.Clearable[domain.Value]{Given: true, Value: new(domain.Category("b"))}
		Must(w.Lead.EditPairRuling(ctx, PairOf(26, 25), domain.Edit{Name: "better", Value: value}))(t)
		outcome = Must(w.Lead.Agreement(ctx, better))(t).Outcome
		Equal(t, "after the ruling", []int{outcome.A, outcome.B, outcome.Undecided}, []int{2, 10, 0})
		ruled := Must(w.Lead.Disputes(ctx, domain.DisputeQuery{AuditQuery: better, Ruled: true}))(t).Disputes
		Equal(t, "the ruling", ruled[0].Ruling.Value, domain.Category("a"))
	})
}

func TestScoresAndPreferencesOfOneNameAreNeverPooled(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		w.Prefer(w.Lead, 1, 2, "a")
		w.Score(w.Lead, 1, "better", "a")
		w.Score(w.Lead, 2, "better", "a")
		overview := Must(w.Lead.Overview(ctx, better))(t)
		Equal(t, "scores", overview.People.N, 2)
		Equal(t, "left out", overview.OtherTypes, []domain.DataType{domain.PreferenceType})
		query := better
		query.DataType = domain.PreferenceType
		overview = Must(w.Lead.Overview(ctx, query))(t)
		Equal(t, "preferences", overview.People.N, 1)
		Equal(t, "left out of those", overview.OtherTypes, []domain.DataType{domain.Categorical})
		Equal(t, "names", Must(w.Lead.NameUsages(ctx))(t).Names, []domain.NameUsage{
			{Name: "better", DataType: domain.Categorical, People: 2},
			{Name: "better", DataType: domain.PreferenceType, People: 1},
		})
	})
}

func TestAReviewerWhoAlwaysChoosesTheLeftIsNoticed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const count = 12
		w.Chats(1, 2*count)
		var pairs []domain.TracePair
		for i := range uint64(count) {
			pairs = append(pairs, PairOf(i+1, i+1+count))
		}
		queue := w.PairQueue(domain.QueueChange{ReviewsPerItem: new(2)}, pairs...)
		lazy := w.Reviewer("Reviewer A")
		even := w.Reviewer("Reviewer B")
		for i := range pairs {
			w.Choose(lazy, queue, w.Claim(lazy, queue), "a")
			w.Choose(even, queue, w.Claim(even, queue), []string{"a", "b", "tie"}[i%3])
		}
		inQueue := better
		inQueue.Queue = queue
		for _, query := range []domain.AuditQuery{better, inQueue} {
			sides := Must(w.Lead.Agreement(ctx, query))(t).Outcome.Sides
			Equal(t, "of all choices", *sides.Left.Share, 16.0/20)
			Equal(t, "the first", sides.Reviewers[0].Favours, new("left"))
			Equal(t, "the second", sides.Reviewers[1].Favours, nil)
			Equal(t, "their share", *sides.Reviewers[1].Left.Share, 0.5)
		}
	})
}

func TestPairsAreExportedWithBothAnswers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "Why?", "Because."), Chat(2, "Why?", "Why not?"), Chat(3, "Why?", "Ask again."))
		queue := w.PairQueue(domain.QueueChange{}, PairOf(1, 2))
		w.Prefer(w.Lead, 2, 1, "a")
		for _, query := range []string{"name=better", "queue=" + queue} {
			var row domain.ExportRow
			Check(t, json.Unmarshal(w.Call(w.Lead, "GET /api/export?"+query, "").Body, &row))
			Equal(t, "the row", []any{row.TraceID, row.SpanID == nil, len(row.Scores)}, []any{TraceID(1), true, 0})
			Equal(t, "side b", row.Pairs[0].OtherTraceID, TraceID(2))
			Equal(t, "the label", row.Pairs[0].FinalLabels["better"], domain.Category("b"))
			CheckContent(t, row.Pairs[0].OtherOutput, nil, []string{"Why not?"})

			lines := strings.Split(string(w.Call(w.Lead, "GET /api/export?format=csv&"+query, "").Body), "\r\n")
			Equal(t, "lines, with the header and the end", len(lines), 3)
			Contains(t, lines[1], TraceID(1), "Because.", "better,Lead", ",b,", TraceID(2), "Why not?")
		}
	})
}

func TestAQueuesSidesAreNamedOnlyIfThatHoldsForEveryPair(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		r.run("v1", w.Lead, "stars", 1, 1, 2, 3)
		r.run("v2", w.Lead, "stars", 1, 1, 2, 3)
		sidesOf := func(items domain.NewItems) *domain.FilterPair {
			query := better
			query.Queue = w.PairQueue(domain.QueueChange{})
			Must(w.Lead.AddItems(ctx, query.Queue, items))(t)
			return Must(w.Lead.Agreement(ctx, query))(t).Outcome.Compared
		}
		versions := &domain.FilterPair{A: domain.Filter{Version: "v1"}, B: domain.Filter{Version: "v2"}}
		Equal(t, "by id", sidesOf(domain.NewItems{Pairs: []domain.TracePair{PairOf(1, 4)}}), versions)
		Equal(t, "by filters", sidesOf(domain.NewItems{Compare: versions}), versions)
		swapped := &domain.FilterPair{A: versions.B, B: versions.A}
		Equal(t, "as first given", sidesOf(domain.NewItems{Compare: swapped}), versions)
		Equal(t, "mixed", sidesOf(domain.NewItems{Pairs: []domain.TracePair{PairOf(1, 4), PairOf(6, 2)}}), nil)

		r.run("v1", w.Lead, "stars", 4, 1, 2)
		topics := &domain.FilterPair{
			A: domain.Filter{Attr: []string{"topic=1"}},
			B: domain.Filter{Attr: []string{"topic=2"}},
		}
		Equal(t, "by an attribute", sidesOf(domain.NewItems{Pairs: []domain.TracePair{PairOf(2, 7), PairOf(3, 8)}}), topics)
	})
}
