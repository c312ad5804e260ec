package expiry_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

const word = "zebrafish"

// spreadWord makes a trace with the word in everything that a trace, or what is said of it, can hold.
func spreadWord(w *World, trace uint64, children int) (queue string) {
	root := Chat(trace, word, word)
	root.Name = word
	root.Error = word
	root.Resource = Attributes{"service.name": word, "deployment.environment": word}
	maps.Copy(root.Attributes, Attributes{"session.id": word, "user.id": word, "gen_ai.request.model": word})
	spans := []Span{root}
	for id := range uint64(children) {
		spans = append(
			spans,
			Span{
				Trace:      trace,
				ID:         id + 2,
				Parent:     1 << 40,
				Name:       word,
				Attributes: Attributes{"gen_ai.usage.input_tokens": 1},
			},
		)
	}
	resent := Attributes{"input.value": strings.Repeat(word+" ", 3000)}
	w.SendSpans(append(spans, Span{Trace: trace, ID: 1 << 30, Parent: 1, Attributes: resent},
		Span{Trace: trace, ID: 1 << 31, Parent: 1, Attributes: resent})...)
	w.Pass(0) // which puts its words in the index
	w.SendLogs(LogRecord{Trace: trace, Span: 1, Event: "gen_ai.user.message", Content: word},
		LogRecord{Trace: trace, Span: 1 << 41, Event: "gen_ai.user.message", Content: word})
	id := TraceID(trace)
	ofAbsentSpan := Attributes{
		"traceId":       id,
		"observationId": SpanID(1 << 41),
		"name":          "good",
		"value":         1,
		"comment":       word,
	}
	Equal(w.T, "a score that waits", w.Call(w.Lead, "POST /api/public/scores", AsJSON(ofAbsentSpan)).Status, 200)
	judgement := domain.Judgement{Name: "correct", Value: domain.Bool(false), Comment: word}
	Must(w.Lead.DeleteScore(ctx, id, Must(w.Lead.SetScore(ctx, id, judgement))(w.T).ID))(w.T)
	Must(w.Lead.SetRuling(ctx, id, judgement))(w.T)
	Must(w.Lead.SetCorrection(ctx, id, domain.NewCorrection{Text: word}))(w.T)
	quote := &domain.Quote{Side: domain.SideOutput, Exact: word}
	Must(w.Lead.AddNote(ctx, id, domain.NewNote{Text: word, Quote: quote, Modes: []string{word}}))(w.T)
	queue = w.Queue(domain.QueueChange{}, id)
	item := w.Claim(w.Lead, queue)
	Must(w.Lead.RemoveItem(ctx, queue, item.ID))(w.T)
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Traces: []string{id}}))(w.T)
	item = w.Claim(w.Lead, queue)
	Must(w.Lead.Flag(ctx, queue, item.ID, word))(w.T)
	Must(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{Reason: word}))(w.T)
	Must(
		w.Lead.Submit(ctx, queue, item.ID,
			domain.Review{Scores: []domain.Answer{{Name: "correct", Value: judgement.Value, Comment: word}}}),
	)(w.T)
	Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Criteria: &[]string{"kind"}}))(w.T)
	Must(w.Lead.Submit(ctx, queue, item.ID, domain.Review{Scores: []domain.Answer{{Name: "kind", Comment: word}}}))(w.T)
	return queue
}

func TestDeletionAndExpiryLeaveNothingBehind(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace, children := range []int{3, 2500, 3, 2500} { // a large trace goes in batches
			queue := spreadWord(w, uint64(trace+1), children)
			Contains(t, strings.Join(w.PlacesHolding(word), " "), "corrections", "history", "queue_work", "score_changes",
				"span_blocks", "span_logs", "spans", "traces")
			var blocks [][]byte
			w.InDatabase(func(tx *db.Tx) { blocks = db.Column[[]byte](tx, `SELECT data FROM span_blocks`) })
			if trace < 2 {
				Must(w.Lead.DeleteTrace(ctx, TraceID(uint64(trace+1))))(t)
			} else {
				Must(w.Lead.DeleteQueue(ctx, queue))(t)
				w.Pass(Retention)
			}
			w.Pass(0)
			Equal(t, "places with its text", w.PlacesHolding(word), nil)
			Equal(t, "its block in the files", bytes.Contains(w.Files(), blocks[0][:100]), false)
			Equal(t, "search", w.List(w.Lead, domain.Filter{Q: word}), nil)
			Equal(t, "what traces share", tablesWithRows(w, []string{"pieces", "word_pages"}), nil)
		}
		w.SendLogs(LogRecord{Trace: 9, Span: 1, Event: "gen_ai.user.message", Content: word}) // of a trace that never comes
		w.Pass(FeedRetention)
		Equal(t, "tables with a trace's rows", tablesWithRows(w, tablesOfTraces(w)), []string{"history"})
	})
}

