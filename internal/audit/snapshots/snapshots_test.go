package snapshots_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestMain(m *testing.M) { Run(m) }

var ctx = context.Background()

// linesOf also checks the export against the snapshot's hash and count.
func linesOf(w *World, id string) []byte {
	w.T.Helper()
	snapshot := Must(w.Lead.Snapshot(ctx, id))(w.T)
	lines := w.Call(w.Lead, "GET /api/snapshots/"+id+"/export", "").Body
	Equal(w.T, "the hash", fmt.Sprintf("%x", sha256.Sum256(lines)), snapshot.SHA256)
	Equal(w.T, "the lines", bytes.Count(lines, []byte("\n")), snapshot.Items)
	return lines
}

func TestASnapshotHoldsContentDocumentsModelAndLabels(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		chat := Chat(1, "Can I return it?", "Within 30 days.")
		chat.Attributes["gen_ai.request.model"] = "frozen-model"
		w.SendSpans(chat, Span{Trace: 1, ID: 2, Parent: 1, Name: "search", Attributes: Attributes{
			"gen_ai.operation.name":      "retrieval",
			"gen_ai.retrieval.documents": `[{"id":"policy","content":"Returns are free."}]`,
		}})
		w.Chats(2, 2)
		w.Score(w.Reviewer("A"), 1, "correct", true)
		w.Score(w.Judge("Judge"), 1, "correct", false)
		reply := w.Call(w.Lead, "POST /api/snapshots", `{"name":"Golden","filter":{"score":"correct==true"}}`)
		Equal(t, "the status", reply.Status, 201)

		exported := linesOf(w, DataOf[domain.Snapshot](t, reply).ID)
		var line domain.ExportRow
		Check(t, json.Unmarshal(exported, &line))
		Equal(t, "labels", []any{len(line.Scores), line.FinalLabels["correct"]}, []any{2, domain.Bool(true)})
		for _, text := range []string{"Can I return it?", "Within 30 days.", "Returns are free.", `"models":["frozen-model"]`} {
			Equal(t, text, bytes.Contains(exported, []byte(text)), true)
		}
		Refused(t, w.Call(w.Lead, "POST /api/snapshots", `{"name":" "}`), 422, domain.InvalidRequest, "name")
		Refused(t, w.Call(w.Lead, "POST /api/snapshots", `{"name":"x","filter":{"since":"soon"}}`), 422,
			domain.InvalidRequest)
		Equal(t, "snapshots", len(Must(w.Lead.Snapshots(ctx))(t).Snapshots), 1)
	})
}

func TestOnlyDeletingATraceChangesASnapshot(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "zebrafish", "a"), Chat(2, "axolotl", "b"))
		w.Chats(3, 130)
		made := Must(w.Lead.CreateSnapshot(ctx, domain.NewSnapshot{Name: "All"}))(t)
		frozen := linesOf(w, made.ID)

		w.Score(w.Lead, 1, "correct", false)
		w.Pass(40 * 24 * time.Hour)
		Equal(t, "the second has expired", CodeOf(w.Lead.Trace(ctx, TraceID(2), domain.SpanQuery{})), domain.NotFound)
		Equal(t, "after a score and expiry", bytes.Equal(linesOf(w, made.ID), frozen), true)

		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		Must(w.Lead.DeleteTrace(ctx, TraceID(2)))(t)
		Equal(t, "deleting it again", CodeOf(w.Lead.DeleteTrace(ctx, TraceID(2))), domain.NotFound)
		Equal(t, "the other lines", bytes.Equal(linesOf(w, made.ID), bytes.SplitAfterN(frozen, []byte("\n"), 3)[2]), true)
		after := Must(w.Lead.Snapshots(ctx))(t).Snapshots[0]
		Equal(t, "what it says", []any{after.Items, after.Removed, after.OriginalSHA256}, []any{128, 2, made.SHA256})
		Equal(t, "places that hold their words", len(w.PlacesHolding("zebrafish", "axolotl")), 0)

		Must(w.Lead.DeleteSnapshot(ctx, made.ID))(t)
		Equal(t, "once deleted", CodeOf(w.Lead.Snapshot(ctx, made.ID)), domain.NotFound)
	})
}

func TestDeletingATraceTakesItsAnswerOutOfOtherLines(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "Which?", "kept"), Chat(2, "Which?", "axolotl"), Chat(3, "Other", "kept"))
		w.Prefer(w.Lead, 1, 2, "a")
		made := Must(w.Lead.CreateSnapshot(ctx, domain.NewSnapshot{Name: "All"}))(t)
		Equal(t, "its own line, and the pair's", bytes.Count(linesOf(w, made.ID), []byte("axolotl")), 2)
		Must(w.Lead.DeleteTrace(ctx, TraceID(2)))(t)
		Equal(t, "once deleted", bytes.Count(linesOf(w, made.ID), []byte("axolotl")), 0)
		after := Must(w.Lead.Snapshot(ctx, made.ID))(t)
		Equal(t, "lines left and removed", []int{after.Items, after.Removed}, []int{2, 1})
		var first domain.ExportRow
		Check(t, json.Unmarshal(bytes.Split(linesOf(w, made.ID), []byte("\n"))[0], &first))
		Equal(t, "the line that had the pair", []any{first.TraceID, len(first.Pairs)}, []any{TraceID(1), 0})

		Refused(t, w.Call(w.Lead, "POST /api/snapshots", `{"name":" all "}`), 409, domain.Conflict, "name")
		reply := w.Call(w.Lead, "POST /api/snapshots", `{"name":"None","filter":{"errors":true}}`)
		Refused(t, reply, 422, domain.InvalidRequest, "no traces")
	})
}
