package handlers

import (
	"net/url"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// value reads a question's value, from fields with this prefix and suffix. A choice is JSON,
// which keeps the category "5" apart from the number. given is false if it was left blank.
func (v *Visit) value(prefix, suffix string, dataType domain.DataType) (value domain.Value, given bool, err error) {
	if typed := v.text(prefix + "value" + suffix); typed != "" {
		value, err = domain.ParseValue(typed, dataType)
		return value, true, err
	}
	if choice := v.FormValue(prefix + "choice" + suffix); choice != "" {
		err = value.UnmarshalJSON([]byte(choice))
		return value, true, err
	}
	return value, false, nil
}

// postedValue reads the value of a form with one question.
// A criterion settles what typed text means: 5 may be a category, and yes is true.
func (v *Visit) postedValue(name string) (domain.Value, error) {
	if err := domain.CheckScoreName("name", name); err != nil {
		return domain.Value{}, err
	}
	var dataType domain.DataType
	if v.text("value") != "" && v.isChanged("value") {
		all, err := v.api.Criteria(v.ctx)
		if err != nil {
			return domain.Value{}, err
		}
		for _, criterion := range all.Criteria {
			if criterion.Name == name {
				dataType = criterion.DataType
			}
		}
	}
	value, _, err := v.value("", "", dataType)
	return value, err
}

// questionSave is what a question that saves itself has sent.
type questionSave struct {
	name, spanID, sessionID string
	was, now                domain.Opinion
	isChosen                bool // whether the value was given just now, and isn't from a retry, a draft or an undo
}

func (v *Visit) questionSave() (save questionSave, err error) {
	save = questionSave{name: v.text("name"), spanID: v.spanParam(), sessionID: v.FormValue("session")}
	save.isChosen = slices.Contains(v.form()["touched"], "choice")
	save.was.Comment = v.text(was + "comment")
	save.now.Comment = v.text("comment")
	save.was.Value, _, err = v.value(was, "", "")
	if err != nil {
		return save, err
	}
	save.now.Value, err = v.postedValue(save.name)
	return save, err
}

// nothing is an edit that only asks what is stored.
func (s questionSave) nothing() domain.Edit {
	return domain.Edit{Name: s.name, SpanID: s.spanID, SessionID: s.sessionID}
}

func (s questionSave) deletes() bool { return s.now == domain.Opinion{} && s.was != s.now }

// edit changes what the person changed, on condition that it is stored as they saw it.
func (s questionSave) edit() domain.Edit {
	edit := s.nothing()
	isNewValue := !s.now.Value.IsNull() && (s.isChosen || s.now.Value != s.was.Value)
	if isNewValue || s.deletes() {
		edit.Value = clearable(s.now.Value)
		edit.IfValue = clearable(s.was.Value)
	}
	if s.now.Comment != s.was.Comment || s.deletes() {
		edit.Comment = &s.now.Comment
		edit.IfComment = &s.was.Comment
	}
	return edit
}

// word says in a word how things stand after the save.
func (s questionSave) word(stored domain.Opinion, saved, deleted string) string {
	switch {
	case !stored.Value.IsNull():
		return saved
	case !s.was.Value.IsNull():
		return deleted
	default:
		return ""
	}
}

func clearable(value domain.Value) domain.Clearable[domain.Value] {
	return domain.Clearable[domain.Value]{Given: true, Value: domain.Optional(value)}
}

// saveQuestion makes an edit with store. If that is in conflict with newer work, the reply says what is stored.
func (v *Visit) saveQuestion(
	save questionSave,
	edit domain.Edit,
	store func(domain.Edit) (domain.Opinion, error),
	describeConflict func(stored domain.Opinion) string,
) (saveReply, error) {
	stored, err := store(edit)
	isConflict := domain.HasCode(err, domain.Conflict)
	if isConflict {
		stored, err = store(save.nothing())
	}
	reply := saveReply{Stored: v.questionFields(save, stored)}
	wasEmptied := save.now.Value.IsNull() && !save.was.Value.IsNull() && !save.deletes()
	switch {
	case wasEmptied, isConflict && stored.Value.IsNull() && !edit.Value.Given:
		reply.Failure = domain.Errorf(domain.InvalidRequest, "give this a value, to go with the comment")
	case isConflict:
		reply.Failure = domain.Errorf(domain.Conflict, "%s", describeConflict(stored))
	}
	return reply, err
}

// questionFields shows an opinion in a question's fields.
func (v *Visit) questionFields(save questionSave, stored domain.Opinion) url.Values {
	fields := url.Values{"comment": {v.asSent("comment", stored.Comment)}}
	switch {
	case stored.Value.IsNull():
	case stored.Value == save.now.Value && v.text("value") != "":
		fields.Set("value", v.FormValue("value"))
	default:
		fields.Set("choice", stored.Value.JSON())
	}
	return fields
}

const quotedCharacters = 300

// quote puts an opinion in a message.
func quote(opinion domain.Opinion) string {
	if opinion.Comment == "" {
		return layout.ValueLabel(opinion.Value)
	}
	return layout.ValueLabel(opinion.Value) + ", “" + domain.Clip(opinion.Comment, quotedCharacters) + "”"
}
