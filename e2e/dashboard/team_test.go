package dashboard_test

import (
	"slices"
	"testing"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// team is a running server with its lead.
type team struct {
	*testkit.Process
	t    *testing.T
	lead *client.Client
}

func newTeam(t *testing.T) team {
	t.Helper()
	t.Parallel()
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	return team{server, t, server.Lead()}
}

func (m team) send(spans ...testkit.Span) { m.Send(m.t, m.LeadKey, spans...) }

func (m team) leadTab() *tab { return signedIn(m.t, m.URL, m.LeadKey) }

func (m team) reviewer(name string) domain.Key { return testkit.AddKey(m.t, m.lead, name, "Reviewer") }

func (m team) score(key string, trace uint64, name string, value domain.Value, comment string) {
	m.t.Helper()
	testkit.Must(
		m.Client(key).SetScore(
			m.t.Context(),
			testkit.TraceID(trace),
			domain.Judgement{Name: name, Value: value, Comment: comment},
		),
	)(m.t)
}

func (m team) scores(query domain.ScoreQuery) []domain.Score {
	m.t.Helper()
	return testkit.Must(m.lead.Scores(m.t.Context(), query))(m.t).Scores
}

// stored waits until the org's scores are just these, each written "name=value comment".
func (m team) stored(want ...string) {
	m.t.Helper()
	slices.Sort(want)
	var got []string
	defer func() {
		if m.t.Failed() {
			m.t.Logf("the scores are %q, want %q", got, want)
		}
	}()
	testkit.Eventually(m.t, "the scores are stored", func() bool {
		got = nil
		for _, score := range m.scores(domain.ScoreQuery{}) {
			got = append(got, score.Name+"="+score.Value.JSON())
			if score.Comment != nil {
				got[len(got)-1] += " " + *score.Comment
			}
		}
		slices.Sort(got)
		return slices.Equal(got, want)
	})
}

// addCriteria makes one criterion of each kind that takes a single key, and returns their names.
func (m team) addCriteria() []string {
	m.t.Helper()
	for name, rule := range map[string]domain.CriterionRule{
		"correct":     {DataType: domain.Boolean},
		"helpfulness": {DataType: domain.Numeric, Min: new(1.0), Max: new(5.0), Step: new(1.0), Ordered: true},
		"tone":        {DataType: domain.Categorical, Categories: []domain.CriterionCategory{{Value: "warm"}, {Value: "curt"}}},
	} {
		testkit.Must(m.lead.SetCriterion(m.t.Context(), name, rule))(m.t)
	}
	return []string{"correct", "helpfulness", "tone"}
}

// addQueue makes a blind queue of every trace.
func (m team) addQueue(change domain.QueueChange) domain.Queue {
	m.t.Helper()
	if change.Name == nil {
		change.Name = new("Answers")
	}
	if change.Criteria == nil {
		change.Criteria = new(m.addCriteria())
	}
	queue := testkit.Must(m.lead.CreateQueue(m.t.Context(), change))(m.t)
	testkit.Must(m.lead.AddItems(m.t.Context(), queue.ID, domain.NewItems{Filter: &domain.Filter{}}))(m.t)
	return queue
}

func tracePath(trace uint64) string { return "/traces/" + testkit.TraceID(trace) }
