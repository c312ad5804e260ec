package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestCompareGatesARelease(t *testing.T) {
	s := newSite(t)
	judge := s.addUser("Grader", "Evaluator")
	trace := uint64(0)
	for version, failures := range map[string]int{"good": 0, "same": 0, "bad": 10} {
		for question := range 20 {
			trace++
			span := testkit.Chat(trace, fmt.Sprint("Is a|b <b>", question), "Yes")
			span.Resource = testkit.Attributes{"service.version": version}
			s.send(span)
			s.score(judge, trace, "correct", domain.Bool(question >= failures))
		}
	}
	for sides, want := range map[string]int{
		"bad good --gate":                0,
		"good bad":                       0,
		"good bad --gate":                2,
		"--a good --b bad --gate --json": 2,
		"good same --gate":               3,
		"good missing --gate":            3,
		"good same --gate --margin 0.2":  0,
		"good same --gate --margin 5":    1,
		"good --gate":                    1,
	} {
		args := strings.Fields("compare correct --judge Grader " + sides)
		testkit.Equal(t, sides, s.lead.start(args...).Status(), want)
	}
	testkit.Contains(t, s.lead.run("compare", "correct", "good", "bad", "--judge", "Grader"), "Worse", "−50.0 points")
	testkit.Contains(t, s.lead.run("compare", "correct", "good", "bad", "--judge", "Grader", "--markdown"),
		"### correct: Worse", "10 worse, 0 better, 10 unchanged", `| Is a\|b \<b\>9 | 100.0% | 0.0% |`)
	testkit.Contains(t, s.lead.run("estimate", "correct"), "83.3%", "no random sample")

	agent := overHTTP(t, s.lead)
	sides := arguments{"name": "correct", "a": "good", "b": "same", "judge": "Grader", "margin": 0.2}
	testkit.Equal(t, "compare by MCP", decode[any](t, agent.call("compare", sides)),
		s.data("/api/audit/compare?name=correct&a=good&b=same&judge=Grader&margin=0.2"))
	testkit.Equal(t, "the estimate by MCP", decode[any](t, agent.call("get_estimate", arguments{"name": "correct"})),
		s.data("/api/audit/estimate?name=correct"))
}
