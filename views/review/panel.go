package review

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// ScorePanel is the scores of a trace, of one of its spans, or of the session that it is the last turn of.
type ScorePanel struct {
	Trace             domain.Trace
	SpanID, SessionID string
	About             string // what to call it, if not the trace, the span or the session
	Names             []domain.ScoreName
	Annotations       domain.Annotations
}

// SessionPanel scores a whole session.
func SessionPanel(judged domain.JudgedSession, names []domain.ScoreName) ScorePanel {
	session := judged.Session
	return ScorePanel{
		Trace:       domain.Trace{ID: session.LastTraceID, Sample: session.Sample},
		SessionID:   session.ID,
		Names:       names,
		Annotations: judged.Annotations(),
	}
}

func (p ScorePanel) part() domain.TracePart {
	return domain.PartOf(domain.Optional(p.SpanID), domain.Optional(p.SessionID))
}

// subject names what is scored, to follow "Your scores for".
func (p ScorePanel) subject() string {
	switch {
	case p.About != "":
		return p.About
	case p.SessionID != "":
		return "the session"
	case p.SpanID != "":
		return "this span"
	default:
		return "the trace"
	}
}

func (p ScorePanel) isHere(spanID *string) bool { return domain.PartOf(spanID, nil) == p.part() }

// Scores are the viewer's own, or else everyone else's.
func (p ScorePanel) Scores(ctx context.Context, mine bool) []domain.Score {
	scores := slices.DeleteFunc(slices.Clone(p.Annotations.Scores), func(score domain.Score) bool {
		return score.Part() != p.part() || layout.IsMine(ctx, score.Author) != mine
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

// firstQuestions are the first few that suit the trace, and any that are answered.
// The rest are only counted, and load when asked for.
func (p ScorePanel) firstQuestions(ctx context.Context) (shown []Question, more int) {
	for _, q := range p.questions(ctx) {
		if q.Answered || (len(shown) < questionsInView && q.Suits(p.Trace.Name)) {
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
	return layout.URL("/traces/"+p.Trace.ID+"/questions", query, "span", p.SpanID, "session", p.SessionID)
}
