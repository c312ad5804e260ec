package writer_test

import (
	"context"
	"testing"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/writer"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/testkit/captures"
)

// misread makes every stored trace look as if a worse reader had summarised it.
func misread(w *World) {
	Check(w.T, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
		for _, key := range db.Column[int64](tx, `SELECT trace FROM traces WHERE project = 1 AND trace > 0`) {
			const ofTrace = ` WHERE project = 1 AND trace = ?`
			tx.Exec(`UPDATE traces SET reader = 1, name = '', input_preview = '', input_tokens = 7`+ofTrace, key)
			tx.Exec(`UPDATE spans SET class = 0, model = '', input_tokens = 7, usage_below = NULL`+ofTrace, key)
			tx.Exec(`DELETE FROM awaited_spans`+ofTrace, key)
			tx.DeleteTerms(1, []int64{key})
		}
		tx.Exec(`DELETE FROM word_debts WHERE project = 1`)
		return nil
	}))
}

func everyTrace(w *World) (all []domain.TraceDetail) {
	for _, id := range w.List(w.Lead, domain.Filter{}) {
		all = append(all, Must(w.Lead.WholeTrace(ctx, id))(w.T))
	}
	return all
}

func TestReadingAgainGivesWhatIngestWould(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, capture := range captures.All(t) {
			w.SendCapture(t, w.Lead.Secret, capture)
		}
		w.Chats(1, 150) // more than one step's worth
		usage := Attributes{"gen_ai.usage.input_tokens": 5}
		w.SendSpans(Span{Trace: 900, ID: 2, Parent: 1, Attributes: usage}, Span{Trace: 901, ID: 1})
		w.SendLogs(LogRecord{Trace: 901, Span: 1, Event: "gen_ai.user.message", Content: "a logged question"})
		search := domain.Filter{Q: "question"}
		want := everyTrace(w)
		wantFound := w.List(w.Lead, search)

		misread(w)
		Equal(t, "found before", w.List(w.Lead, search), nil)
		rereader := &writer.Service{Store: w.Store}
		stopped, stop := context.WithCancel(ctx)
		stop()
		if rereader.Reread(stopped) == nil {
			t.Error("a pass that was stopped says that it finished")
		}
		Check(t, rereader.Reread(ctx))
		Equal(t, "traces", everyTrace(w), want)
		Equal(t, "found", w.List(w.Lead, search), wantFound)

		w.SendSpans(Span{Trace: 900, ID: 1, Attributes: usage})
		Equal(t, "tokens, once a parent repeats its child's", w.Trace(900).Trace.InputTokens, 5)
	})
}
