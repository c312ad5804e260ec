package records_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "divergent/internal/testkit"
)

func logOf(rows ...string) string {
	return "conversation_id,timestamp,speaker,text,rating\n" + strings.Join(rows, "\n") + "\n"
}

// said is a row of a log, at some minutes past ten.
func said(conversation string, minute int, speaker, text, rating string) string {
	return fmt.Sprintf("%s,2026-06-17 10:%02d,%s,%s,%s", conversation, minute, speaker, text, rating)
}

func backward(rows []string) []string {
	rows = slices.Clone(rows)
	slices.Reverse(rows)
	return rows
}

// ratedTurns lists "question -> answer rating", sorted.
func (r reading) ratedTurns() []string {
	turns := slices.Clone(r.traces)
	for _, score := range r.found.Scores {
		turns[slices.Index(r.traceIDs, score.TraceID)] += " " + score.Value.String()
	}
	return slices.Sorted(slices.Values(turns))
}

func TestALogReadsTheSameInAnyOrder(t *testing.T) {
	rows := []string{
		said("A", 0, "Customer", "Hi there", ""), said("B", 1, "Customer", "Other chat", ""),
		said("A", 2, "Agent", "Hello A", "5"), said("B", 3, "Bot", "Hello B", "2"),
		said("A", 4, "Customer", "Refund?", ""), said("A", 5, "Agent", "No", "1"),
	}
	withoutSessions := []string{
		said("", 0, "user", "One", ""), said("", 1, "bot", "Uno", "1"),
		said("", 2, "user", "Two", ""), said("", 3, "bot", "Dos", "2"),
	}
	rows = append(rows, withoutSessions...)
	want := []string{
		"Hi there -> Hello A 5",
		"One -> Uno 1",
		"Other chat -> Hello B 2",
		"Refund? -> No 1",
		"Two -> Dos 2",
	}
	clean := read(t, logOf(rows...), labelled("rating"))
	rapid.Check(t, func(draw *rapid.T) {
		got := read(t, logOf(rapid.Permutation(rows).Draw(draw, "rows")...), labelled("rating"))
		Equal(draw, "the turns", got.ratedTurns(), want)
		Equal(draw, "their ids", slices.Sorted(slices.Values(got.traceIDs)), slices.Sorted(slices.Values(clean.traceIDs)))
		Equal(draw, "the problems", got.problems, nil)
	})
}

func TestMessagesThatShareATimeAreOrderedByTakingTurns(t *testing.T) {
	q1, a1 := said("A", 0, "user", "Q1", ""), said("A", 0, "bot", "A1", "")
	q2, a2 := said("A", 1, "user", "Q2", ""), said("A", 1, "bot", "A2", "")
	q3, a3 := said("A", 1, "user", "Q3", ""), said("A", 2, "bot", "A3", "")
	otherQ, otherA := said("B", 5, "user", "Q2", ""), said("B", 5, "bot", "A2", "")
	two := []string{"Q1 -> A1", "Q2 -> A2"}
	three := []string{"Q1 -> A1", "Q2 -> A2", "Q3 -> A3"}
	for name, each := range map[string]struct{ rows, want []string }{
		"reversed":                      {[]string{a2, q2, a1, q1}, two},
		"sorted, keeping ties":          {[]string{q2, a2, q1, a1}, two},
		"sorted, mixing ties":           {[]string{a2, q2, q1, a1}, two},
		"shuffled":                      {[]string{a1, q2, q1, a2}, two},
		"one time in each conversation": {[]string{otherA, otherQ, a1, q1}, two},
		"two questions at one time":     {[]string{q1, a1, q2, a2, q3, a3}, three},
		"an answer with no time":        {[]string{q1, "A,,bot,A1,", q2, a2}, two},
		"a greeting, oldest first":      {[]string{said("A", 0, "bot", "Hi", ""), q1, a1, q2, a2}, two},
		"two turns at one time, reversed": {
			[]string{said("A", 1, "bot", "A3", ""), q3, a2, q2, a1, q1}, three,
		},
	} {
		got := read(t, logOf(each.rows...), labelled())
		Equal(t, name, []any{got.ratedTurns(), got.problems}, []any{each.want, []string(nil)})
	}
}

func TestAConversationWhoseOrderCantBeToldIsLeftOut(t *testing.T) {
	other := []string{said("B", 8, "bot", "Fine", ""), said("B", 7, "user", "Other", "")}
	for name, rows := range map[string][]string{
		"either question may be the first": {
			said("A", 1, "bot", "A2", "1"), said("A", 0, "user", "Q2", ""),
			said("A", 0, "bot", "A1", "5"), said("A", 0, "user", "Q1", ""),
		},
		"an answer has no time": {
			said("A", 1, "user", "Q2", ""), said("A", 0, "user", "Q1", ""), "A,,bot,A1,5",
		},
	} {
		got := read(t, logOf(slices.Concat(rows, other)...), labelled("rating"))
		Equal(t, name, []any{got.ratedTurns(), len(got.problems)}, []any{[]string{"Other -> Fine"}, 1})
		Contains(t, got.problems[0], "row 3: this row's conversation was left out", "the same timestamp or none")
	}
}

func TestALogTooLongForMemoryIsSortedOnDisk(t *testing.T) {
	const conversations = 300
	padding := strings.Repeat(" ", 60_000) // in a cell that is trimmed
	var questions, answers, want []string
	for i := range conversations {
		id := fmt.Sprint(i)
		questions = append(questions, said(id, 0, "user", "Q"+id, padding))
		answers = append(answers, said(id, 1, "bot", "A"+id, "1"+padding))
		want = append(want, "Q"+id+" -> A"+id+" 1")
	}
	slices.Sort(want)
	rows := slices.Concat(questions, answers)
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	Equal(t, "oldest first", read(t, logOf(rows...), labelled("rating")).ratedTurns(), want)
	Equal(t, "newest first", read(t, logOf(backward(rows)...), labelled("rating")).ratedTurns(), want)
	Equal(t, "the files left behind", len(Must(os.ReadDir(folder))(t)), 0)

	t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
	got := read(t, logOf(rows...), labelled("rating"))
	Equal(t, "the turns, with nowhere to sort", got.traces, nil)
	Contains(t, fmt.Sprint(got.problems), "sorted in a temporary file, which failed")
}

func TestATurnHasOneScoreFromEachAuthor(t *testing.T) {
	turn := func(first, second string) reading {
		rows := []string{
			said("A", 0, "user", "Refund?", ""),
			said("A", 1, "bot", "Wait", first),
			said("A", 2, "bot", "No", second),
		}
		return read(t, logOf(rows...), labelled("rating"))
	}
	contrary := turn("5", "1")
	Equal(t, "the answer's rating", contrary.ratedTurns(), []string{"Refund? -> No 1"})
	Equal(t, "the other", contrary.problems, []string{
		"row 3: the score rating was left out: row 4 gives the same turn another, and a turn has one from each author",
	})
	repeated := turn("Good", "good")
	Equal(t, "a repeated rating", []any{repeated.scores, repeated.problems},
		[]any{[]string{`rating="good"@rating`}, []string(nil)})
}
