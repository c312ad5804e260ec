package traces_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/access"
	"divergent/internal/scores"
	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// modelTrace is what a filter can ask of a trace, kept plainly.
type modelTrace struct {
	id                               string
	hour                             int
	name, session, user, environment string
	words, services, models          []string
	failed, queued                   bool
	scores                           []domain.Score
}

// skewed picks a name that is the commonest about half the time, and sometimes a rare one. Every field
// draws from the same names, so a filter that looked at the wrong field would show.
func skewed(random *rand.Rand) string {
	return fmt.Sprint("x", int(random.ExpFloat64()*1.4))
}

// fillModel stores enough that every way of planning a filter is taken: one name
// has more scores than count as sparse, and most sets are larger than a probe.
func fillModel(w *World, random *rand.Rand, authors []Actor) (traces []*modelTrace, queue string) {
	const hours, perHour = 6, 150
	var queued []string
	for hour := range hours {
		var spans []Span
		for range perHour {
			number := uint64(len(traces) + 1)
			m := &modelTrace{
				id:          TraceID(number),
				hour:        hour,
				name:        skewed(random),
				session:     skewed(random),
				user:        skewed(random),
				environment: skewed(random),
				words:       []string{skewed(random), skewed(random)},
				services:    []string{skewed(random), skewed(random)},
				models:      []string{skewed(random), skewed(random)},
				failed:      random.IntN(5) == 0,
				queued:      random.IntN(3) == 0,
			}
			root := Span{
				Trace:      number,
				ID:         1,
				Name:       m.name,
				Resource:   Attributes{"service.name": m.services[0], "deployment.environment": m.environment},
				Attributes: Attributes{"session.id": m.session, "input.value": m.words[0], "output.value": m.words[1]},
			}
			call := Span{
				Trace:    number,
				ID:       2,
				Parent:   1,
				Resource: Attributes{"service.name": m.services[1]},
				Attributes: Attributes{
					"user.id":               m.user,
					"gen_ai.request.model":  m.models[0],
					"gen_ai.response.model": m.models[1],
				},
			}
			if m.failed {
				call.Error = "failed"
			}
			spans = append(spans, root, call)
			traces = append(traces, m)
			if m.queued {
				queued = append(queued, m.id)
			}
		}
		w.SendSpans(spans...)
		w.Pass(time.Hour)
	}
	for _, author := range authors {
		caller := Must(access.Service{Store: w.Store}.Authenticate(ctx, author.Secret))(w.T)
		for _, m := range traces {
			set := func(chance float64, name string, value domain.Value) {
				if random.Float64() < chance {
					score, _, err := scores.Service{Store: w.Store}.SetScore(ctx, caller, m.id,
						domain.Judgement{Name: name, Value: value, SpanID: []string{"", SpanID(2)}[random.IntN(2)]})
					Check(w.T, err)
					m.scores = append(m.scores, score)
				}
			}
			set(0.85, "stars", domain.Number(float64(random.IntN(5))))
			set(
				0.1,
				"mixed",
				[]domain.Value{domain.Number(1), domain.Bool(true), domain.Bool(false), domain.Category("1"),
					domain.Category("good")}[random.IntN(5)],
			)
		}
	}
	return traces, w.Queue(domain.QueueChange{}, queued...)
}

// scoreTests pairs filters as they are written with what they mean.
var scoreTests = []struct {
	text   string
	passes func(any) bool
}{
	{"stars>=0", number(func(n float64) bool { return n >= 0 })},
	{"stars > 3", number(func(n float64) bool { return n > 3 })},
	{"stars<=0.5", number(func(n float64) bool { return n <= 0.5 })},
	{"stars<0", number(func(n float64) bool { return n < 0 })},
	{"stars==2.0", number(func(n float64) bool { return n == 2 })},
	{"stars!=9", number(func(n float64) bool { return n != 9 })},
	{"stars~1..3", number(func(n float64) bool { return n >= 1 && n < 3 })},
	{"mixed==1", func(v any) bool { return v == 1.0 }},
	{"mixed!=1", func(any) bool { return false }},
	{`mixed=="1"`, func(v any) bool { return v == "1" }},
	{"mixed!=good", func(v any) bool { return v == "1" }},
	{"mixed==false", func(v any) bool { return v == false }},
	{"mixed!=false", func(v any) bool { return v == true }},
}

func number(test func(float64) bool) func(any) bool {
	return func(value any) bool {
		n, isNumber := value.(float64)
		return isNumber && test(n)
	}
}

// visibleScores leaves out what a blind queue hides from the caller.
func (m *modelTrace) visibleScores(caller Actor) []domain.Score {
	return slices.DeleteFunc(slices.Clone(m.scores), func(score domain.Score) bool {
		return m.queued && !caller.Scopes.Allow(domain.ToAudit) && score.Author.ID != caller.ID
	})
}

