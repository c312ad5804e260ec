package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

type inputSchema struct {
	Required   []string
	Properties map[string]struct{ Description string }
}

func schemaOf(t *testing.T, tool *mcp.Tool) inputSchema {
	return decode[inputSchema](t, string(testkit.Must(json.Marshal(tool.InputSchema))(t)))
}

// argumentsFor fills a tool's required arguments, and any of the optional ones that it takes.
func argumentsFor(t *testing.T, tool *mcp.Tool, required, optional arguments) arguments {
	args := arguments{}
	schema := schemaOf(t, tool)
	for name := range schema.Properties {
		if slices.Contains(schema.Required, name) {
			args[name] = required[name]
		} else if value, ok := optional[name]; ok {
			args[name] = value
		}
	}
	return args
}

func TestEveryToolRefusesAKeyWithoutItsScope(t *testing.T) {
	allowed := map[string]string{
		"list_traces":        "traces:read review",
		"list_views":         "traces:read review",
		"create_view":        "traces:write review",
		"get_trace":          "traces:read review",
		"get_span":           "traces:read review",
		"get_media":          "traces:read review",
		"list_sessions":      "traces:read review",
		"get_session":        "traces:read review",
		"score_session":      "traces:write scores:write review",
		"delete_trace":       "traces:write",
		"score_trace":        "traces:write scores:write review",
		"delete_score":       "traces:write scores:write review",
		"list_scores":        "traces:read",
		"list_score_changes": "traces:read",
		"list_score_names":   "traces:read queues review",
		"set_preference":     "traces:write scores:write review",
		"list_preferences":   "traces:read review",
		"list_notes":         "traces:read review",
		"add_note":           "traces:write scores:write queues review",
		"update_note":        "traces:write scores:write queues review",
		"delete_note":        "traces:write scores:write queues review",
		"list_modes":         "traces:read review",
		"merge_modes":        "traces:write",
		"get_queue_progress": "traces:read",
		"list_queues":        "traces:read traces:write queues review",
		"add_to_queue":       "traces:write",
		"compare":            "traces:read",
		"get_estimate":       "traces:read",
		"get_agreement":      "traces:read",
		"get_home":           "traces:read",
		"compare_judges":     "traces:read",
		"list_snapshots":     "traces:read",
		"create_snapshot":    "admin", // or both traces:read and traces:write
	}
	openToAnnotators := []string{"get_trace", "get_span", "get_media", "get_session"}
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			queue := decode[domain.Queue](t, s.lead.run("queues", "create", "Failures", "--criteria", "correct", "--json")).ID
			testkit.AddKey(t, s.api, "v1", "Evaluator")
			testkit.AddKey(t, s.api, "v2", "Evaluator")
			trace := uint64(0)
			for _, scope := range domain.AllScopes {
				key := testkit.Must(
					s.api.CreateKey(t.Context(),
						domain.NewKey{Name: string(scope), Kind: domain.Machine, Scopes: domain.Permissions{scope}}),
				)(t)
				me := s.lead.withKey(key.Secret)
				agent := open(t, me)
				for _, tool := range agent.tools() {
					if allowed[tool.Name] == "" {
						t.Fatalf("add %s to this test's table", tool.Name)
					}
					trace++
					run := failedRun(trace)
					run[1].Attributes["session.id"] = "chat"
					run[2].Attributes["gen_ai.input.messages"] = withImage([]byte("an image"))
					s.send(run...)
					scorer := s.lead
					if key.Scopes.Allow(domain.ToScore) {
						scorer = me
					}
					id := testkit.TraceID(trace)
					note := domain.NewNote{Modes: []string{"Vague"}}
					known := arguments{
						"note":    testkit.Must(s.api.WithKey(scorer.key).AddNote(t.Context(), id, note))(t).ID,
						"a":       "v1",
						"b":       "v2",
						"from":    "vague",
						"into":    "Vague",
						"trace":   id,
						"session": "chat",
						"span":    testkit.SpanID(3),
						"name":    "correct",
						"value":   true,
						"queue":   queue,
						"score":   s.score(scorer, trace, "correct", domain.Bool(false)).ID,
					}
					if tool.Name == "create_view" {
						known["name"] = id
					}
					if tool.Name == "get_media" {
						known["media"] = testkit.Must(s.api.LinkedSpan(t.Context(), id, testkit.SpanID(3)))(t).Media[0].ID
					}
					if tool.Name == "set_preference" {
						s.send(failedRun(1 << 20)...)
						known["a"] = id
						known["b"] = testkit.TraceID(1 << 20)
						known["value"] = domain.Tie
					}
					want := domain.Forbidden
					isAnnotator := scope == domain.ScopeQueues
					switch {
					case isAnnotator && strings.HasSuffix(tool.Name, "_note"):
						want = domain.NotFound
					case key.Scopes.Allow(domain.SplitScopes(allowed[tool.Name])):
						want = ""
					case isAnnotator && slices.Contains(openToAnnotators, tool.Name):
						want = domain.NotFound // it is not their item
					}
					if text, code := agent.try(
						tool.Name,
						argumentsFor(t, tool, known, arguments{"traces": []string{id}, "text": "Vague"}),
					); code != want {
						t.Errorf("%s with %s: got %q, want the code %q", tool.Name, scope, text, want)
					}
				}
			}
		})
	}
}

