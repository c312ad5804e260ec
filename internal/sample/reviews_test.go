package sample

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
)

// scoresOf lists a trace's scores, with those that its reviews stand for.
func scoresOf(trace Trace) []Score {
	scores := slices.Clone(trace.Scores)
	for _, review := range trace.Reviews {
		for _, answer := range review.Answers {
			scores = append(scores,
				Score{review.Author, domain.Judgement{Name: answer.Name, Value: answer.Value, Comment: answer.Comment}})
		}
	}
	return scores
}

func TestEverythingFitsTheProductsRules(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Error(err)
		}
	}
	set := Generate(testNow, 7)
	for _, author := range set.Authors {
		_, err := author.Clean()
		must(err)
		if !strings.HasPrefix(author.Name, "Generated ") {
			t.Errorf("%s is not marked as generated", author.Name)
		}
	}
	byName := map[string]domain.Criterion{}
	for _, criterion := range set.Criteria {
		must(criterion.Check())
		byName[criterion.Name] = criterion
	}
	_, err := set.Queue.Apply(domain.QueueChange{})
	must(err)
	for _, trace := range set.Traces {
		spans := decode(t, trace)
		given := map[Score]bool{}
		for _, score := range append(scoresOf(trace), trace.Rulings...) {
			_, err := score.Clean()
			must(err)
			must(byName[score.Name].Accept(score.Value))
			if score.SpanID != "" &&
				!slices.ContainsFunc(spans, func(s otlp.Span) bool { return hex.EncodeToString(s.ID[:]) == score.SpanID }) {
				t.Errorf("%s has no span %s", trace.ID, score.SpanID)
			}
			slot := Score{score.Author, domain.Judgement{Name: score.Name, SpanID: score.SpanID}}
			if given[slot] {
				t.Errorf("%s has %+v twice", trace.ID, slot)
			}
			given[slot] = true
		}
		for _, correction := range trace.Corrections {
			_, err := correction.Clean()
			must(err)
		}
		for _, review := range trace.Reviews {
			if answered := review.Flag == "" &&
				!review.Skip; !trace.Queued || review.Took <= 0 ||
				answered != (review.Answers != nil) {
				t.Errorf("%s has the review %+v", trace.ID, review)
			} else if answered {
				must(domain.Review{Scores: review.Answers}.Check(set.Queue.Criteria))
			}
		}
	}
}

func TestThereIsSomeOfEverything(t *testing.T) {
	counts := map[string]int{}
	note := func(what string, present bool) {
		if present {
			counts[what]++
		}
	}
	for _, trace := range Generate(testNow, 7).Traces {
		answered := 0
		for _, review := range trace.Reviews {
			note("skips", review.Skip)
			note("flags", review.Flag != "")
			answered += min(len(review.Answers), 1)
		}
		note("traces", true)
		note("items", trace.Queued)
		note("done", answered == reviewsPerItem)
		note("open", trace.Queued && answered < reviewsPerItem)
		note("ruled", trace.Rulings != nil)
		note("corrected", trace.Corrections != nil)
		note("with span scores", slices.ContainsFunc(trace.Scores, func(score Score) bool { return score.SpanID != "" }))
	}
	t.Log(counts)
	for what, want := range map[string][2]int{
		"traces": {110, 130}, "items": {55, 65}, "done": {42, 50}, "open": {12, 18}, "skips": {2, 5}, "flags": {2, 4},
		"ruled": {2, 6}, "corrected": {4, 12}, "with span scores": {3, 10},
	} {
		if counts[what] < want[0] || counts[what] > want[1] {
			t.Errorf("%s: %d, want %d to %d", what, counts[what], want[0], want[1])
		}
	}
}

func studyOf(t *testing.T, set Set, name string) *figures.Study {
	t.Helper()
	data := &figures.Data{}
	data.Criterion = &set.Criteria[slices.Index(set.Queue.Criteria, name)]
	authors := make([]domain.Author, len(set.Authors))
	for i, key := range set.Authors {
		authors[i] = domain.Author{ID: key.Name, Name: key.Name, Kind: key.Kind}
	}
	for _, trace := range set.Traces {
		for _, score := range scoresOf(trace) {
			if score.Name == name {
				target := figures.Target{Trace: trace.ReceivedAt.UnixMicro(), Part: domain.SpanPart(score.SpanID)}
				data.Add(figures.Rating{Target: target, Author: &authors[score.Author], Value: score.Value})
			}
		}
		for _, ruling := range trace.Rulings {
			if ruling.Name == name {
				data.AddRuling(figures.Target{Trace: trace.ReceivedAt.UnixMicro()}, ruling.Value)
			}
		}
	}
	study, err := figures.New(domain.AuditQuery{AuditScope: domain.AuditScope{Name: name}}, data)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func TestPeopleAgreeOnAllButTone(t *testing.T) {
	set := Generate(testNow, 7)
	for name, want := range map[string][2]float64{correct: {0.667, 0.8}, helpfulness: {0.7, 0.9}, tone: {0.1, 0.45}} {
		study := studyOf(t, set, name)
		agreement := testkit.Must(study.Agreement(t.Context()))(t)
		t.Logf("%s: alpha %.3f, %d disputes. %s", name, *agreement.Alpha, len(study.Disputes()), agreement.Reading)
		if *agreement.Alpha < want[0] || *agreement.Alpha > want[1] || len(agreement.Pairs) != 3 {
			t.Errorf("%s: alpha is %.3f among %d pairs, want %v among 3", name, *agreement.Alpha, len(agreement.Pairs), want)
		}
		if !slices.ContainsFunc(study.Disputes(), func(d figures.Disputed) bool { return !d.Ruled }) {
			t.Errorf("%s has no dispute left to rule on", name)
		}
	}
}

func TestOneReviewerIsHarsher(t *testing.T) {
	var means []float64
	for _, reviewer := range studyOf(t, Generate(testNow, 7), helpfulness).Reviewers(nil).Reviewers {
		sum := 0
		for i, count := range reviewer.Mix {
			sum += (i + 1) * count
		}
		means = append(means, float64(sum)/float64(reviewer.Scores))
	}
	if means[harshReviewer] > min(means[carefulReviewer], means[hastyReviewer])-0.3 {
		t.Errorf("mean helpfulness by reviewer is %.2f", means)
	}
}

func TestTheJudgeIsTooLenient(t *testing.T) {
	judged := testkit.Must(studyOf(t, Generate(testNow, 7), correct).Agreement(t.Context()))(t).Judges[0]
	right, wrong := judged.Classes[0], judged.Classes[1]
	t.Logf("kappa %.3f. %s", *judged.Kappa, judged.Reading)
	if *right.Recall < 0.9 || *wrong.Recall == 0 || *wrong.Recall > 0.4 || *judged.Kappa > 0.5 {
		t.Errorf("it passes %.2f of right answers and catches %.2f of wrong ones", *right.Recall, *wrong.Recall)
	}
}
