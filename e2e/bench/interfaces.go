package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

const formType = "application/x-www-form-urlencoded"

// visitor is someone signed in to the dashboard.
type visitor struct {
	site   testkit.Site
	cookie string
}

func (s *server) signIn(key string) visitor {
	reply := must(
		s.Try(http.MethodPost, "/signin", "", []byte(url.Values{"key": {key}}.Encode()), "Content-Type", formType),
	)
	expect(reply.Status == http.StatusSeeOther, "signing in answered %d", reply.Status)
	cookie := must(http.ParseSetCookie(reply.Header.Get("Set-Cookie")))
	return visitor{s.Site, cookie.Name + "=" + cookie.Value}
}

func (v visitor) open(path string) testkit.Reply {
	return must(v.site.Try(http.MethodGet, path, "", nil, "Cookie", v.cookie))
}

func (v visitor) page(path string) []byte {
	return call(v.site, http.MethodGet, path, "", nil, "Cookie", v.cookie)
}

func (v visitor) score(id, value string) testkit.Reply {
	form := url.Values{"name": {timedScore}, "value": {value}}
	return must(
		v.site.Try(http.MethodPost, "/traces/"+id+"/scores", "", []byte(form.Encode()), "Cookie", v.cookie,
			"Content-Type", formType),
	)
}

func measurePages(b *bench) {
	b.measureWay("Everyday work, through the dashboard's pages", func(d *dataset) way {
		lead := d.signIn(d.key)
		return d.way(
			func(query url.Values) []byte { return lead.page("/traces?" + query.Encode()) },
			func(id string) []byte { return lead.page("/traces/" + id) },
			func(id, value string) []byte { return lead.score(id, value).Body })
	})
	var rows [][]any
	for _, engine := range b.engines {
		d := b.scored(engine, b.largest())
		lead := d.signIn(d.key)
		var span, queues, audit timings
		for i := range b.repeats {
			t := d.sent.spread(i)
			record(&span, func() []byte { return lead.page("/traces/" + t.id + "?span=" + t.SpanID(t.Spans-1).String()) })
			record(&queues, func() []byte { return lead.page("/queues") })
			record(&audit, func() []byte { return lead.page("/audit?name=" + workload.Helpfulness) })
		}
		rows = append(rows, []any{d.load.product, d.load.spans, span, queues, audit})
	}
	b.table([]string{"Product", "Spans", "A model call's page", "Queues", "Audit of helpfulness"}, rows)
}

func (s *server) cli(args ...string) []byte {
	command := s.command(s.process.dir, s.div, args...)
	command.Env = append(command.Env, "DIVERGENT_API_URL="+s.URL, "DIVERGENT_API_KEY="+s.key)
	return outputOf(command)
}

func measureCLI(b *bench) {
	b.measureWay("Everyday work, through the command line, a process each", func(d *dataset) way {
		return d.way(
			func(query url.Values) []byte {
				args := []string{"traces", "--json", "--limit=50"}
				for name := range query {
					args = append(args, "--"+name+"="+query.Get(name))
				}
				return d.cli(args...)
			},
			func(id string) []byte { return d.cli("trace", id, "--json") },
			func(id, value string) []byte { return d.cli("score", id, timedScore, value) })
	})
}

type object = map[string]any

func (s *server) tool(name string, arguments object) []byte {
	params := object{"name": name, "arguments": arguments}
	request := must(json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
	reply := postJSON(s.Site, "/mcp", s.key, string(request), "Accept", "application/json, text/event-stream",
		"MCP-Protocol-Version", "2025-06-18")
	expect(!bytes.Contains(reply, []byte(`"isError":true`)), "the tool %s failed: %.300s", name, reply)
	return reply
}

func measureMCP(b *bench) {
	b.measureWay("Everyday work, through MCP over HTTP", func(d *dataset) way {
		return d.way(
			func(query url.Values) []byte {
				arguments := object{"limit": pageSize, "errors": query.Has("errors")}
				if query.Has("score") {
					arguments["score"] = query.Get("score")
				}
				return d.tool("list_traces", arguments)
			},
			func(id string) []byte { return d.tool("get_trace", object{"trace": id}) },
			func(id, value string) []byte {
				return d.tool("score_trace", object{"trace": id, "name": timedScore, "value": json.Number(value)})
			})
	})
}
