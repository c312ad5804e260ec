package api_test

import (
	"strings"
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestBadParametersAreNamed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		trace := "/api/traces/" + w.Chats(1, 1)[0]
		for path, words := range map[string][]string{
			"/api/traces?limit=0":                                             {"limit", "1 to 200"},
			"/api/traces?limit=201":                                           {"limit", "1 to 200"},
			"/api/traces?limit=ten":                                           {"limit", "1 to 200"},
			"/api/traces?limit=99999999999999999999":                          {"limit", "1 to 200"},
			"/api/traces?colour=red":                                          {"colour", "session"},
			"/api/traces?model=a&model=b":                                     {"model", "once"},
			"/api/traces?q=100%":                                              {"percent-encoded"},
			"/api/traces?q=" + strings.Repeat("a", 1001):                      {"q", "1000"},
			"/api/traces?before=nonsense":                                     {"before"},
			"/api/traces?before=" + TraceID(9):                                {"before"},
			"/api/traces?since=yesterday":                                     {"since", "7d"},
			"/api/traces?until=2027-13-01":                                    {"until", "ISO 8601"},
			"/api/traces?errors=maybe":                                        {"errors", "true"},
			"/api/traces?score=helpful":                                       {"score", ">="},
			"/api/traces?score=verdict>good":                                  {"score", "== and !="},
			"/api/traces?score=correct<=true":                                 {"score", "== and !="},
			"/api/traces?score=stars>0,5":                                     {"score", "comma"},
			"/api/traces?" + strings.Repeat("score=a>1&", 21):                 {"score", "20"},
			"/api/traces/abc":                                                 {"trace", "32 hex"},
			trace + "?limit=1001":                                             {"limit", "1 to 1000"},
			trace + "?after=t.1":                                              {"after"},
			trace + "/spans/xyz":                                              {"span", "16 hex"},
			trace + "/find":                                                   {"q"},
			"/api/me?verbose=1":                                               {"verbose"},
			"/api/scores?limit=201":                                           {"limit", "1 to 200"},
			"/api/scores?after=s.1":                                           {"after"},
			"/api/scores?trace=abc":                                           {"trace", "32 hex"},
			"/api/scores?name=a+b":                                            {"name", "A-Z"},
			"/api/scores/changes?after=-1":                                    {"after", "0 or more"},
			"/api/scores/changes?limit=1001":                                  {"limit", "1 to 1000"},
			"/api/audit/history?after=x":                                      {"after"},
			"/api/audit/history?trace=abc":                                    {"trace", "32 hex"},
			"/api/audit/agreement":                                            {"name"},
			"/api/audit/agreement?name=a&level=ratio":                         {"level", "nominal"},
			"/api/audit/agreement?name=a&score=b":                             {"score"},
			"/api/audit/disputes?name=a&after=d.3w5e11264sgsf":                {"after"},
			"/api/export?format=xml":                                          {"format", "csv"},
			"/api/export?since=never":                                         {"since"},
			"/api/queues/" + w.Queue(domain.QueueChange{}) + "/items?state=x": {"state", "flagged"},
		} {
			t.Run(domain.Clip(path, 70), func(t *testing.T) {
				Refused(t, w.Call(w.Lead, "GET "+path, ""), 422, domain.InvalidRequest, words...)
			})
		}
		Refused(t, w.Call(w.Lead, "GET /api/nothing", ""), 404, domain.NotFound, "openapi.json")
		Refused(t, w.Call(w.Lead, "GET "+trace+"/spans/"+SpanID(9), ""), 404, domain.NotFound, "exporter")
	})
}

