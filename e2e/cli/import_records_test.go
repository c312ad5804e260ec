package cli_test

import (
	"fmt"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const answersSheet = "ref,q,a,plan,first,second,why\n1,Open?,Yes,free,good,good,\n2,Where?,Here,paid,good,bad,Too short\n"

func TestImportTakesRecordsAndAJudgesFileInOneCommand(t *testing.T) {
	s := newSite(t)
	command := []string{
		"import", s.lead.write("answers.csv", []byte(answersSheet)),
		s.lead.write("judge.json.gz", testkit.Gzip([]byte(`[{"ref": 2, "says": "bad"}]`))),
		"--input", "q", "--output", "a", "--id", "ref", "--attr", "plan",
		"--label", "verdict=first@a@example.com", "--label", "verdict=second", "--comment", "second=why",
		"--judge", "verdict=says@grader",
	}
	testkit.Contains(t, s.lead.run(command...), "Imported 2 spans in 2 traces and 5 scores from 2 files")
	testkit.Contains(t, s.lead.run(command...), "4 scores there already", "1 score there already")

	paid := s.lead.traceIDs("--attr", "plan=paid")
	var scores []string
	for _, score := range testkit.Must(s.api.Scores(t.Context(), domain.ScoreQuery{Trace: paid[0]}))(t).Scores {
		scores = append(scores, fmt.Sprintln(score.Author.Name, score.Source, score.Value, domain.OrZero(score.Comment)))
	}
	testkit.Equal(t, "the scores", scores,
		[]string{"a@example.com human good \n", "second human bad Too short\n", "grader api bad \n"})
	testkit.Contains(t, s.lead.fail(append(command, "--attr", "tier")...), `none of these files has the field "tier"`)
}

func TestImportOfRecordsSaysWhatItWouldDoAndWhatItLeftOut(t *testing.T) {
	s := newSite(t)
	sheet := s.lead.piping(answersSheet)
	testkit.Contains(t, sheet.run("import", "-", "--input", "q", "--label", "first", "--dry-run"),
		"row 3", "Where?", "first=good@first", "Would import 2 spans in 2 traces and 2 scores")
	testkit.Contains(t, sheet.fail("import", "-"), "say which fields hold the input", "ref, q, a, plan")
	testkit.Contains(t, sheet.fail("import", "-", "--label", "x=@A"), "must be NAME=FIELD@AUTHOR")
	testkit.Contains(t, sheet.fail("import", "-", "--comment", "why"), "belongs to no --label")
	testkit.Equal(t, "the traces", len(s.lead.traceIDs()), 0)

	testkit.Contains(t, s.lead.piping(answersSheet+"3,,,free\n").fail("import", "-", "--input", "q"),
		"stdin: row 4: it has no input and no output", "1 fault")
	testkit.Equal(t, "the traces", len(s.lead.traceIDs()), 2)
}

func TestImportedHistoryShowsWhenItHappened(t *testing.T) {
	s := newSite(t)
	s.lead.piping("input,date\nOld question,17.06.2020\n").run("import", "-")
	const started = "2020-06-17T00:00:00Z"
	testkit.Contains(t, s.lead.run("traces", "--sort", "started", "--started-until", "2020-07-01"), "STARTED", started)
	testkit.Contains(t, s.lead.run("trace", s.lead.traceIDs()[0]), "started "+started)
	testkit.Contains(t, s.lead.run("export", "--format", "csv"), "started_at", started)
}
