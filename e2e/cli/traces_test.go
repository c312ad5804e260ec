package cli_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (u user) traceIDs(flags ...string) (ids []string) {
	for _, trace := range decode[domain.TracePage](u.t, u.run(append([]string{"traces", "--json"}, flags...)...)).Traces {
		ids = append(ids, trace.ID)
	}
	return ids
}

func TestJSONIsTheAPIsData(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.score(s.lead, 1, "correct", domain.Bool(false))
	s.lead.run("queues", "create", "Failures", "--criteria", "correct")
	trace := testkit.TraceID(1)
	span := testkit.SpanID(3)
	for command, path := range map[string]string{
		"whoami": "me", "traces": "traces", "keys": "keys", "keys list": "keys", "queues": "queues", "queues list": "queues",
		"trace " + strings.ToUpper(trace): "traces/" + trace, "trace " + trace + " --span " + span: "traces/" + trace + "/spans/" + span,
		"agreement correct": "audit/agreement?name=correct", "agreement --name correct --errors": "audit/agreement?name=correct&errors=true",
	} {
		testkit.Equal(t, "the result", decode[any](t, s.lead.run(append(strings.Fields(command), "--json")...)),
			s.data("/api/"+path))
	}
	testkit.Contains(t, s.lead.run("trace", trace, "--span", span, "--json"), largeInteger)
	testkit.Contains(t, s.lead.run("trace", trace, "--span", span), largeInteger, "the orders service timed out")
	testkit.Contains(t, s.lead.run("trace", trace, "--span", testkit.SpanID(2)), "user\n    Where is my refund?",
		"assistant\n    I could not look it up.")
}

func TestTracesFiltersAndPages(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.send(testkit.Chat(2, "Hello", "Hi"))
	s.score(s.lead, 2, "helpfulness", domain.Number(0.9))
	failed := []string{testkit.TraceID(1)}
	fine := []string{testkit.TraceID(2)}
	for flags, want := range map[string][]string{
		"--errors": failed, "--q refund": failed, "--environment production": failed, "--name chat": fine, "--unscored-by me": failed,
		"--score helpfulness>0.5 --score helpfulness<1": fine, "--score helpfulness>0.5 --score helpfulness<0.6": nil,
		"--until 1h": nil, "--limit 1": fine, "--before " + fine[0]: failed,
	} {
		testkit.Equal(t, "the result", s.lead.traceIDs(strings.Fields(flags)...), want)
	}
	first := s.lead.start("traces", "--limit", "1")
	testkit.Contains(t, first.Succeed(), fine[0], "helpfulness=0.9")
	testkit.Equal(t, "the result",
		s.lead.traceIDs(strings.Fields(regexp.MustCompile(`--before \S+`).FindString(first.Errors.String()))...),
		failed)
}

func TestEveryFilterIsAFlagWhereverTracesAreChosen(t *testing.T) {
	t.Parallel()
	me := user{t: t, home: t.TempDir()}
	for _, command := range []string{"traces", "export", "agreement", "queues add", "queues create"} {
		help := me.run(append(strings.Fields(command), "--help")...)
		for _, filter := range client.Parameters(&domain.Filter{}) {
			testkit.Contains(t, help, "  --"+strings.ReplaceAll(filter.Name, "_", "-")+" ")
		}
	}
}

func TestHelpHasExamplesAndCompletionAsksTheServer(t *testing.T) {
	s := newSite(t)
	for _, command := range strings.Fields("login logout whoami traces trace score scores import export agreement queues keys mcp") {
		testkit.Contains(t, s.lead.run(command, "--help"), "Examples:", "div "+command)
	}
	testkit.Contains(t, s.lead.run("traces", "--help"), " KEY=VALUE, for")
	testkit.Contains(t, s.lead.run("--version"), "div version ")
	s.send(failedRun(1)...)
	s.score(s.lead, 1, "correct", domain.Bool(false))
	testkit.Contains(t, s.lead.run("__complete", "trace", ""), testkit.TraceID(1)+"\tsupport-agent")
	testkit.Contains(t, s.lead.run("__complete", "score", testkit.TraceID(1), ""), "correct\tboolean")
	testkit.Contains(t, s.lead.run("__complete", "export", "--format", ""), "jsonl\ncsv\n")
}

