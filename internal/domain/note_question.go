package domain

import (
	"slices"
	"strings"
)

// MaxNoteQuestions bounds a queue's questions that are answered with notes.
const MaxNoteQuestions = 10

// The kinds of note question.
const (
	AsksForText  = "text"
	AsksForModes = "modes"
)

// NoteQuestion is a queue's question whose answer is kept as a note: free text, or which of some modes apply.
type NoteQuestion struct {
	Name     string   `json:"name" doc:"What answers call it: 1 to 64 of A-Z a-z 0-9 . - _"`
	Kind     string   `json:"kind" enum:"text,modes"`
	Title    string   `json:"title" maxLength:"200" doc:"The question, in any language."`
	Modes    []string `json:"modes,omitzero" required:"false" doc:"For modes: those to choose from."`
	Required bool     `json:"required,omitzero" required:"false" doc:"For text: whether a review needs an answer."`
	Before   string   `json:"before,omitzero" required:"false" doc:"The criterion that it is asked ahead of."`
}

func (q NoteQuestion) clean() (_ NoteQuestion, err error) {
	const field = "note_questions"
	if CheckScoreName(field, q.Name) != nil {
		return q, Invalid(field, "must each have a name: 1 to 64 of the characters A-Z a-z 0-9 . - _")
	}
	q.Title = strings.TrimSpace(q.Title)
	q.Modes, err = CleanModeNames(field, q.Modes)
	switch {
	case err != nil:
		return q, err
	case q.Kind != AsksForText && q.Kind != AsksForModes:
		return q, Invalid(field, "must each have a kind: text or modes")
	case q.Title == "":
		return q, Invalid(field, "must each have a title: the question that reviewers read")
	case (q.Kind == AsksForModes) != (len(q.Modes) > 0):
		return q, Invalid(field, "must list modes to choose from if, and only if, they ask which apply")
	case q.Kind == AsksForModes && q.Required:
		return q, Invalid(field, "can require only text, since ticking no mode is an answer")
	}
	q.Modes = distinctModes(q.Modes)
	return q, checkText(field, q.Title, MaxTitleLength)
}

func distinctModes(names []string) (distinct []string) {
	for _, name := range names {
		if !HasMode(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// HasMode reports whether a list has a mode, in any letter case.
func HasMode(names []string, wanted string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, SpellMode(wanted)) })
}

// cleanNoteQuestions checks the questions. One that came before a criterion that has gone moves to the end.
func (s QueueSettings) cleanNoteQuestions() (clean []NoteQuestion, _ error) {
	if len(s.NoteQuestions) > MaxNoteQuestions {
		return nil, Invalid("note_questions", "can list up to %d questions", MaxNoteQuestions)
	}
	names := slices.Clone(s.Criteria)
	for _, question := range s.NoteQuestions {
		question, err := question.clean()
		if err != nil {
			return nil, err
		}
		if slices.Contains(names, question.Name) {
			return nil, Invalid("note_questions", "has the name %s, which another question has too", question.Name)
		}
		if !slices.Contains(s.Criteria, question.Before) {
			question.Before = ""
		}
		names = append(names, question.Name)
		clean = append(clean, question)
	}
	return clean, nil
}

// NoteQuestion finds one of the queue's note questions.
func (s QueueSettings) NoteQuestion(name string) (_ NoteQuestion, found bool) {
	place := slices.IndexFunc(s.NoteQuestions, func(question NoteQuestion) bool { return question.Name == name })
	if place < 0 {
		return NoteQuestion{}, false
	}
	return s.NoteQuestions[place], true
}

// QuestionNames lists the criteria and the note questions together, in the order they are asked.
func (s QueueSettings) QuestionNames() (names []string) {
	for _, criterion := range append(slices.Clone(s.Criteria), "") {
		for _, question := range s.NoteQuestions {
			if question.Before == criterion {
				names = append(names, question.Name)
			}
		}
		if criterion != "" {
			names = append(names, criterion)
		}
	}
	return names
}

// WithModeRenamed returns the settings with another name for a mode, in their questions and their rule.
func (s QueueSettings) WithModeRenamed(isOld func(name string) bool, renamed string) QueueSettings {
	s.NoteQuestions = slices.Clone(s.NoteQuestions)
	for i, question := range s.NoteQuestions {
		modes := slices.Clone(question.Modes)
		for place, name := range modes {
			if isOld(name) {
				modes[place] = renamed
			}
		}
		s.NoteQuestions[i].Modes = distinctModes(modes)
	}
	if s.Rule != nil && isOld(s.Rule.Filter.Mode) {
		s.Rule = new(*s.Rule)
		s.Rule.Filter.Mode = renamed
	}
	return s
}

// NoteAnswer answers a note question. An empty one deletes the note that an earlier answer made.
type NoteAnswer struct {
	Name  string   `json:"name"`
	Text  string   `json:"text,omitzero" required:"false" maxLength:"10000"`
	Modes []string `json:"modes,omitzero" required:"false"`
}

// Accept refuses an answer of the other kind, or with a mode that isn't on offer.
func (q NoteQuestion) Accept(answer NoteAnswer) error {
	field := "notes." + q.Name
	if q.Kind == AsksForModes && answer.Text != "" {
		return Invalid(field, "takes modes, and no text")
	}
	for _, mode := range answer.Modes {
		if !HasMode(q.Modes, mode) {
			return Invalid(field, "has the mode %q, which this question doesn't offer", Clip(mode, MaxModeLength))
		}
	}
	return checkText(field, answer.Text, MaxNoteLength)
}

// AnswerKey is the key of the note that answers a question about a queue's item.
func AnswerKey(itemID, question string) string { return itemID + "/" + question }
