package traces_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestTracesAreFoundByVersionTagAndAttribute(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Span{Trace: 1, ID: 2, Parent: 1, Attributes: Attributes{
			"metadata":            `{"tenant": "acme", "task": 7, "nested": {"a": 1}}`,
			"langsmith.span.tags": "beta, Red",
			"step":                "only on a step",
		}})
		w.SendSpans(
			Span{Trace: 1, ID: 1, Resource: Attributes{"service.version": "V2", "region": "eu"}},
			Span{Trace: 2, ID: 1, Start: time.Hour, End: time.Hour, Attributes: Attributes{
				"langfuse.trace.tags":            []any{"beta"},
				"langfuse.trace.metadata.tenant": "globex",
				"cached":                         true,
				"formula":                        "a=b",
				"input.value":                    "hello",
			}},
		)
		for query, want := range map[string][]uint64{
			"version=v2":                                 {1},
			"version=v":                                  nil,
			"tag=beta":                                   {2, 1},
			"tag=beta&tag=red":                           {1},
			"attr=region=eu&attr=task=7":                 {1},
			"attr=region=eu&attr=tenant=globex":          nil,
			"attr=tenant%20=%20globex":                   {2},
			"attr=langfuse.trace.metadata.tenant=globex": {2},
			"attr=cached=true&attr=formula=a=b":          {2},
			"attr=step=only%20on%20a%20step":             nil,
			"attr=input.value=hello":                     nil,
			"started_since=2027-01-02T13:00:00Z":         {2},
			"started_until=2027-01-02T13:00:00Z":         {1},
			"started_until=9999-01-01&tag=red":           {1},
		} {
			page := DataOf[domain.TracePage](t, w.Call(w.Lead, "GET /api/traces?"+query, ""))
			Equal(t, query, IDsOf(page), TraceIDs(want...))
		}
		Refused(t, w.Call(w.Lead, "GET /api/traces?attr=tenant", ""), 422, domain.InvalidRequest, "tenant=acme")
		Refused(t, w.Call(w.Lead, "GET /api/traces?started_since=soon", ""), 422, domain.InvalidRequest, "started_since")

		suggestions := Must(w.Lead.Suggestions(t.Context()))(t)
		Equal(t, "tags", suggestions["tag"], []string{"beta", "Red"})
		Contains(t, fmt.Sprint(suggestions["attr"], suggestions["version"]), "tenant=acme", "[V2]")
	})
}

func TestInputsAreTheSameIfAllThatTheUserSaidIs(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		long := strings.Repeat("word ", 5000)
		for i, messages := range [][]string{
			{"system", "Be brief", "user", "Refund?", "assistant", "Sure?", "user", long + "yes"},
			{"system", "Be kind", "user", "Refund? ", "assistant", "Really?", "user", long + "yes"},
			{"user", "Cancel?", "assistant", "Sure?", "user", long + "yes"},
			{"user", "Refund?", "assistant", "Sure?", "user", long + "no"},
		} {
			span := Chat(uint64(i+1), "", "Done")
			span.Attributes["gen_ai.input.messages"] = Messages(messages...)
			w.SendSpans(span)
		}
		w.SendSpans(Span{Trace: 1, ID: 2, Parent: 1}, Span{Trace: 5, ID: 1})
		w.InDatabase(func(tx *db.Tx) {
			hashes := db.Column[int64](tx, `SELECT input_hash FROM traces WHERE trace > 0 ORDER BY trace`)
			var same []bool
			for _, hash := range hashes {
				same = append(same, hash == hashes[0])
			}
			Equal(t, "the same as the first", same, []bool{true, true, false, false, false})
			Equal(t, "with no input", hashes[4], int64(0))
		})
	})
}
