package main

import (
	"fmt"
	"strings"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
)

// reading is something to look at, and how to ask each interface that has it.
type reading struct {
	name       string
	shows      string // text that every reply must hold
	page, rest string
	command    string // words with spaces between
	tool       string
	arguments  object
}

func (t *team) readings() []reading {
	newest := lastOf(t.sent.all)
	pair := t.pair(0)
	const comparison = "name=correct&by=model&a=gpt-4o&b=gpt-4o-mini"
	return []reading{
		{name: "People and keys", shows: "colleague-0", page: "/settings/keys", rest: "/api/keys", command: "keys"},
		{name: "Projects", shows: "Product 0", page: "/settings/projects", rest: "/api/projects", command: "projects"},
		{
			name: "Sessions", shows: newest.Session,
			page: "/sessions", rest: "/api/sessions", command: "sessions", tool: "list_sessions",
		},
		{
			name: "Sessions with errors", shows: "session-",
			page: "/sessions?errors=true", rest: "/api/sessions?errors=true", command: "sessions --errors",
			tool: "list_sessions", arguments: object{"errors": true},
		},
		{
			name: "The longest session", shows: "What about my",
			page: "/sessions?id=" + t.session, rest: "/api/sessions/turns?session=" + t.session,
			command: "session " + t.session, tool: "get_session", arguments: object{"session": t.session},
		},
		{name: "Queues", shows: "All traces", page: "/queues", rest: "/api/queues", command: "queues", tool: "list_queues"},
		{
			name: "Progress, with gold and flags", shows: "busy reviewer",
			page: "/queues/" + t.everything, rest: "/api/queues/" + t.everything + "/progress",
			command: "queues show " + t.everything, tool: "get_queue_progress", arguments: object{"queue": t.everything},
		},
		{
			name: "Flagged items", shows: "Out of scope",
			page: "/queues/" + t.everything + "?state=flagged", rest: "/api/queues/" + t.everything + "/items?state=flagged",
			command: "queues items " + t.everything + " --state flagged",
		},
		{name: "An item to review", shows: "What about my", page: "/queues/" + t.everything + "/review"},
		{name: "A session to review", shows: "What about my", page: "/queues/" + t.sessions + "/review"},
		{name: "A pair to review", shows: "What about my", page: "/queues/" + t.pairs + "/review"},
		{
			name: "A pair", shows: "What about my",
			page: "/pairs/" + pair.A + "/" + pair.B, rest: "/api/pairs/" + pair.A + "/" + pair.B,
		},
		{
			name: "Preferences", shows: pairScore,
			rest: "/api/preferences", command: "preferences", tool: "list_preferences",
		},
		{
			name: "Agreement on pairs", shows: pairScore,
			page: "/audit?name=" + pairScore, rest: "/api/audit/agreement?name=" + pairScore,
			command: "agreement " + pairScore, tool: "get_agreement", arguments: object{"name": pairScore},
		},
		{name: "Notes", shows: "Remark", rest: "/api/notes", command: "notes", tool: "list_notes"},
		{
			name: "Failure modes", shows: commonMode,
			page: "/audit/modes", rest: "/api/modes", command: "modes", tool: "list_modes",
		},
		{
			name:  "Traces in a mode",
			shows: t.sent.spread(0).Name,
			page:  "/traces?mode=mode+0",
			rest:  "/api/traces?mode=mode+0",
		},
		{
			name:    "Home, with disputes and queues",
			shows:   workload.Helpfulness,
			page:    "/home",
			rest:    "/api/audit/home",
			command: "home",
			tool:    "get_home",
		},
		{
			name: "Compare", shows: "gpt-4o-mini",
			page: "/audit/compare?" + comparison, rest: "/api/audit/compare?" + comparison,
			command: "compare correct gpt-4o gpt-4o-mini --by model",
			tool:    "compare", arguments: object{"name": workload.Correct, "by": "model", "a": "gpt-4o", "b": "gpt-4o-mini"},
		},
		{
			name: "Corrected rate", shows: authorName(workload.Machine),
			page: "/audit/estimate?name=correct", rest: "/api/audit/estimate?name=correct",
			command: "estimate correct", tool: "get_estimate", arguments: object{"name": workload.Correct},
		},
		{
			name: "Snapshots", shows: "Failures",
			page: "/audit/snapshots", rest: "/api/snapshots", command: "snapshots", tool: "list_snapshots",
		},
		{
			name: "Export a snapshot of the failures", shows: "What about my",
			page: "/audit/snapshots/" + t.snapshot + "/export", rest: "/api/snapshots/" + t.snapshot + "/export",
			command: "snapshots export " + t.snapshot,
		},
	}
}

