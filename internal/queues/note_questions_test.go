package queues_test

import (
	"fmt"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var (
	whatWentWrong = domain.NoteQuestion{Name: "first", Kind: "text", Title: "何が問題？", Required: true, Before: "correct"}
	whichApply    = domain.NoteQuestion{Name: "which", Kind: "modes", Title: "Which?", Modes: []string{"Rude", "Vague"}}
)

func TestAnswersToNoteQuestionsAreKeptAsNotes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		questions := []domain.NoteQuestion{whichApply, whatWentWrong}
		queue := w.Queue(domain.QueueChange{NoteQuestions: &questions}, w.Chats(1, 1)...)
		Equal(t, "order", Must(a.Queue(ctx, queue))(t).QuestionNames(), []string{"first", "correct", "which"})
		item := w.Claim(a, queue)
		submit := func(answers ...domain.NoteAnswer) domain.Code {
			review := Answering(false)
			review.Notes = answers
			return CodeOf(a.Submit(ctx, queue, item.ID, review))
		}
		written := func() []domain.Note { return Must(w.Lead.TraceNotes(ctx, TraceID(1), domain.Viewpoint{}))(t).Notes }
		stored := func() (all []string) {
			for _, note := range written() {
				all = append(all, fmt.Sprint(*note.Question, " ", note.Text, note.Modes))
			}
			return all
		}
		text := domain.NoteAnswer{Name: "first", Text: "Too short"}
		modes := domain.NoteAnswer{Name: "which", Modes: []string{"rude"}}
		Equal(t, "without the text", submit(modes), domain.InvalidRequest)
		Equal(t, "another mode", submit(text, domain.NoteAnswer{Name: "which", Modes: []string{"x"}}),
			domain.InvalidRequest)
		Equal(t, "another question", submit(text, domain.NoteAnswer{Name: "x"}), domain.InvalidRequest)
		Equal(t, "after refusals", len(stored())+len(w.AllScores(domain.ScoreQuery{})), 0)

		Equal(t, "submitted", submit(text, modes), "")
		Equal(t, "notes", stored(), []string{"何が問題？ Too short[]", "Which? [Rude]"})
		Must(w.Lead.UpdateNote(ctx, TraceID(1), written()[0].ID, domain.NoteChange{AddModes: []string{"Curt"}}))(t)
		Equal(t, "amended", submit(domain.NoteAnswer{Name: "first", Text: "Far too short"}), "")
		Equal(t, "notes", stored(), []string{"何が問題？ Far too short[Curt]", "Which? [Rude]"})
		Equal(t, "none apply", submit(domain.NoteAnswer{Name: "which"}), "")
		Equal(t, "notes", stored(), []string{"何が問題？ Far too short[Curt]"})
	})
}

func TestAQueueMayAskOnlyForNotes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		rule := &domain.QueueRule{Filter: domain.Filter{Mode: "rude"}}
		queue := w.Queue(domain.QueueChange{
			Criteria: &[]string{}, NoteQuestions: &[]domain.NoteQuestion{whichApply},
			Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: rule},
		}, w.Chats(1, 2)...)
		for _, modes := range [][]string{nil, {"Rude"}} {
			item := w.Claim(w.Lead, queue)
			for range 2 {
				Must(
					w.Lead.Submit(ctx, queue, item.ID, domain.Review{Notes: []domain.NoteAnswer{{Name: "which", Modes: modes}}}),
				)(t)
			}
		}
		counted := Must(w.Lead.Modes(ctx, domain.ModeQuery{}))(t)
		Equal(t, "one note, of two reviewed", []int{counted.Modes[0].Notes, counted.Reviewed}, []int{1, 2})

		Must(w.Lead.MergeModes(ctx, domain.ModeMerge{From: "Rude", Into: "Vague"}))(t)
		after := Must(w.Lead.Queue(ctx, queue))(t)
		Equal(t, "counts", after.Counts, domain.QueueCounts{Items: 2, Done: 2, Reviews: 2})
		Equal(t, "the question after a merge", after.NoteQuestions[0].Modes, []string{"Vague"})
		Equal(t, "the rule", after.Rule.Filter.Mode, "Vague")
		none := domain.QueueChange{NoteQuestions: &[]domain.NoteQuestion{}}
		Equal(t, "no question at all", CodeOf(w.Lead.UpdateQueue(ctx, queue, none)), domain.InvalidRequest)
	})
}
