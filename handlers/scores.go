package handlers

import (
	"cmp"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/views/audit"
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

func (v *Visit) judgement() (judgement domain.Judgement, err error) {
	judgement = domain.Judgement{Name: v.text("name"), SpanID: v.spanParam()}
	var calls first
	dataType := domain.DataType("")
	if v.text("value") != "" {
		// A criterion settles what typed text means: 5 may be a category, and yes is true.
		for _, criterion := range take(v.api.Criteria(v.ctx))(&calls).Criteria {
			if criterion.Name == judgement.Name {
				dataType = criterion.DataType
			}
		}
	}
	answer, _, err := v.answer("", dataType)
	judgement.Value, judgement.Comment = answer.Value, answer.Comment
	return judgement, cmp.Or(calls.err, domain.CheckScoreName("name", judgement.Name), err)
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
	calls := &first{err}
	switch {
	case !v.isHtmx():
		return v.goTo(layout.TraceURL(score.TraceID, judgement.SpanID, domain.Filter{}), err)
	case v.FormValue("add") != "":
		return v.show(calls, review.AddedScore(score, take(v.api.ScoreNames(v.ctx))(calls).Names))
	default:
		return v.show(calls, review.ScoreSaved(score))
	}
}

// clearScore goes by name, so that it is right even if it was asked for before the score had an id.
func (v *Visit) clearScore() error {
	mine, err := v.api.Scores(
		v.ctx,
		domain.ScoreQuery{
			Trace:  v.Param("trace"),
			Name:   v.text("name"),
			Author: domain.Me,
			Limit:  domain.MaxScoresPerTrace,
		},
	)
	for _, score := range mine.Scores {
		if score.Name == v.text("name") && domain.OrZero(score.SpanID) == v.spanParam() {
			_, err = v.api.DeleteScore(v.ctx, score.TraceID, score.ID)
		}
	}
	return v.show(&first{err}, review.Cleared("Deleted"))
}

// DeleteScore deletes another author's score.
func (v *Visit) DeleteScore() error {
	_, err := v.api.DeleteScore(v.ctx, v.Param("trace"), v.Param("score"))
	return v.show(&first{err}, layout.Gone("Score deleted"))
}

// SetRuling gives, or withdraws, a lead's final word.
func (v *Visit) SetRuling() error {
	if v.FormValue("clear") != "" {
		_, err := v.api.DeleteRuling(v.ctx, v.Param("trace"), v.spanParam(), v.text("name"))
		return v.show(&first{unlessGone(err)}, review.Cleared("Withdrawn"))
	}
	judgement, err := v.judgement()
	if err == nil {
		_, err = v.api.SetRuling(v.ctx, v.Param("trace"), judgement)
	}
	return v.show(&first{err}, audit.Ruled())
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
	var calls first
	traceID := v.Param("trace")
	spanID := v.spanParam()
	text := v.text("text")
	var output *domain.Content
	if spanID == "" {
		output = take(v.api.Conversation(v.ctx, traceID))(&calls).Output
	} else {
		output = take(v.api.Span(v.ctx, traceID, spanID))(&calls).Output
	}
	if calls.err != nil {
		return calls.err
	}
	answer := genai.Answer(output)
	if text == "" || text == strings.TrimSpace(strings.ReplaceAll(answer, "\r\n", "\n")) {
		_, err := v.api.DeleteCorrection(v.ctx, traceID, spanID)
		return v.show(&first{unlessGone(err)}, review.CorrectionSaved(answer, ""))
	}
	_, err := v.api.SetCorrection(v.ctx, traceID, domain.NewCorrection{SpanID: spanID, Text: text})
	return v.show(&first{err}, review.CorrectionSaved(answer, text))
}
