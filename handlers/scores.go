package handlers

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/views/layout"
	"divergent/views/review"
)

// answer reads a question's fields, whose names end in suffix. A choice is JSON,
// which keeps the category "5" apart from the number. given is false if it was left blank.
func (v *Visit) answer(suffix string, dataType domain.DataType) (answer domain.Answer, given bool, err error) {
	answer.Comment = v.text("comment" + suffix)
	if typed := v.text("value" + suffix); typed != "" {
		answer.Value, err = domain.ParseValue(typed, dataType)
		return answer, true, err
	}
	if choice := v.FormValue("choice" + suffix); choice != "" {
		err = answer.Value.UnmarshalJSON([]byte(choice))
		return answer, true, err
	}
	return answer, false, nil
}

func (v *Visit) judgement() (domain.Judgement, error) {
	judgement := domain.Judgement{Name: v.text("name"), SpanID: v.spanParam()}
	if err := domain.CheckScoreName("name", judgement.Name); err != nil {
		return judgement, err
	}
	dataType := domain.DataType("")
	if v.text("value") != "" {
		// A criterion settles what typed text means: 5 may be a category, and yes is true.
		all, err := v.api.Criteria(v.ctx)
		if err != nil {
			return judgement, err
		}
		for _, criterion := range all.Criteria {
			if criterion.Name == judgement.Name {
				dataType = criterion.DataType
			}
		}
	}
	answer, _, err := v.answer("", dataType)
	judgement.Value, judgement.Comment = answer.Value, answer.Comment
	return judgement, err
}

// SetScore sets the reviewer's score of one name or, asked to clear it, deletes it.
func (v *Visit) SetScore() error {
	if v.FormValue("clear") != "" {
		return v.clearScore()
	}
	judgement, err := v.judgement()
	if err != nil {
		return err
	}
	score, err := v.api.SetScore(v.ctx, v.Param("trace"), judgement)
	if err != nil {
		return err
	}
	if !v.isHtmx() {
		return v.goTo(layout.TraceURL(score.TraceID, judgement.SpanID, domain.Filter{}))
	}
	if v.FormValue("add") == "" {
		return v.render(review.ScoreSaved(score))
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	return v.render(review.AddedScore(score, names.Names))
}

// clearScore goes by name, so that it is right even if it was asked for before the score had an id.
func (v *Visit) clearScore() error {
	mine, err := v.api.Scores(v.ctx, domain.ScoreQuery{
		Trace:  v.Param("trace"),
		Name:   v.text("name"),
		Author: domain.Me,
		Limit:  domain.MaxScoresPerTrace,
	})
	if err != nil {
		return err
	}
	for _, score := range mine.Scores {
		if score.Name == v.text("name") && domain.OrZero(score.SpanID) == v.spanParam() {
			_, err = v.api.DeleteScore(v.ctx, score.TraceID, score.ID)
			if err != nil {
				return err
			}
		}
	}
	return v.render(review.Cleared("Deleted"))
}

// DeleteScore deletes another author's score.
func (v *Visit) DeleteScore() error {
	_, err := v.api.DeleteScore(v.ctx, v.Param("trace"), v.Param("score"))
	if err != nil {
		return err
	}
	return v.render(layout.Gone("Score deleted"))
}

// unlessGone takes deleting what isn't there as done.
func unlessGone(err error) error {
	if domain.HasCode(err, domain.NotFound) {
		return nil
	}
	return err
}

// SetCorrection saves the answer that the reviewer expected. One that is empty, or changes nothing, is deleted.
func (v *Visit) SetCorrection() error {
	traceID := v.Param("trace")
	spanID := v.spanParam()
	text := v.text("text")
	output, err := v.output(traceID, spanID)
	if err != nil {
		return err
	}
	answer := genai.Answer(output)
	if text == "" || text == strings.TrimSpace(strings.ReplaceAll(answer, "\r\n", "\n")) {
		_, err = v.api.DeleteCorrection(v.ctx, traceID, spanID)
		if unlessGone(err) != nil {
			return err
		}
		return v.render(review.CorrectionSaved(answer, ""))
	}
	_, err = v.api.SetCorrection(v.ctx, traceID, domain.NewCorrection{SpanID: spanID, Text: text})
	if err != nil {
		return err
	}
	return v.render(review.CorrectionSaved(answer, text))
}

// output is what a span, or else the whole trace, ended with.
func (v *Visit) output(traceID, spanID string) (*domain.Content, error) {
	if spanID == "" {
		conversation, err := v.api.Conversation(v.ctx, traceID)
		return conversation.Output, err
	}
	span, err := v.api.Span(v.ctx, traceID, spanID)
	return span.Output, err
}