func TestTheTreeShowsEverySpanOnce(t *testing.T) {
	s := newSite(t)
	var spans []testkit.Span
	add := func(id, parent uint64, name string) {
		spans = append(
			spans,
			testkit.Span{
				Trace:  1,
				ID:     id,
				Parent: parent,
				Name:   name,
				Start:  time.Duration(id) * time.Millisecond,
				End:    time.Minute,
			},
		)
	}
	add(1, 0, "root")
	add(2, 1, "first")
	add(3, 1, "second")
	add(4, 2, "nested")
	add(5, 99, "orphan")
	add(6, 7, "loop-a")
	add(7, 6, "loop-b")
	add(100, 0, "chain")
	for id := uint64(101); id < 2500; id++ { // more than two pages, and as deep
		add(id, id-1, "link")
	}
	s.send(spans...)

	tree := s.lead.run("trace", testkit.TraceID(1))
	for _, span := range spans {
		testkit.Equal(t, "the result", strings.Count(tree, "\n"+testkit.SpanID(span.ID)+"  "), 1)
	}
	if !regexp.MustCompile(`1  root .*\n.*2  ├ first .*\n.*4  │ └ nested .*\n.*3  └ second `).MatchString(tree) {
		t.Errorf("children aren't under their parents:\n%.1000s", tree)
	}
	testkit.Contains(t, tree, "orphan (parent missing)", "loop-a (in a cycle)", "└ loop-b", "↳2399 link")
	whole := decode[domain.TraceDetail](t, s.lead.run("trace", testkit.TraceID(1), "--json"))
	testkit.Equal(t, "the result", len(whole.Spans), len(spans))
	testkit.Equal(t, "the result", whole.SpansNext, nil)
}

func TestTablesFitATerminalAndAreColouredOnlyThere(t *testing.T) {
	s := newSite(t)
	s.send(testkit.Chat(1, strings.Repeat("返金はどこですか ", 30), "Soon"))
	s.send(failedRun(2)...)
	s.lead.run("score", testkit.TraceID(2), "correct", "false", "--comment", strings.Repeat("wrong ", 50))
	for _, args := range [][]string{{"traces"}, {"trace", testkit.TraceID(2)}, {"scores"}, {"keys"}} {
		testkit.Lacks(t, s.lead.run(args...), "\x1b", " \n")
		for _, width := range []uint16{80, 140} {
			shown, _ := s.lead.onTerminal(width, args...)
			testkit.Contains(t, shown, "\x1b[")
			for line := range strings.Lines(colours.ReplaceAllString(shown, "")) {
				if runewidth.StringWidth(line) > int(width) {
					t.Errorf("%q is wider than %d columns:\n%s", args, width, line)
				}
			}
		}
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	s := newSite(t)
	const text = "a\x1b]0;title\x07b\u009b31mc\u202ed\u2066e\x7ff\rg"
	span := testkit.Chat(1, text, text)
	span.Name, span.Error, span.Attributes[text], span.Attributes["gen_ai.request.model"], span.Attributes["user.id"] = text, text, text, text, text
	s.send(span)
	trace := testkit.TraceID(1)
	s.lead.run("score", trace, "verdict", text, "--comment", text)
	s.score(s.addUser("Judge \u202e", "evaluator"), 1, "verdict", domain.Category(text))
	s.lead.run("queues", "create", "Queue \u202e", "--criteria", "verdict")
	for _, args := range [][]string{
		{"traces"}, {"trace", trace}, {"trace", trace, "--span", testkit.SpanID(1)}, {"score", trace, "verdict", text}, {"scores"},
		{"scores", "--changes", "--resync"}, {"scores", "--changes"}, {"agreement", "verdict"}, {"keys"}, {"queues"}, {"export"}, {"export", "--format", "csv"},
		{"import", text}, {"traces", "--" + text}, {"__complete", "trace"},
	} {
		for _, last := range []string{"--json=false", "--json"} {
			if args[0] == "__complete" {
				last = ""
			}
			shown, _ := s.lead.onTerminal(250, append(slices.Clone(args), last)...)
			if unsafe := strings.IndexAny(
				colours.ReplaceAllString(shown, ""),
				"\x1b\x07\u009b\u202e\u2066\x7f\r",
			); unsafe >= 0 ||
				shown == "" {
				t.Errorf("%q %s showed %q", args, last, shown)
			}
		}
	}
	piped := s.lead.run("trace", trace, "--json")
	testkit.Lacks(t, piped, "\u009b", "\u202e", "\x7f")
	testkit.Equal(t, "the result", decode[domain.TraceDetail](t, piped).Trace.Name, text)
}

func TestDeletingATraceAsksOnlyOnATerminal(t *testing.T) {
	s := newSite(t)
	for trace := range uint64(3) {
		s.send(failedRun(trace + 1)...)
	}
	shown, status := s.lead.piping("\n").onTerminal(100, "trace", testkit.TraceID(1), "--delete")
	testkit.Contains(t, shown, "support-agent (3 spans)", "nothing was changed")
	testkit.Equal(t, "the result", status, 1)
	testkit.Contains(t, s.lead.fail("trace", testkit.TraceID(1), "--delete", "--span", testkit.SpanID(1)), "whole trace")
	testkit.Equal(t, "the result", len(s.lead.traceIDs()), 3)

	s.lead.piping("y\n").onTerminal(100, "trace", testkit.TraceID(1), "--delete")
	s.lead.onTerminal(100, "trace", testkit.TraceID(2), "--delete", "--yes")
	testkit.Equal(t, "the result", s.lead.run("trace", testkit.TraceID(3), "--delete", "--json"),
		fmt.Sprintf("{\"deleted\":%q}\n", testkit.TraceID(3)))
	testkit.Equal(t, "the result", s.lead.traceIDs(), nil)
	testkit.Contains(t, s.lead.fail("trace", testkit.TraceID(1)), "not_found")
}
