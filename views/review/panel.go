package review

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// ScorePanel is the scores of a trace, or of one of its spans.
type ScorePanel struct {
	Trace       domain.Trace
	SpanID      string
	Names       []domain.ScoreName
	Annotations domain.Annotations
}

func (p ScorePanel) isHere(spanID *string) bool { return domain.OrZero(spanID) == p.SpanID }

// Scores are the viewer's own, or else everyone else's.
func (p ScorePanel) Scores(ctx context.Context, mine bool) []domain.Score {
	scores := slices.DeleteFunc(slices.Clone(p.Annotations.Scores), func(score domain.Score) bool {
		return !p.isHere(score.SpanID) || layout.IsMine(ctx, score.Author) != mine
	})
	slices.SortStableFunc(scores, func(a, b domain.Score) int { return strings.Compare(a.Name, b.Name) })
	return scores
}

// correction is the viewer's expected answer, if they have given one.
func (p ScorePanel) correction(ctx context.Context) string {
	for _, correction := range p.Annotations.Corrections {
		if p.isHere(correction.SpanID) && layout.IsMine(ctx, correction.Author) {
			return correction.Text
		}
	}
	return ""
}

// questions lists a control for each name in use.
func (p ScorePanel) questions(ctx context.Context) (all []Question) {
	mine := p.Scores(ctx, true)
	for _, name := range p.Names {
		at := slices.IndexFunc(mine, func(score domain.Score) bool { return score.Name == name.Name })
		if at >= 0 {
			all = append(all, questionFor(p.Names, mine[at]))
			mine = slices.Delete(mine, at, at+1)
		} else if p.Trace.Sample || !strings.HasPrefix(name.Name, domain.SampleNames) {
			all = append(all, Question{ScoreName: name})
		}
	}
	for _, score := range mine {
		all = append(all, questionFor(p.Names, score))
	}
	return all
}

const questionsInView = 6

// firstQuestions are the first few, and any that are answered. The rest are only counted, and load when asked for.
func (p ScorePanel) firstQuestions(ctx context.Context) (shown []Question, more int) {
	for _, q := range p.questions(ctx) {
		if q.Answered || len(shown) < questionsInView {
			shown = append(shown, q)
		} else {
			more++
		}
	}
	return shown, more
}

func (p ScorePanel) moreQuestionsURL(shown []Question) string {
	query := url.Values{}
	for _, q := range shown {
		query.Add("shown", q.Name)
	}
	return layout.URL("/traces/"+p.Trace.ID+"/questions", query, "span", p.SpanID)
}
