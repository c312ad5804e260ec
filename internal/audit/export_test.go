package audit_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"divergent/internal/access"
	"divergent/internal/server"
	. "divergent/internal/testkit/apitest"

	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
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

func TestACutOffExportFailsForItsReader(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := range uint64(150) {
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
