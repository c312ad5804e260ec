package figures

import (
	"encoding/json"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestSubject(t *testing.T) {
	mixed := rows{person("a"): "1 2 true good bad fine"}.data()
	boolean := domain.CriterionRule{DataType: domain.Boolean}
	for name, test := range map[string]struct {
		data   given
		asked  domain.DataType
		want   domain.DataType
		level  domain.Level
		others int
	}{
		"the most used type":             {mixed, "", domain.Categorical, domain.Nominal, 2},
		"the criterion's type":           {mixed.under(boolean), "", domain.Boolean, domain.Nominal, 2},
		"the type asked for":             {mixed.under(ranks("bad", "good")), domain.Numeric, domain.Numeric, domain.Interval, 2},
		"an ordered criterion":           {mixed.under(oneToFive), "", domain.Numeric, domain.Ordinal, 2},
		"a criterion that no score fits": {rows{person("a"): "1"}.data().under(boolean), "", domain.Numeric, domain.Interval, 0},
		"a criterion and no scores":      {given{}.under(oneToFive), "", domain.Numeric, domain.Ordinal, 0},
	} {
		s, err := New(domain.AuditQuery{AuditScope: domain.AuditScope{DataType: test.asked}}, test.data.collect())
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Subject(); got.DataType != test.want || got.Level != test.level || len(got.OtherTypes) != test.others {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSenselessLevelsAreRefused(t *testing.T) {
	categories := rows{person("a"): "good bad"}.data()
	for _, test := range []struct {
		level domain.Level
		data  given
	}{
		{domain.Ordinal, categories},
		{domain.Interval, categories},
		{domain.Interval, categories.under(ranks("bad", "good"))},
		{"ratio", given{}},
	} {
		_, err := New(domain.AuditQuery{Level: test.level}, test.data.collect())
		if !domain.HasCode(err, domain.InvalidRequest) || domain.AsError(err).Field != "level" {
			t.Errorf("%s gave %v", test.level, err)
		}
	}
}

func TestNoRatingsGiveEmptyLists(t *testing.T) {
	s := study(t, domain.Interval, given{})
	encoded, err := json.Marshal([]any{s.Overview(), s.agreement(), s.Reviewers(nil)})
	if err != nil {
		t.Fatal(err)
	}
	for _, list := range []string{"other_types", "distribution", "trend", "pairs", "judges", "labels", "reviewers"} {
		if !strings.Contains(string(encoded), `"`+list+`":[]`) {
			t.Errorf("%s is not an empty list in %s", list, encoded)
		}
	}
	testkit.Equal(t, "disputes", s.Disputes(), []Disputed{})
}

func TestFinalLabel(t *testing.T) {
	for _, test := range []struct{ ruling, people, want string }{
		{"bad", "good good", "bad"},
		{"false", "", "false"},
		{".", "", "."},
		{".", "good", "good"},
		{".", "good bad good", "good"},
		{".", "true false", "."},
		{".", "a a b c", "."},
		{".", "a b c", "."},
		{".", "5 1 2", "2"},
		{".", "3 4", "3.5"},
		{".", "1e308 1e308", "1e308"},
		{".", "true 1", "."},
		{".", "0 0.5 true", "0.25"},
		{".", ". . false", "false"},
	} {
		testkit.Equal(t, test.people, FinalLabel(values(test.ruling)[0], values(test.people)), values(test.want)[0])
	}
}

func TestDisputesComeWidestFirst(t *testing.T) {
	a := person("a")
	b := person("b")
	data := rows{a: "2 2 3 3 4", b: "3 4 3 4 .", person("c"): ". 4", machine("m"): "5 5 5 5 1"}.data().ruled("2 . . true")
	span := Target{Trace: 3, Part: "ab"}
	data.Ratings = append(data.Ratings, Rating{span, a, domain.Number(2)}, Rating{span, b, domain.Number(3)})
	testkit.Equal(t, "on the criterion's scale", study(t, "", data.under(oneToFive)).Disputes(), []Disputed{
		{
			Target{Trace: 1},
			0.333333333333,
			false,
		},
		{Target{Trace: 3}, 0.25, false},
		{span, 0.25, false},
		{Target{}, 0.25, true},
	})
	testkit.Equal(t, "as labels", study(t, domain.Nominal, data).Disputes(), []Disputed{
		{Target{Trace: 3}, 1, false}, {span, 1, false}, {Target{}, 1, true}, {Target{Trace: 1}, 0.666666666667, false},
	})
	ranked := rows{a: "low low", b: "unlisted mid"}.data().under(ranks("low", "mid", "high"))
	testkit.Equal(t, "by rank", study(t, "", ranked).Disputes(),
		[]Disputed{{Target{}, 1, false}, {Target{Trace: 1}, 0.5, false}})
}

func TestReviewers(t *testing.T) {
	data := rows{
		person("a"):  "true true false true",
		person("b"):  "true false false",
		person("c"):  "false",
		machine("m"): "true true true true",
	}.data().ruled("true false")
	report := study(t, "", data).Reviewers([]Effort{
		{Author: person("a"), Reviews: 3, Skips: 1, Seconds: []float64{30, 10, 500}},
		{Author: person("d"), Skips: 2},
		{Author: machine("m"), Reviews: 4},
	})
	testkit.Equal(t, "reviewers", len(report.Reviewers), 4)
	testkit.Equal(t, "a", report.Reviewers[0], domain.ReviewerStats{
		Author: *person("a"), Scores: 4, Reviews: 3, Skips: 1, MedianSeconds: new(30.0), Mix: []int{3, 1},
		WithPeers: domain.Share{N: 4, Share: new(0.5)}, WithRulings: domain.Share{N: 2, Share: new(0.5)},
	})
	testkit.Equal(t, "one who only skipped", report.Reviewers[3],
		domain.ReviewerStats{Author: *person("d"), Skips: 2, Mix: []int{0, 0}})
}