func TestEveryToolKeepsABlindQueueBlind(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	trace := testkit.TraceID(1)
	queue := decode[domain.Queue](t,
		s.lead.run("queues", "create", "Failures", "--criteria", "verdict", "--reviews-per-item", "3", "--json")).ID
	s.lead.run("queues", "add", queue, trace)
	theirs := decode[domain.Score](
		t,
		s.addUser("Reviewer A", "reviewer").run("score", trace, "verdict", "hidden-value", "--comment",
			"hidden-comment", "--json"),
	)
	testkit.Must(
		s.api.SetRuling(t.Context(), trace, domain.Judgement{Name: "verdict", Value: domain.Category("hidden-ruling")}),
	)(t)
	s.lead.run("note", trace, "hidden-note", "--mode", "hidden-mode")
	me := s.addUser("Reviewer B", "reviewer")

	known := arguments{
		"trace": trace,
		"span":  testkit.SpanID(3),
		"name":  "verdict",
		"value": "mine",
		"queue": queue,
		"score": theirs.ID,
	}
	for name, open := range transports {
		agent := open(t, me)
		for _, tool := range agent.tools() {
			for _, optional := range []arguments{nil, {"trace": trace, "scores": true, "traces": []string{trace}}, {"trace": trace, "author": "Reviewer A", "queue": queue}} {
				if text, _ := agent.try(
					tool.Name,
					argumentsFor(t, tool, known, optional),
				); strings.Contains(text, "hidden-") ||
					strings.Contains(text, theirs.Author.ID) {
					t.Errorf("%s over %s shows another's work: %s", tool.Name, name, text)
				}
			}
		}
		for _, probe := range []arguments{{"score": "verdict==hidden-value"}, {"scored_by": "Reviewer A"}, {"disputed": true}} {
			text, _ := agent.try("list_traces", probe)
			testkit.Lacks(t, text, trace)
		}
		testkit.Contains(t, agent.call("list_scores", arguments{"trace": trace}), "mine")
		testkit.Contains(t, open(t, s.lead).call("list_traces", arguments{"scores": true}), "hidden-value",
			"hidden-comment")
	}
	shown := me.run("trace", trace) + me.run("traces") + me.run("scores", "--trace", trace)
	testkit.Lacks(t, shown, "hidden-")
	testkit.Contains(t, shown, "mine", "blind review")
}

func TestEveryToolDescribesItselfAndIsDocumented(t *testing.T) {
	s := newSite(t)
	manual := readPage(t, "mcp.md")
	for _, tool := range overHTTP(t, s.lead).tools() {
		hints := tool.Annotations
		verb, _, _ := strings.Cut(tool.Name, "_")
		reads := verb == "list" || verb == "get" || verb == "compare"
		testkit.Equal(t, "the result",
			fmt.Sprint(tool.Name, hints.ReadOnlyHint, *hints.DestructiveHint, *hints.OpenWorldHint),
			fmt.Sprint(tool.Name, reads, !reads && verb != "add" && verb != "create", false))
		testkit.Contains(t, tool.Description, "Needs the scope")
		testkit.Contains(t, manual, "| `"+tool.Name+"` |")
		for name, property := range schemaOf(t, tool).Properties {
			if property.Description == "" {
				t.Errorf("%s doesn't describe %s", tool.Name, name)
			}
		}
	}
}
