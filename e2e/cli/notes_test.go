package cli_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestAnAgentProposesAModeForAPersonsNote(t *testing.T) {
	s := newSite(t)
	s.send(testkit.Chat(1, "Can I return boots?", "Yes, within 90 days."))
	trace := testkit.TraceID(1)
	reviewer := s.addUser("Reviewer A", "reviewer")
	testkit.Contains(t, reviewer.fail("note", trace, "No", "--quote", "30 days"), "not in the trace's own output")
	testkit.Contains(t, reviewer.fail("note", trace, "No", "--side", "input"), "goes with --quote")
	written := decode[domain.Note](t, reviewer.run("note", trace, "No such policy", "--quote", "90 days", "--json"))

	agent := overHTTP(t, s.addUser("Agent", "evaluator"))
	unsorted := decode[domain.NotePage](t, agent.call("list_notes", arguments{"untagged": true})).Notes
	testkit.Equal(t, "what the agent reads", unsorted[0].Note, written)
	agent.call("add_note", arguments{
		"trace": trace, "reply_to": written.ID, "modes": []string{"Made up"},
		"quote": arguments{"side": "input", "exact": "boots"},
	})
	testkit.Contains(t, reviewer.run("notes", "--replies"), "Agent", "Made up", "“boots”", written.ID)
	testkit.Lacks(t, reviewer.run("modes", "--mode-by", "people"), "Made up")

	reviewer.run("note", trace, "--edit", written.ID, "--mode", "Invented policy")
	s.lead.run("modes", "merge", "made up", "invented policy")
	s.lead.run("modes", "describe", "Invented policy", "No source has it")
	testkit.Equal(t, "modes", decode[domain.Modes](t, agent.call("list_modes", nil)).Modes,
		[]domain.Mode{{Name: "Invented policy", Description: new("No source has it"), Traces: 1, Notes: 2}})
	testkit.Contains(t, reviewer.run("traces", "--mode", "invented policy"), trace)

	reviewer.run("note", trace, "--delete", written.ID)
	s.lead.run("modes", "delete", "Invented policy", "--yes")
	testkit.Equal(t, "what is left", reviewer.run("notes", "--json"), "")
}

func TestAQueueThatAsksOnlyForNotes(t *testing.T) {
	s := newSite(t)
	made := s.lead.run("queues", "create", "Open coding", "--ask", "What went wrong, if anything?",
		"--ask-mode", "Rude", "--ask-mode", "Vague", "--json")
	testkit.Equal(t, "questions", decode[domain.Queue](t, made).NoteQuestions, []domain.NoteQuestion{
		{Name: "text1", Kind: "text", Title: "What went wrong, if anything?"},
		{Name: "modes", Kind: "modes", Title: "Which of these apply?", Modes: []string{"Rude", "Vague"}},
	})
}
