package writer_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/writer"
	"divergent/internal/store"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// noise is text that compresses to no less than half.
func noise(seed uint64, size int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text []byte
	for len(text) < size {
		text = fmt.Appendf(text, "%x ", random.Uint64())
	}
	return string(text)
}

func step(trace, id uint64, input string) Span {
	return Span{Trace: trace, ID: id, Parent: 1, Attributes: Attributes{"input.value": input}}
}

func storedBytes(w *World) (size int) {
	w.InDatabase(func(tx *db.Tx) {
		for _, table := range []string{"span_blocks", "pieces"} {
			for _, length := range db.Column[int](tx, `SELECT length(data) FROM `+table) {
				size += length
			}
		}
	})
	return size
}

func checkInput(w *World, trace, span uint64, want string) {
	w.T.Helper()
	var got string
	Check(w.T, json.Unmarshal(w.Span(trace, span).Input.Value, &got))
	if got != want {
		w.T.Fatalf("the input of span %d of trace %d changed", span, trace)
	}
}

func TestATraceCostsLittleMoreForComingInParts(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		history := noise(1, 8000)
		for id := range uint64(6) {
			w.SendSpans(step(1, id+2, history[:3000+1000*id]))
		}
		Equal(t, "stored about once", storedBytes(w) < len(history)*3/4, true)
		for _, id := range []uint64{5, 0, 3} {
			checkInput(w, 1, id+2, history[:3000+1000*id])
		}
	})
}

func TestPartsThatWerePreparedSideBySideStillBuildOnEachOther(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		history := noise(1, 8000)
		endings := []string{"parcel", "refund", "voucher"}
		var memory ingest.Memory
		var batches []writer.Batch
		for i, ending := range endings {
			sent := Must(ingest.ReadTraces(Request(step(1, uint64(i+2), history+ending)), ingest.Refusals{}))(t)
			batches = append(batches, writer.Batch{Traces: memory.PrepareAll(1, sent), Refused: ingest.Refusals{}})
		}
		Must(store.Write(ctx, w.Store, store.Server(1), store.NoLocksInBulk, func(tx *store.Tx) (struct{}, error) {
			writer.AddSpans(tx, &memory, batches...)
			return struct{}{}, nil
		}))(t)
		Equal(t, "stored about once", storedBytes(w) < len(history)*3/4, true)
		for i, ending := range endings {
			checkInput(w, 1, uint64(i+2), history+ending)
			Equal(t, ending, w.List(w.Lead, domain.Filter{Q: ending}), TraceIDs(1))
		}
	})
}

// A server that remembers how a trace began must not build on that once the stored trace begins otherwise.
func TestServersCanTakeTurnsAtATraceThatExpires(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		other := &writer.Service{Store: w.Store}
		sendToOther := func(span Span) {
			sent := Must(ingest.ReadTraces(Request(span), ingest.Refusals{}))(t)
			Must(other.AddSpans(ctx, 1, sent, ingest.Refusals{}))(t)
		}
		first, second := noise(1, 3000), noise(2, 3000)
		w.SendSpans(step(1, 2, first))
		w.Pass(Retention + time.Second)
		sendToOther(step(1, 2, second))
		w.SendSpans(step(1, 3, first))
		sendToOther(step(1, 4, second+first))
		checkInput(w, 1, 2, second)
		checkInput(w, 1, 3, first)
		checkInput(w, 1, 4, second+first)
	})
}

func TestATextThatEarlierPartsHadIsFoundWhateverBecameOfThem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		find := func(q, in string) []string { return w.List(w.Lead, domain.Filter{Q: q, QIn: in}) }
		w.SendSpans(step(1, 2, "a lost parcel"))
		w.Pass(Retention + time.Second)
		w.SendSpans(step(1, 3, "a lost parcel"))
		Equal(t, "once the first part has expired", find(`"lost parcel"`, ""), TraceIDs(1))

		w.SendSpans(step(2, 2, "first words"), step(2, 3, "a late refund"))
		Equal(t, "while it is only a step's", find("refund", domain.OwnText), nil)
		w.SendSpans(Span{Trace: 2, ID: 1, Attributes: Attributes{"input.value": "a late refund"}})
		Equal(t, "once it is the trace's own", find("refund", domain.OwnText), TraceIDs(2))
	})
}

func TestResentContentIsSharedAndGoesWithItsLastTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const turns = 30
		image := noise(1, 300_000)
		inputOf := func(turn uint64) string { return noise(turn+10, 100*int(turn)) + image }
		for turn := range uint64(turns) {
			w.SendSpans(step(turn+1, 2, inputOf(turn)))
		}
		Equal(t, "stored about twice", storedBytes(w) < 2*len(image), true)

		other := w.NewProject("other")
		for turn := range uint64(3) {
			other.SendSpans(step(turn+1, 2, inputOf(turn)))
		}
		for turn := range uint64(turns - 1) {
			checkInput(w, turn+1, 2, inputOf(turn))
			Must(w.Lead.DeleteTrace(ctx, TraceID(turn+1)))(t)
		}
		checkInput(w, turns, 2, inputOf(turns-1))
		Equal(t, "found", w.List(w.Lead, domain.Filter{Q: `"` + image[17:50] + `*"`}), TraceIDs(turns))
		Must(w.Lead.DeleteTrace(ctx, TraceID(turns)))(t)
		checkInput(other, 3, 2, inputOf(2))
		w.Pass(Retention + time.Second)
		Equal(t, "bytes left", storedBytes(w), 0)

		w.SendSpans(step(99, 2, image)) // which the server has seen, and no longer has
		checkInput(w, 99, 2, image)
	})
}

func TestATraceIsTheSameWhenItOutgrowsItsOutlines(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const spans = 100
		chain := func(trace uint64) (all []Span) {
			for id := uint64(spans); id > 0; id-- { // so that each awaits its parent
				usage := Attributes{"gen_ai.usage.input_tokens": id % 3 * id, "input.value": fmt.Sprint("step ", id)}
				all = append(all, Span{Trace: trace, ID: id, Parent: id / 2, Attributes: usage})
			}
			return all
		}
		w.SendSpans(chain(1)...)
		for start, parts := 0, chain(2); start < spans; start += 9 {
			w.SendSpans(parts[max(start-2, 0):min(start+9, spans)]...)
		}
		whole, inParts := w.Trace(1), w.Trace(2)
		Equal(t, "spans", inParts.Spans, whole.Spans)
		Equal(t, "tokens", inParts.Trace.InputTokens, whole.Trace.InputTokens)
		for _, id := range []uint64{100, 85, 40, 1} {
			checkInput(w, 2, id, fmt.Sprint("step ", id))
		}
	})
}
