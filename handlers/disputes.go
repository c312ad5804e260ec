package handlers

import (
	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
)

// Disputes lists where people disagree, for a lead to rule on.
func (v *Visit) Disputes() error {
	return v.audit("/audit/disputes", func(frame audit.Frame) (templ.Component, error) {
		query := domain.DisputeQuery{
			AuditQuery: frame.Query,
			Ruled:      v.QueryParam("ruled") == "true",
			After:      v.QueryParam("after"),
		}
		page, err := v.api.Disputes(v.ctx, query)
		if err != nil {
			return nil, err
		}
		names, err := v.api.ScoreNames(v.ctx)
		if err != nil {
			return nil, err
		}
		return audit.Disputes(query, page, names.Names), nil
	})
}

// SaveRuling gives, changes or withdraws a lead's final word.
func (v *Visit) SaveRuling() error {
	return v.saveRuling(func(edit domain.Edit) (domain.EditedRuling, error) {
		return v.api.EditRuling(v.ctx, v.Param("trace"), edit)
	})
}

func (v *Visit) saveRuling(apply func(domain.Edit) (domain.EditedRuling, error)) error {
	save, err := v.questionSave()
	if err != nil {
		return err
	}
	var ruling *domain.Ruling
	store := func(edit domain.Edit) (domain.Opinion, error) {
		edited, err := apply(edit)
		ruling = edited.Ruling
		return ruling.Opinion(), err
	}
	reply, err := v.saveQuestion(save, save.edit(), store, func(stored domain.Opinion) string {
		if ruling == nil {
			return "this ruling has since been withdrawn"
		}
		return "this has since been ruled by " + ruling.Author.Name + ": " + quote(stored)
	})
	if err != nil {
		return err
	}
	reply.Word = save.word(ruling.Opinion(), "Ruled", "Withdrawn")
	return v.replyToSave(reply, audit.RuledBy(ruling))
}

// WithdrawRuling takes a ruling back from its trace's page, unless it has changed since that was shown.
func (v *Visit) WithdrawRuling() error {
	shown, _, err := v.value("", "", "")
	if err != nil {
		return err
	}
	edit := domain.Edit{
		Name: v.text("name"), SpanID: v.spanParam(), SessionID: v.FormValue("session_id"),
		Value: clearable(domain.Value{}), IfValue: clearable(shown), Comment: new(""),
	}
	if _, err := v.api.EditRuling(v.ctx, v.Param("trace"), edit); err != nil {
		return err
	}
	return v.render(layout.Gone("Withdrew the ruling on " + edit.Name + "."))
}
