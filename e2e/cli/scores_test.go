package cli_test

import (
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestScoreReadsValuesAsPeopleTypeThem(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	args := func(line string) []string {
		return strings.Fields(
			"score " + strings.NewReplacer("ID", testkit.TraceID(1), "SPAN", testkit.SpanID(3)).Replace(line),
		)
	}
	for _, c := range []struct {
		line    string
		value   domain.Value
		comment string
	}{
		{"ID x 0.9 --json", domain.Number(0.9), ""},
		{"ID x -1 --json", domain.Number(-1), ""},
		{"--json --span SPAN ID x -.5", domain.Number(-0.5), ""},
		{"ID --comment -2 x --json -1e3", domain.Number(-1000), "-2"},
		{"ID x -1 --comment=-3 --json", domain.Number(-1), "-3"},
		{"--json ID x -- -1", domain.Number(-1), ""},
		{"ID x TRUE --json", domain.Bool(true), ""},
		{"ID x NaN --json", domain.Category("NaN"), ""},
		{"ID x -1 --type categorical --json", domain.Category("-1"), ""},
	} {
		score := decode[domain.Score](t, s.lead.run(args(c.line)...))
		testkit.Equal(t, "the result", score.Value, c.value)
		testkit.Equal(t, "the result", domain.OrZero(score.Comment), c.comment)
		testkit.Equal(t, "the result", score.SpanID != nil, strings.Contains(c.line, "SPAN"))
	}
	for line, message := range map[string]string{
		"ID x 0,9": "like 0.9", "ID x -0,9": "like 0.9", "ID x good --type numeric": "must be a number", "ID x 1 --type text": "--type must be",
		"ID x": "missing", "ID x very good": "too many", "ID x 1 --span 12": "--span must be", "ID x 1 --delete score_1": "too many",
	} {
		testkit.Contains(t, s.lead.fail(args(line)...), message)
	}
}

func TestScoreReplacesAndDeletes(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	trace := testkit.TraceID(1)
	testkit.Contains(t, s.lead.run("score", trace, "verdict", "good"), "Set verdict=good")
	testkit.Contains(t, s.lead.run("score", trace, "verdict", "bad"), "Replaced verdict=bad")
	id := decode[domain.Score](t, s.lead.run("scores", "--json")).ID
	testkit.Contains(t, s.lead.run("trace", trace), id, "bad")
	s.lead.run("score", trace, "--delete", id)
	testkit.Equal(t, "the result", s.lead.run("scores", "--json"), "")
	testkit.Contains(t, s.lead.fail("score", trace, "--delete", id), "not_found")
}

// addScores sets scores on each of some new traces, named s0, s1 and so on.
func (s site) addScores(traces uint64, each int, comment string) {
	for trace := range traces {
		s.send(testkit.Chat(trace+1, "Question", "Answer"))
		for n := range each {
			score := domain.Judgement{
				Name:    "s" + domain.Number(float64(n)).String(),
				Value:   domain.Number(1),
				Comment: comment,
			}
			testkit.Must(s.api.SetScore(s.t.Context(), testkit.TraceID(trace+1), score))(s.t)
		}
	}
}

func TestScoresListsEveryPage(t *testing.T) {
	s := newSite(t)
	s.addScores(3, 70, "")
	testkit.Equal(t, "the result", len(copyOf(t, s.lead.run("scores", "--json"))), 210)
	testkit.Equal(t, "the result", strings.Count(s.lead.run("scores"), "\n"), 211)
	testkit.Equal(t, "the result", len(decodeLines[domain.Score](t, s.lead.run("scores", "--name", "s7", "--json"))), 3)
	testkit.Equal(t, "the result",
		len(decodeLines[domain.Score](t, s.lead.run("scores", "--trace", testkit.TraceID(2), "--json"))), 70)
}
