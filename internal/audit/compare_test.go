package audit_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// releases sends traces of versions, and scores them.
type releases struct {
	*World
	sent uint64
}

// run sends a trace for each value, with the questions numbered from first, and has an author score it.
func (r *releases) run(version string, by Actor, name string, first int, values ...any) {
	var spans []Span
	for i := range values {
		span := Chat(r.sent+uint64(i)+1, fmt.Sprint("question ", first+i), "answer of "+version)
		span.Resource = Attributes{"service.version": version}
		span.Attributes["topic"] = (first + i) / 2
		spans = append(spans, span)
	}
	r.SendSpans(spans...)
	for _, value := range values {
		r.sent++
		r.Score(by, r.sent, name, value)
	}
}

func (r *releases) compare(query string) domain.Difference {
	r.T.Helper()
	return DataOf[domain.Difference](r.T, r.Call(r.Lead, "GET /api/audit/compare?"+query, ""))
}

func checkFigures(t *testing.T, what string, got []*float64, want ...float64) {
	t.Helper()
	for i, figure := range got {
		if figure == nil || math.Abs(*figure-want[i]) > 1e-6 {
			t.Errorf("%s: got %s, want %v", what, AsJSON(got), want)
			return
		}
	}
}

// The figures are the worked example in docs/audit-methods.md.
func TestTwoReleasesArePairedByInput(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		r.run("v1", w.Lead, "stars", 1, 3, 4, 2, 3, 3, 4)
		r.run("v1", w.Lead, "stars", 1, 2) // a second trial
		r.run("v2", w.Lead, "stars", 1, 4, 5, 4, 3, 4)

		got := r.compare("name=stars&by=version&a=v1&b=v2")
		checkFigures(t, "the difference", []*float64{got.Difference, got.Low, got.High}, 1.1, 0.179157, 2.020843)
		checkFigures(t, "the means", []*float64{got.A.Mean.Mean, got.B.Mean.Mean}, 2.9, 4)
		Equal(t, "counts", []any{got.Paired, got.Inputs, got.A.Items, got.A.Traces, got.B.Items}, []any{true, 5, 6, 7, 5})
		Equal(t, "verdict", got.Verdict, domain.Better)
		Contains(t, got.Reading, "v2 is better than v1, by between 0.18 and 2.02", "leaves out 1 input")

		first := r.compare("name=stars&a=v1&b=v2&limit=1")
		second := r.compare("name=stars&a=v1&b=v2&limit=1&after=" + *first.Next).Changes[0]
		Equal(t, "changed most", *first.Changes[0].InputPreview, "question 3")
		Equal(t, "next", []any{second.Difference, second.A.Items, second.A.TraceID}, []any{1.5, 2, TraceID(7)})
		Equal(t, "worse", len(r.compare("name=stars&a=v1&b=v2&changed=worse").Changes), 0)
		Equal(t, "by topic", r.compare("name=stars&a=v1&b=v2&match=attr:topic").Inputs, 3)
		Equal(t, "turned round", r.compare("name=stars&a=v2&b=v1").Verdict, domain.Worse)

		rule := domain.CriterionRule{DataType: domain.Numeric, HigherIsBetter: new(false)}
		Must(w.Lead.SetCriterion(t.Context(), "stars", rule))(t)
		Equal(t, "where lower is better", r.compare("name=stars&a=v1&b=v2").Verdict, domain.Worse)
	})
}

func TestReleasesWithOtherInputsAreUnpaired(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		r.run("v1", w.Lead, "stars", 1, 1, 2, 3, 4, 5)
		r.run("v2", w.Lead, "stars", 4, 2, 3, 3, 4)
		got := r.compare("name=stars&a=v1&b=v2")
		Equal(t, "with two of five shared", []any{got.Paired, got.Inputs, got.Verdict}, []any{false, 7, domain.Unknown})
		checkFigures(t, "Welch's interval", []*float64{got.Difference, got.Low, got.High}, 0, -1.982858, 1.982858)
		Equal(t, "within a margin", r.compare("name=stars&a=v1&b=v2&margin=2.1").Verdict, domain.Same)
		Contains(t, r.compare("name=stars&a=v1&b=v2&margin=1").Reading, "29 more inputs")
	})
}

