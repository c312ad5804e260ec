package filters

import (
	"net/url"
	"testing"

	"divergent/internal/domain"
	"divergent/views/layout"
)

func TestChipsAreInAReviewersWords(t *testing.T) {
	quality := domain.Criterion{Name: "answer_quality"}
	quality.Title = new("Answer quality")
	ctx := layout.WithLabels(t.Context(), []domain.Criterion{quality}, []domain.Author{{ID: "key_1", Name: "Grader"}})
	for query, want := range map[string]string{
		"score=answer_quality:numeric&score_by=key_1": "Has a score for Answer quality; That score is by Grader",
		"score=answer_quality>=4":                     "Answer quality is at least 4",
		"score=answer_quality~2..3":                   "Answer quality is 2 to under 3",
		"score=correct==false&score=tone!=curt":       "correct is no; tone is not curt",
		"score=nonsense":                              "Score nonsense",
		"scored_by=key_1&unscored_by=me&errors=true":  "Scored by Grader; Not scored by me; With errors",
	} {
		values, err := url.ParseQuery(query)
		if err != nil {
			t.Fatal(err)
		}
		if got := InWords(ctx, domain.DecodeFilter(values)); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
