package apitest_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"divergent/internal/api"
	"divergent/internal/auth"
	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func (w *world) export(query string) (rows []domain.ExportRow) {
	w.t.Helper()
	for line := range bytes.Lines(w.call(w.lead, "GET /api/export?"+query, "").Body) {
		rows = append(rows, domain.ExportRow{})
		Check(w.t, json.Unmarshal(line, &rows[len(rows)-1]))
	}
	return rows
}

func TestExport(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		w.send(Chat(1, "=1+1", "Two, \"I think\""))
		ids := w.chats(2, 250)
		Must(
			a.SetScore(
				ctx,
				TraceID(1),
				domain.Judgement{Name: "stars", Value: domain.Number(-1), Comment: "@one\ntwo\rthree"},
			),
		)(
			t,
		)
		w.score(b, 1, "stars", -2)
		Must(a.SetCorrection(ctx, TraceID(1), domain.NewCorrection{Text: "-2"}))(t)
		Must(a.SetScore(ctx, ids[0], domain.Judgement{Name: "tone", Value: domain.Category("warm"), SpanID: SpanID(1)}))(t)
		Must(
			w.lead.SetRuling(ctx, ids[0], domain.Judgement{Name: "tone", Value: domain.Category("cold"), SpanID: SpanID(1)}),
		)(
			t,
		)

		rows := w.export("")
		equal(t, "a row for each trace, and the scored span", len(rows), 251)
		equal(t, "the median", rows[0].FinalLabels, map[string]domain.Value{"stars": domain.Number(-1.5)})
		checkContent(t, rows[0].Input, []string{"user"}, []string{"=1+1"})
		equal(t, "by name", w.export("name=tone"), rows[2:3])
		equal(t, "the ruling", rows[2].FinalLabels["tone"], domain.Category("cold"))
		for i, id := range ids[1:] {
			if i%2 == 0 {
				Must(a.SetScore(ctx, id, domain.Judgement{Name: "tone", Value: domain.Category("warm")}))(t)
			} else {
				Must(w.lead.SetRuling(ctx, id, domain.Judgement{Name: "tone", Value: domain.Category("cold")}))(t)
			}
		}
		equal(t, "by name, where a ruling with no score is a label too", len(w.export("name=tone")), len(ids))
		equal(t, "by filter", w.export("q=think"), rows[:1])
		equal(t, "by queue", w.export("queue="+w.queue(domain.QueueChange{}, ids[0])), rows[1:2])

		reply := w.call(w.lead, "GET /api/export?format=csv&name=stars", "")
		equal(t, "type", reply.Header.Get("Content-Type"), "text/csv; charset=utf-8")
		records := Must(csv.NewReader(bytes.NewReader(reply.Body)).ReadAll())(t)
		equal(t, "lines", len(records), 3)
		equal(t, "the first score", records[1][8:], []string{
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
		equal(t, "no rows", bytes.Count(w.call(w.lead, "GET /api/export?format=csv&q=absent", "").Body, []byte("\r\n")), 1)
	})
}

func TestACutOffExportFailsForItsReader(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		for trace := range uint64(150) {
			w.send(Chat(trace+1, strings.Repeat("question ", 200), "answer"))
		}
		database := Must(db.Open(ctx, w.location))(t)
		defer database.Close()
		Check(t, database.Write(ctx, db.Interactive, func(tx *db.Tx) error {
			tx.Exec(`UPDATE span_blocks SET data = ? WHERE trace = (SELECT max(trace) FROM traces)`, []byte("damaged"))
			return nil
		}))
		inProcess := client.InProcess(api.New(w.store, auth.NewGuard(w.store), "")).WithKey(w.lead.Secret)
		for _, reader := range []*client.Client{w.lead.Client, inProcess} {
			response, err := reader.Export(ctx, domain.ExportQuery{})
			Check(t, err)
			if body, err := io.ReadAll(response.Body); err == nil || len(body) == 0 {
				t.Errorf("read %d bytes, with the error %v", len(body), err)
			}
			Check(t, response.Body.Close())
		}
	})
}