// action is one line of the report, with what it takes through the page, REST, the command line and MCP.
type action struct {
	name, shows string
	ways        [4]func() []byte // nil for an interface that doesn't have it
}

func (t *team) toRead(r reading, lead visitor) action {
	a := action{name: r.name, shows: r.shows}
	if r.page != "" {
		a.ways[0] = func() []byte { return lead.page(r.page) }
	}
	if r.rest != "" {
		a.ways[1] = func() []byte { return t.get(r.rest) }
	}
	if r.command != "" {
		a.ways[2] = func() []byte { return t.cli(strings.Fields(r.command)...) }
	}
	if r.tool != "" {
		a.ways[3] = func() []byte { return t.tool(r.tool, r.arguments) }
	}
	return a
}

// next is a number that nothing made so far has used.
func (t *team) next() int {
	t.made++
	return t.made
}

// writes each make something new every time. The pages' forms make the same calls as REST.
func (t *team) writes() []action {
	anyTrace := func() string { return t.sent.spread(t.next()).id }
	note := func() string { return fmt.Sprint("Timed note ", t.next()) }
	preference := func() domain.NewPreference {
		return domain.NewPreference{Name: "timed-pair", TracePair: t.pair(t.next()), Value: "tie"}
	}
	snapshot := func() string { return fmt.Sprint("Timed snapshot ", t.next()) }
	return []action{
		{"Write a note", "note_", [4]func() []byte{
			1: func() []byte { return text(t.api.AddNote(t.ctx, anyTrace(), domain.NewNote{Text: note()})) },
			2: func() []byte { return t.cli("note", anyTrace(), note(), "--json") },
			3: func() []byte { return t.tool("add_note", object{"trace": anyTrace(), "text": note()}) },
		}},
		{"Score the longest session", timedScore, [4]func() []byte{
			1: func() []byte {
				score := domain.SessionJudgement{Session: t.session, Name: timedScore, Value: domain.Number(float64(t.next()))}
				return text(t.api.SetSessionScore(t.ctx, score))
			},
			2: func() []byte {
				return t.cli("score", t.session, timedScore, fmt.Sprint(t.next()), "--session", "--json")
			},
			3: func() []byte {
				return t.tool("score_session", object{"session": t.session, "name": timedScore, "value": t.next()})
			},
		}},
		{"Prefer one of a pair", "tie", [4]func() []byte{
			1: func() []byte { return text(t.api.SetPreference(t.ctx, preference())) },
			2: func() []byte {
				p := preference()
				return t.cli("prefer", p.A, p.B, p.Name, p.Value, "--json")
			},
			3: func() []byte {
				p := preference()
				return t.tool("set_preference", object{"a": p.A, "b": p.B, "name": p.Name, "value": p.Value})
			},
		}},
		{"Claim and submit, with gold mixed in", "", [4]func() []byte{
			1: func() []byte {
				t.review(t.everything, domain.Answer{Name: toneScore, Value: domain.Category("calm")})
				return nil
			},
		}},
		{"Freeze a snapshot of the failures", "Timed snapshot", [4]func() []byte{
			1: func() []byte {
				return text(t.api.CreateSnapshot(t.ctx, domain.NewSnapshot{Name: snapshot(), Filter: failures}))
			},
			2: func() []byte { return t.cli("snapshots", "create", snapshot(), "--errors", "--json") },
			3: func() []byte { return t.tool("create_snapshot", object{"name": snapshot(), "filter": failures}) },
		}},
	}
}

// text is a client's reply, as something to look for words in.
func text[T any](reply T, err error) []byte { return fmt.Append(nil, must(reply, err)) }