func TestCompareSaysWhenItCannotTell(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		judge := w.Judge("grader")
		r.run("v1", judge, "tone", 1, "warm", "warm", "curt")
		r.run("v2", judge, "tone", 1, "warm", "warm", "curt")
		const tone = "name=tone&a=v1&b=v2&value=warm"

		byPeople := r.compare(tone)
		Equal(t, "with no labels", AsJSON([]any{byPeople.Difference, byPeople.Verdict}), `[null,"unknown"]`)
		Contains(t, byPeople.Reading, "No person", "judge")

		alike := r.compare(tone + "&judge=grader&margin=0.1")
		checkFigures(t, "shares", []*float64{alike.A.Mean.Mean, alike.Difference}, 2.0/3, 0)
		Equal(t, "three equal answers prove nothing", alike.Verdict, domain.Unknown)

		for query, words := range map[string]string{
			"name=tone&a=v1&b=v2":     "curt, warm",
			"name=tone&a=v1":          "b is required",
			"name=tone&a=v1&b=V1":     "must differ",
			tone + "&by=user":         "attr:KEY",
			tone + "&version=v1":      "can't also be filtered",
			tone + "&match=attr:":     "attr:KEY",
			tone + "&margin=-1":       "0 or more",
			tone + "&margin=5":        "0.05 is 5 points",
			tone + "&margin=1":        "less than 1",
			tone + "&judge=me":        "is a person",
			tone + "&judge=not-known": "is neither",
		} {
			Refused(t, w.Call(w.Lead, "GET /api/audit/compare?"+query, ""), 422, domain.InvalidRequest, words)
		}
	})
}

func TestCompareRefusesWhatWouldMakeItsVerdictMeaningless(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		r.run("v1", w.Lead, "stars", 1, 2, 3, 4)
		r.run("v2", w.Lead, "stars", 1, 3, 2, 4)
		const stars = "name=stars&a=v1&b=v2"
		refuses := func(query, words string) {
			t.Helper()
			Refused(t, w.Call(w.Lead, "GET /api/audit/compare?"+stars+query, ""), 422, domain.InvalidRequest, words)
		}
		refuses("&match=attr:nope", "no trace of either side has that attribute")
		refuses("&margin=2", "from 2 to 4")

		rule := domain.CriterionRule{DataType: domain.Numeric, Min: new(1.0), Max: new(5.0)}
		Must(w.Lead.SetCriterion(t.Context(), "stars", rule))(t)
		refuses("&margin=4", "from 1 to 5")
		Equal(t, "within the criterion's range", r.compare(stars+"&margin=3.9").Verdict, domain.Same)
	})
}

func turnOf(session string, trace uint64) Span {
	span := happened(trace, fmt.Sprint("Turn ", trace), time.Hour-time.Duration(trace)*time.Second)
	span.Attributes["session.id"] = session
	return span
}

// Each task is tried twice by each of two agents, in sessions that open differently every time.
func TestSessionsAreComparedByTheAttributesOfAnyTurn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		r := &releases{World: w}
		judge := w.Judge("grader")
		rule := domain.CriterionRule{DataType: domain.Numeric, Title: new("Task solved")}
		Must(w.Lead.SetCriterion(ctx, "reward", rule))(t)
		rewards := map[string][]float64{"old": {0, 0, 0, 1, 1, 1}, "new": {1, 1, 0, 1, 1, 1}}
		for _, agent := range []string{"old", "new"} {
			for trial, reward := range rewards[agent] {
				session := fmt.Sprint(agent, trial)
				turns := []Span{turnOf(session, r.sent+1), turnOf(session, r.sent+2)}
				r.sent += 2
				turns[trial%2].Attributes["agent"] = agent
				turns[trial%2].Attributes["task_id"] = trial / 2
				w.SendSpans(turns...)
				score := domain.SessionJudgement{Session: session, Name: "reward", Value: domain.Number(reward)}
				Must(judge.SetSessionScore(ctx, score))(t)
			}
		}
		const sides = "name=reward&judge=grader&by=attr:agent&a=old&b=new"
		got := r.compare(sides + "&match=attr:task_id")
		Equal(t, "counts", []any{got.Paired, got.Inputs, got.A.Items, got.B.Items}, []any{true, 3, 6, 6})
		checkFigures(t, "means", []*float64{got.A.Mean.Mean, got.B.Mean.Mean, got.Difference}, 0.5, 2.5/3, 1.0/3)
		change := got.Changes[0]
		Equal(t, "the change", []any{got.Title, *change.B.SessionID, *change.InputPreview},
			[]any{"Task solved", "new1", "Turn 15"})
		Contains(t, got.Reading, "too little to go on")
		Contains(t, got.Reading, "agent new could be from")
		Equal(t, "by their opening words", r.compare(sides).Paired, false)

		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret), followed: map[string]int{}}
		v.followCounts(inProject + "/audit/compare?" + sides)
		for _, page := range []string{"/audit/compare?" + sides, "/audit/history?name=reward"} {
			shown := textOf(v.open(inProject + page))
			Equal(t, "times that "+page+" shows the name", strings.Count(shown, "reward"), 0)
		}
	})
}