// tablesOfTraces finds every table that points at a trace, from the schema itself.
func tablesOfTraces(w *World) (tables []string) {
	w.InDatabase(func(tx *db.Tx) {
		tables = slices.Concat(tx.TablesWith("trace"), tx.TablesWith("other_trace"), tx.TablesWith("trace_id"))
		// These go by a rowid, by an item, by content and by terms.
		tables = append(tables, "trace_terms", "queue_work", "pieces", "word_segments", "word_pages")
	})
	slices.Sort(tables)
	return slices.Compact(tables)
}

func tablesWithRows(w *World, tables []string) (filled []string) {
	w.InDatabase(func(tx *db.Tx) {
		for _, table := range tables {
			if tx.Exists(`SELECT 1 FROM ` + table) {
				filled = append(filled, table)
			}
		}
	})
	return filled
}

func TestDeletionEmptiesEveryTableThatTheSchemaTiesToATrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		spreadWord(w, 1, 3)
		w.Chats(2, 2)
		spreadWordOnPair(w, PairOf(2, 1))
		w.Score(w.Reviewer("Reviewer A"), 1, "tone", "warm")
		w.Score(w.Reviewer("Reviewer B"), 1, "tone", "cold")
		Must(w.Lead.CreateSnapshot(ctx, domain.NewSnapshot{Name: "Frozen"}))(t)
		tables := tablesOfTraces(w)
		filled := tablesWithRows(w, tables)
		for _, table := range tables {
			if !slices.Contains(filled, table) && table != "deleted_traces" && table != "purges" {
				t.Errorf("have spreadWord put a row in %s, so that its deletion is tested", table)
			}
		}

		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		Must(w.Lead.DeleteTrace(ctx, TraceID(2)))(t)
		Equal(t, "tables with rows: those that say it was deleted", tablesWithRows(w, tables),
			[]string{"deleted_traces", "history", "score_changes"})
		events := Must(w.Lead.History(ctx, domain.HistoryQuery{Trace: TraceID(1)}))(t).Events
		Equal(t, "events", len(events), 1)
		Equal(t, "the event", events[0].Op, domain.OpTraceDeleted)
	})
}

func TestExpiryGoesByWhenATraceWasReceived(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		Equal(t, "expires_at", w.Trace(1).Trace.ExpiresAt, new(Epoch.Add(Retention)))
		w.Pass(Retention - time.Second)
		w.SendSpans(Span{Trace: 1, ID: 2, Parent: 1}, Chat(2, "a", "b"))
		Equal(t, "just before", w.List(w.Lead, domain.Filter{}), TraceIDs(2, 1))
		w.Pass(time.Second)
		Equal(t, "on time", w.List(w.Lead, domain.Filter{}), TraceIDs(2))
		w.Chats(1, 1)
		Equal(t, "sent again", w.Trace(1).Trace.SpanCount, 1)
	})
}

func TestExpiryLetsTheFileStopGrowing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	random := rand.New(rand.NewPCG(3, 4))
	var sizes []int
	for round := range uint64(8) {
		var spans []Span
		for trace := range uint64(300) {
			var prose []byte
			for range 200 {
				prose = fmt.Appendf(prose, "%x ", random.Uint32())
			}
			spans = append(spans, Chat(round*300+trace+1, string(prose), "b"))
		}
		w.SendSpans(spans...)
		w.Pass(Retention/2 + time.Second)
		sizes = append(sizes, len(w.Files()))
	}
	if sizes[7] > sizes[3]*5/4 {
		t.Fatalf("the files keep growing: %v", sizes)
	}
}
