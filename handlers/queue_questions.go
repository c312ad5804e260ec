package handlers

import (
	"cmp"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/queues"
	"divergent/views/review"
)

// askedQuestions reads a queue form's questions onto those that the queue has now, so
// that it changes only what the lead changed. A new queue has none.
func (v *Visit) askedQuestions(current domain.QueueSettings) (criteria []string, questions []domain.NoteQuestion) {
	criteria = v.tickedSince("criteria", current.Criteria)
	var noted []string
	for _, question := range current.NoteQuestions {
		noted = append(noted, question.Name)
	}
	noted = v.tickedSince("note_questions", noted)

	order := strings.Fields(v.FormValue("order"))
	order = append(order, slices.Concat(current.QuestionNames(), criteria, noted)...)
	byOrder := func(a, b string) int { return cmp.Compare(slices.Index(order, a), slices.Index(order, b)) }
	slices.SortFunc(criteria, byOrder)
	slices.SortFunc(noted, byOrder)

	for _, name := range noted {
		question := v.noteQuestion(name, current)
		question.Before = ""
		next := slices.IndexFunc(criteria, func(criterion string) bool { return byOrder(name, criterion) < 0 })
		if next >= 0 {
			question.Before = criteria[next]
		}
		questions = append(questions, question)
	}
	return criteria, questions
}

// tickedSince adds to a list the boxes that were ticked on the page, and takes out those that were unticked.
func (v *Visit) tickedSince(field string, current []string) []string {
	ticked := v.form()[field]
	before := v.form()[was+field]
	kept := notIn(notIn(ticked, before), current)
	return append(kept, notIn(kept, notIn(before, ticked))...)
}

func (v *Visit) noteQuestion(name string, current domain.QueueSettings) domain.NoteQuestion {
	question, exists := current.NoteQuestion(name)
	isGiven := func(part string) bool { return !exists || v.isEdited(queues.QuestionField(name, part)) }
	given := func(part string) string { return v.text(queues.QuestionField(name, part)) }
	if !exists {
		question = domain.NoteQuestion{Name: name, Kind: given("kind")}
	}
	if isGiven("title") {
		question.Title = given("title")
	}
	if isGiven("required") {
		question.Required = given("required") != ""
	}
	if isGiven("modes") {
		isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
		question.Modes = slices.DeleteFunc(strings.Split(given("modes"), "\n"), isBlank)
	}
	return question
}

// noteAnswers reads the answers to a review's note questions. Those that weren't changed stay as they are stored.
func (v *Visit) noteAnswers(questions []domain.NoteQuestion) (answers []domain.NoteAnswer, _ error) {
	for _, question := range questions {
		field := review.NoteField(question.Name)
		if !slices.Contains(v.form()["note_questions"], question.Name) {
			return nil, domain.Errorf(domain.Conflict, "a lead has added the question “%s”; answer it too", question.Title)
		}
		if question.Required && v.text(field) == "" {
			return nil, &domain.Error{Code: domain.InvalidRequest, Field: field, Message: "answer this"}
		}
		if question.Kind == domain.AsksForText && v.isChanged(field) {
			answers = append(answers, domain.NoteAnswer{Name: question.Name, Text: v.text(field)})
		}
		if question.Kind == domain.AsksForModes && v.isEdited(field) {
			answers = append(answers, domain.NoteAnswer{Name: question.Name, Modes: v.form()[field]})
		}
	}
	return answers, nil
}