func TestBadBodiesAreNamed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		score := "PUT /api/traces/" + w.Chats(1, 1)[0] + "/scores"
		items := "POST /api/queues/" + w.Queue(domain.QueueChange{}) + "/items"
		const key, criterion, queue = "POST /api/keys", "PUT /api/criteria/a", "POST /api/queues"
		for _, bad := range [][]string{
			{score, ``, "body"},
			{score, `{"name":"a","value":1`, "JSON"},
			{score, `{"name":"a","value":1} {}`, "JSON"},
			{score, `{"name":"a","value":NaN}`, "value"},
			{score, `{"name":"a","name":"b","value":1}`, "JSON"},
			{score, `[]`, "body", "object"},
			{score, `null`, "name"},
			{score, `{"name":"a","value":1,"notes":""}`, "notes", "comment"},
			{score, `{"name":7,"value":1}`, "name", "string"},
			{score, `{"name":"a b","value":1}`, "name", "A-Z"},
			{score, `{"name":"` + strings.Repeat("a", 65) + `","value":1}`, "name", "64"},
			{score, `{"name":"a"}`, "value", "finite"},
			{score, `{"name":"a","value":1e999}`, "value", "finite"},
			{score, `{"name":"a","value":[1]}`, "value", "finite"},
			{score, `{"name":"a","value":""}`, "value", "128"},
			{score, `{"name":"a","value":"` + strings.Repeat("é", 129) + `"}`, "value", "128"},
			{score, `{"name":"a","value":"a\u0000"}`, "value", "NUL"},
			{score, `{"name":"a","value":1,"comment":"` + strings.Repeat("a", 2001) + `"}`, "comment", "2000"},
			{score, `{"name":"a","value":1,"data_type":"boolean"}`, "data_type", "match"},
			{score, `{"name":"a","value":1,"span_id":"12"}`, "span_id", "16 hex"},
			{key, `{"name":" ","kind":"person","scopes":["review"]}`, "name"},
			{key, `{"name":"Me","kind":"person","scopes":["review"]}`, "name"},
			{key, `{"name":"a","kind":"robot","scopes":["review"]}`, "kind", "machine"},
			{key, `{"name":"a","kind":"person","scopes":["root"]}`, "scopes", "traces:read"},
			{key, `{"name":"a","kind":"person","scopes":"review"}`, "scopes", "list"},
			{criterion, `{}`, "data_type", "numeric"},
			{criterion, `{"data_type":"numeric","min":2,"max":1}`, "max", "min"},
			{criterion, `{"data_type":"numeric","step":0}`, "step"},
			{criterion, `{"data_type":"boolean","max":1}`, "max", "numeric"},
			{criterion, `{"data_type":"categorical"}`, "categories"},
			{criterion, `{"data_type":"categorical","categories":[{"value":"a"},{"value":"a"}]}`, "categories", "twice"},
			{queue, `{"criteria":["a"]}`, "name"},
			{queue, `{"name":"q"}`, "criteria"},
			{queue, `{"name":"q","criteria":["a"],"reviews_per_item":0}`, "reviews_per_item", "1 to 100"},
			{queue, `{"name":"q","criteria":["a"],"lease_seconds":1.5}`, "lease_seconds", "whole number"},
			{queue, `{"name":"q","criteria":["a"],"reviewers":["nobody"]}`, "reviewers", "nobody"},
			{queue, `{"name":"q","criteria":["a"],"rule":{"sample":2}}`, "sample", "0 to 1"},
			{queue, `{"name":"q","criteria":["a"],"rule":{"max_items":"x"}}`, "rule.max_items", "whole number"},
			{queue, `{"name":"q","criteria":["a"],"rule":{"filter":{"colour":"red"}}}`, "rule.filter.colour", "session"},
			{queue, `{"name":"q","criteria":["a"],"rule":{"filter":{"since":"x"}}}`, "since"},
			{items, `{}`, "traces", "filter"},
			{items, `{"traces":["abc"]}`, "traces", "32 hex"},
			{items, `{"filter":{},"sample":-0.1}`, "sample", "0 to 1"},
			{items, `{"filter":{"score":7}}`, "score"},
		} {
			t.Run(domain.Clip(bad[1], 70), func(t *testing.T) {
				Refused(t, w.Call(w.Lead, bad[0], bad[1]), 422, domain.InvalidRequest, bad[2:]...)
			})
		}
		Equal(t, "queues made", len(Must(w.Lead.Queues(ctx))(t).Queues), 1)

		const body = `{"name":"a","value":1}`
		oneMiB := body + strings.Repeat(" ", 1<<20-len(body))
		Equal(t, "a body of 1 MiB", w.Call(w.Lead, score, oneMiB).Status, 201)
		Refused(t, w.Call(w.Lead, score, oneMiB+" "), 413, domain.TooLarge, "1 MiB")
	})
}

func TestAFailingDatabaseIsWorthRetrying(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		Check(t, w.Store.Close())
		Refused(t, w.Call(w.Lead, "GET /api/traces", ""), 503, domain.Unavailable)
		reply := Must(w.Export(w.Lead.Secret, Request(Chat(1, "a", "b"))))(t)
		Equal(t, "an export", reply.Status, 503)
		Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "2")
		Equal(t, "health", w.Call(Actor{}, "GET /healthz", "").Status, 503)
	})
}
