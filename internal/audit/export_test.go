package audit_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/access"
	"divergent/internal/server"
	. "divergent/internal/testkit/apitest"

	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func exported(w *World, query string) (rows []domain.ExportRow) {
	w.T.Helper()
	for line := range bytes.Lines(w.Call(w.Lead, "GET /api/export?"+query, "").Body) {
		rows = append(rows, domain.ExportRow{})
		Check(w.T, json.Unmarshal(line, &rows[len(rows)-1]))
	}
	return rows
}

func TestExport(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		w.SendSpans(Chat(1, "=1+1", "Two, \"I think\""))
		ids := w.Chats(2, 250)
		Must(
			a.SetScore(ctx, TraceID(1),
				domain.Judgement{Name: "stars", Value: domain.Number(-1), Comment: "@one\ntwo\rthree"}),
		)(t)
		w.Score(b, 1, "stars", -2)
		Must(a.SetCorrection(ctx, TraceID(1), domain.NewCorrection{Text: "-2"}))(t)
		Must(a.SetScore(ctx, ids[0], domain.Judgement{Name: "tone", Value: domain.Category("warm"), SpanID: SpanID(1)}))(t)
		Must(
			w.Lead.SetRuling(ctx, ids[0], domain.Judgement{Name: "tone", Value: domain.Category("cold"), SpanID: SpanID(1)}),
		)(t)

		rows := exported(w, "")
		Equal(t, "a row for each trace, and the scored span", len(rows), 251)
		Equal(t, "the median", rows[0].FinalLabels, map[string]domain.Value{"stars": domain.Number(-1.5)})
		CheckContent(t, rows[0].Input, []string{"user"}, []string{"=1+1"})
		Equal(t, "by name", exported(w, "name=tone"), rows[2:3])
		Equal(t, "the ruling", rows[2].FinalLabels["tone"], domain.Category("cold"))
		for i, id := range ids[1:] {
			if i%2 == 0 {
				Must(a.SetScore(ctx, id, domain.Judgement{Name: "tone", Value: domain.Category("warm")}))(t)
			} else {
				Must(w.Lead.SetRuling(ctx, id, domain.Judgement{Name: "tone", Value: domain.Category("cold")}))(t)
			}
		}
		Equal(t, "by name, where a ruling with no score is a label too", len(exported(w, "name=tone")), len(ids))
		Equal(t, "by filter", exported(w, "q=think"), rows[:1])
		Equal(t, "by queue", exported(w, "queue="+w.Queue(domain.QueueChange{}, ids[0])), rows[1:2])

		reply := w.Call(w.Lead, "GET /api/export?format=csv&name=stars", "")
		Equal(t, "type", reply.Header.Get("Content-Type"), "text/csv; charset=utf-8")
		records := Must(csv.NewReader(bytes.NewReader(reply.Body)).ReadAll())(t)
		Equal(t, "lines", len(records), 3)
		Equal(t, "the first score", records[1][8:20], []string{
			"'=1+1",
			`Two, "I think"`,
			"stars",
			a.Name,
			a.ID,
			"person",
			"numeric",
			"-1",
			"'@one\ntwo\rthree",
			"'-2",
			"",
			"-1.5",
		})
		Equal(t, "no rows", bytes.Count(w.Call(w.Lead, "GET /api/export?format=csv&q=absent", "").Body, []byte("\r\n")), 1)
	})
}

func TestAnExportSaysWhatHappenedInEachTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendCapture(t, w.Lead.Secret, captures.Named(t, "langfuse-agent-rag-split"))
		row := exported(w, "")[0]
		trace := Must(w.Lead.WholeTrace(ctx, row.TraceID))(t).Trace
		Equal(t, "times", []any{row.StartedAt, row.DurationUS}, []any{trace.StartedAt, trace.DurationUS})
		Equal(t, "tokens", []int64{row.InputTokens, row.OutputTokens}, []int64{trace.InputTokens, trace.OutputTokens})
		Equal(t, "models", row.Models, []string{"gpt-4o-mini-2024-07-18"})
		Equal(t, "tools and retrievals", []int{len(row.ToolCalls), len(row.Retrieved)}, []int{1, 1})
		Contains(t, AsJSON(row.ToolCalls), `"name":"get_weather"`, "Lisbon", "light breeze")
		Contains(t, AsJSON(row.Retrieved), "When does the Quillmoor ferry leave?", "beside the blue lighthouse")
		Lacks(t, string(w.Call(w.Lead, "GET /api/export?no_spans=true", "").Body), `"otlp"`)
	})
}

func TestAnExportHoldsEverySpanAsTheCollectorReadsIt(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, capture := range captures.All(t) {
			w.SendCapture(t, w.Lead.Secret, capture)
		}
		for line := range bytes.Lines(w.Call(w.Lead, "GET /api/export", "").Body) {
			var row struct {
				TraceID string            `json:"trace_id"`
				OTLP    []json.RawMessage `json:"otlp"`
			}
			Check(t, json.Unmarshal(line, &row))
			spans := 0
			for _, request := range row.OTLP {
				spans += Must((&ptrace.JSONUnmarshaler{}).UnmarshalTraces(request))(t).SpanCount()
			}
			Equal(t, "spans", spans, Must(w.Lead.WholeTrace(ctx, row.TraceID))(t).Trace.SpanCount)
		}
	})
}

func TestACutOffExportFailsForItsReader(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := range uint64(250) {
			w.SendSpans(Chat(trace+1, strings.Repeat("question ", 200), "answer"))
		}
		database := Must(db.Open(ctx, w.Location))(t)
		defer database.Close()
		Check(t, database.Write(ctx, db.Interactive, func(tx *db.Tx) error {
			// A summary that ends after its first number can't be read, and no row can be made without it.
			tx.Exec(`UPDATE traces SET rollup = ? WHERE trace = (SELECT max(trace) FROM traces)`, []byte{2})
			return nil
		}))
		inProcess := client.InProcess(server.API(w.Store, access.NewGuard(access.Service{Store: w.Store}))).WithKey(
			w.Lead.Secret,
		)
		for _, reader := range []*client.Client{w.Lead.Client, inProcess} {
			response, err := reader.Export(ctx, domain.ExportQuery{})
			Check(t, err)
			if body, err := io.ReadAll(response.Body); err == nil || len(body) == 0 {
				t.Errorf("read %d bytes, with the error %v", len(body), err)
			}
			Check(t, response.Body.Close())
		}
	})
}