func (m *modelTrace) disputed(caller Actor) bool {
	for _, a := range m.visibleScores(caller) {
		for _, b := range m.visibleScores(caller) {
			if a.Source == "human" && b.Source == "human" && a.Name == b.Name && a.DataType == b.DataType &&
				domain.OrZero(a.SpanID) == domain.OrZero(b.SpanID) &&
				a.Value != b.Value {
				return true
			}
		}
	}
	return false
}

// randomFilter returns a filter, and the tests that a trace must pass to match it.
func randomFilter(
	random *rand.Rand,
	caller Actor,
	authors []Actor,
	queue string,
) (filter domain.Filter, tests []func(*modelTrace) bool) {
	maybe := func(oneIn int, set func(), test func(*modelTrace) bool) {
		if random.IntN(oneIn) == 0 {
			set()
			tests = append(tests, test)
		}
	}
	label := func(field *string, values func(*modelTrace) []string) {
		maybe(12, func() { *field = skewed(random) }, func(m *modelTrace) bool {
			return slices.Contains(values(m), *field)
		})
	}
	label(&filter.Q, func(m *modelTrace) []string { return append(slices.Clip(m.words), m.name, m.session) })
	label(&filter.Name, func(m *modelTrace) []string { return []string{m.name} })
	label(&filter.Session, func(m *modelTrace) []string { return []string{m.session} })
	label(&filter.User, func(m *modelTrace) []string { return []string{m.user} })
	label(&filter.Environment, func(m *modelTrace) []string { return []string{m.environment} })
	label(&filter.Service, func(m *modelTrace) []string { return m.services })
	label(&filter.Model, func(m *modelTrace) []string { return m.models })
	maybe(8, func() { filter.Errors = true }, func(m *modelTrace) bool { return m.failed })
	maybe(8, func() { filter.Queue = queue }, func(m *modelTrace) bool { return m.queued })
	maybe(8, func() { filter.NotInQueue = queue }, func(m *modelTrace) bool { return !m.queued })
	maybe(8, func() { filter.Disputed = true }, func(m *modelTrace) bool { return m.disputed(caller) })
	maybe(6, func() { filter.Since = "270m" }, func(m *modelTrace) bool { return m.hour >= 2 })
	maybe(6, func() { filter.Until = "90m" }, func(m *modelTrace) bool { return m.hour < 5 })

	one := authors[random.IntN(len(authors))]
	other := authors[random.IntN(len(authors))]
	scoredBy := func(m *modelTrace, author Actor) bool {
		return slices.ContainsFunc(m.visibleScores(caller), func(score domain.Score) bool {
			return score.Author == author.Author
		})
	}
	maybe(6, func() { filter.ScoredBy = one.Name }, func(m *modelTrace) bool { return scoredBy(m, one) })
	maybe(6, func() { filter.UnscoredBy = other.ID }, func(m *modelTrace) bool { return !scoredBy(m, other) })
	filter.ScoreBy = []string{"", "", "", "people", "machines", one.ID}[random.IntN(6)]
	for range 2 {
		test := scoreTests[random.IntN(len(scoreTests))]
		maybe(3, func() { filter.Score = append(filter.Score, test.text) }, func(m *modelTrace) bool {
			return slices.ContainsFunc(m.visibleScores(caller), func(score domain.Score) bool {
				by := []string{"", score.Author.ID, map[string]string{"human": "people", "api": "machines"}[score.Source]}
				return strings.HasPrefix(test.text, score.Name) && test.passes(score.Value.Any()) &&
					slices.Contains(by, filter.ScoreBy)
			})
		})
	}
	return filter, tests
}

func TestFiltersAgreeWithANaiveModel(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		random := rand.New(rand.NewPCG(5, 6))
		authors := []Actor{w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B"), w.Judge("Judge")}
		traces, queue := fillModel(w, random, authors)
		matched := 0
		for range 300 {
			caller := authors[1+random.IntN(2)]
			filter, tests := randomFilter(random, caller, authors, queue)
			var want []string
			for _, m := range slices.Backward(traces) {
				if !slices.ContainsFunc(tests, func(test func(*modelTrace) bool) bool { return !test(m) }) {
					want = append(want, m.id)
				}
			}
			Equal(t, caller.Name+" "+AsJSON(filter), w.List(caller, filter), want)
			if len(want) >= 3 { // the list is also walked oldest first
				matched++
				Equal(
					t,
					"neighbours in "+AsJSON(filter),
					Must(caller.Neighbours(ctx, want[1], domain.SortedFilter{Filter: filter}))(t),
					domain.Neighbours{Newer: &want[0], Older: &want[2]},
				)
			}
		}
		if matched < 150 {
			t.Fatalf("only %d filters matched enough to tell anything", matched)
		}
	})
}
