package handlers

import (
	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/review"
)

// SaveScore changes, or deletes, the reviewer's score of one name.
func (v *Visit) SaveScore() error {
	save, err := v.questionSave()
	if err != nil {
		return err
	}
	edit := save.edit()
	if save.isChosen && !save.deletes() {
		// Nobody else gives this score, so a value chosen just now is the newest, whatever the page was showing.
		edit.IfValue = domain.Clearable[domain.Value]{}
	}
	var score *domain.Score
	store := func(edit domain.Edit) (domain.Opinion, error) {
		edited, err := v.api.EditScore(v.ctx, v.Param("trace"), edit)
		score = edited.Score
		return score.Opinion(), err
	}
	reply, err := v.saveQuestion(save, edit, store, func(stored domain.Opinion) string {
		if score == nil {
			return "this has since been deleted elsewhere"
		}
		return "this has since been changed elsewhere, to " + quote(stored)
	})
	if err != nil {
		return err
	}
	reply.Word = save.word(score.Opinion(), "Saved", "Deleted")
	return v.replyToSave(reply, templ.NopComponent)
}

// AddScore scores by a name that was typed. Without a comment, it leaves any that the name already has.
func (v *Visit) AddScore() error {
	name := v.text("name")
	value, err := v.postedValue(name)
	if err != nil {
		return err
	}
	if err := value.Check(); err != nil {
		return err
	}
	edit := domain.Edit{
		Name:      name,
		SpanID:    v.spanParam(),
		SessionID: v.FormValue("session"),
		Value:     clearable(value),
		Comment:   domain.Optional(v.text("comment")),
	}
	edited, err := v.api.EditScore(v.ctx, v.Param("trace"), edit)
	if err != nil {
		return err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	return v.render(review.AddedScore(*edited.Score, names.Names))
}

// MoreQuestions shows the controls that a score panel left out.
func (v *Visit) MoreQuestions() error {
	panel, err := v.panelInAddress()
	if err != nil {
		return err
	}
	return v.render(review.MoreQuestions(panel, v.QueryParams()["shown"]))
}

func (v *Visit) panelInAddress() (review.ScorePanel, error) {
	if v.QueryParam("session") != "" {
		return v.sessionPanel(domain.Viewpoint{}, v.Param("trace"))
	}
	detail, err := v.api.Trace(v.ctx, v.Param("trace"), domain.SpanQuery{Limit: 1})
	if err != nil {
		return review.ScorePanel{}, err
	}
	return v.scorePanel(domain.Viewpoint{}, detail.Trace, v.spanParam())
}

// DeleteScore deletes another author's score. One that is already gone is as good as deleted.
func (v *Visit) DeleteScore() error {
	_, err := v.api.DeleteScore(v.ctx, v.Param("trace"), v.Param("score"))
	if err != nil && !domain.HasCode(err, domain.NotFound) {
		return err
	}
	return v.render(layout.Gone("Score deleted"))
}