func TestSessionsThatEndAlikeAreNotOneInput(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for n := range uint64(3) {
			session := fmt.Sprint("s", n)
			thanks := happened(10+n, "Thanks", time.Minute)
			thanks.Attributes["session.id"] = session
			w.SendSpans(turnOf(session, n+1), thanks)
			Must(
				w.Lead.SetSessionScore(ctx, domain.SessionJudgement{Session: session, Name: "ok", Value: domain.Bool(true)}),
			)(
				t,
			)
		}
		Equal(t, "inputs", Must(w.Lead.Overview(ctx, named("ok")))(t).People.Inputs, 3)
	})
}

func TestADifferenceIsNoWiderThanItsScaleAllows(t *testing.T) {
	t.Parallel()
	r := &releases{World: NewWorld(t, SQLite)}
	oneToFive := domain.CriterionRule{DataType: domain.Numeric, Min: new(1.0), Max: new(5.0)}
	Must(r.Lead.SetCriterion(ctx, "stars", oneToFive))(t)
	r.run("v1", r.Lead, "stars", 1, 2, 4)
	r.run("v2", r.Lead, "stars", 1, 4, 3)
	r.run("v3", r.Lead, "stars", 10, 5, 2)
	for _, after := range []string{"v2", "v3"} {
		got := r.compare("name=stars&a=v1&b=" + after)
		checkFigures(t, "against "+after, []*float64{got.Low, got.High}, -4, 4)
	}
}

func TestMoreOfAScalesBadEndIsWorse(t *testing.T) {
	t.Parallel()
	r := &releases{World: NewWorld(t, SQLite)}
	grades := []domain.CriterionCategory{{Value: "bad"}, {Value: "ok"}, {Value: "good"}}
	for name, rule := range map[string]domain.CriterionRule{
		"stars": {DataType: domain.Numeric, Min: new(1.0), Max: new(5.0)},
		"harm":  {DataType: domain.Numeric, Min: new(1.0), Max: new(5.0), HigherIsBetter: new(false)},
		"grade": {DataType: domain.Categorical, Categories: grades, Ordered: true},
		"kind":  {DataType: domain.Categorical, Categories: grades},
	} {
		Must(r.Lead.SetCriterion(ctx, name, rule))(t)
	}
	for name, bestAndWorst := range map[string][]any{
		"stars": {5, 1}, "harm": {1, 5}, "reward": {1, 0}, "grade": {"good", "bad"}, "kind": {"good", "bad"},
	} {
		r.run("v1", r.Lead, name, 1, slices.Repeat(bestAndWorst[:1], 10)...)
		r.run("v2", r.Lead, name, 1, slices.Repeat(bestAndWorst[1:], 10)...)
	}
	for _, counted := range []string{
		"stars&value=1", "stars&value=5", "harm&value=1", "harm&value=5", "reward&value=0", "reward&value=1",
		"grade&value=bad", "grade&value=good", "kind&value=good", "kind&value=bad&lower_is_better=true",
	} {
		Equal(t, counted, r.compare("a=v1&b=v2&name="+counted).Verdict, domain.Worse)
	}

	v := visitor{World: r.World, cookie: r.SignIn(t, r.Lead.Secret)}
	shown := func(query string) string { return textOf(v.open(inProject + "/audit/compare?" + query)) }
	Contains(t, shown("name=grade"), "v2 is worse than v1", "A larger share of “good” counts as better.")
	Contains(t, shown("name=kind"), "Choose what to count")
	Contains(t, shown("name=reward"), "Less is better")
	Contains(t, shown("name=kind&value=good"), "v2 is worse than v1")

	const lessOfBad = "&value=bad&lower_is_better=bad&tolerance=50&chosen_for=kind"
	for _, query := range []string{
		"name=kind" + lessOfBad, "name=stars" + lessOfBad, "name=kind&value=good&lower_is_better=bad",
		"name=stars&lower_is_better=true&judge=nobody&chosen_for=kind",
	} {
		Contains(t, shown(query), "v2 is worse than v1")
	}
	for _, counted := range []string{"stars&value=7", "reward&value=2"} {
		reply := r.Call(r.Lead, "GET /api/audit/compare?a=v1&b=v2&margin=0.05&name="+counted, "")
		Refused(t, reply, 422, domain.InvalidRequest, "value")
	}
	Equal(t, "a value that nobody gave", *r.compare("a=v1&b=v2&name=stars&value=2").Difference, 0.0)
}
