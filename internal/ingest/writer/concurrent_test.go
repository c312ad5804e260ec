package writer_test

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/writer"
	"divergent/internal/server"
	"divergent/internal/store"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// onPostgres runs a test of what only PostgreSQL does, which -short leaves out.
func onPostgres(t *testing.T, test func(t *testing.T, w *World)) {
	t.Parallel()
	if !testing.Short() {
		test(t, NewWorld(t, PostgreSQL))
	}
}

// distantServer starts another server on a world's database, 2 ms away from it.
func distantServer(w *World) (Site, *DistantDatabase) {
	database := Must(AtDistance(w.Location, 2*time.Millisecond))(w.T)
	data := Must(store.Open(ctx, database.URL, w.Store.Options))(w.T)
	site := httptest.NewServer(server.Handler(data, server.Options{SessionSecret: SessionSecret}))
	w.T.Cleanup(func() {
		site.Close()
		Check(w.T, data.Close())
		database.Close()
	})
	return NewSite(site.URL), database
}

func export(to Site, key string, spans ...Span) error {
	reply, err := to.Export(key, Request(spans...))
	if err == nil && reply.Status != 200 {
		return fmt.Errorf("an export was answered %d %q", reply.Status, reply.Body)
	}
	return err
}

// sendFromAll has eight senders, half on each of two more servers, make some requests each.
func sendFromAll(w *World, requests uint64, send func(to Site, sender, request uint64) error) (wait func() error) {
	first, _ := distantServer(w)
	second, _ := distantServer(w)
	var senders errgroup.Group
	for sender := range uint64(8) {
		senders.Go(func() error {
			for request := range requests {
				if err := send([]Site{first, second}[sender%2], sender, request); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return senders.Wait
}

func TestACursorSkipsNoTraceThatCommitsLate(t *testing.T) {
	onPostgres(t, func(t *testing.T, w *World) {
		const requests = 12
		seen := w.Chats(1, 1)
		wait := sendFromAll(w, requests, func(to Site, sender, request uint64) error {
			number := 100 + sender*requests + request
			word := fmt.Sprintf("word%dx", number)
			// Some take far longer to write than others.
			spans := []Span{Chat(number, word, "answer")}
			for id := range sender % 3 * 100 {
				spans = append(spans, step(number, id+2, "more"))
			}
			if err := export(to, w.Lead.Secret, spans...); err != nil {
				return err
			}
			found, err := w.Lead.Traces(ctx, domain.TraceQuery{Filter: domain.Filter{Q: word}})
			if err == nil && len(found.Traces) != 1 {
				return errors.New("another server can't find an acknowledged trace")
			}
			return err
		})
		ended := make(chan error, 1)
		go func() { ended <- wait() }()
		for hasEnded := false; !hasEnded; {
			hasEnded = len(ended) > 0
			newer := Must(w.Lead.Traces(ctx, domain.TraceQuery{After: seen[0], Limit: 200}))(t)
			seen = append(IDsOf(newer), seen...)
		}
		Check(t, <-ended)
		Equal(t, "traces", len(seen), 1+8*requests)
		Equal(t, "what following the list gave", seen, w.List(w.Lead, domain.Filter{}))
	})
}

func TestServersCanAddToTheSameTracesAtOnce(t *testing.T) {
	onPostgres(t, func(t *testing.T, w *World) {
		const traces = 6
		// The even traces stay packed. Each span is sent to both servers, and the root by every sender.
		spansPerPair := func(trace uint64) uint64 { return 2 + trace%2*20 }
		wait := sendFromAll(w, traces, func(to Site, sender, request uint64) error {
			trace := request + 1
			spans := []Span{{Trace: trace, ID: 1}}
			for i := range spansPerPair(trace) {
				span := step(trace, 2+sender/2*100+i, noise(trace, 2000))
				span.Attributes["gen_ai.usage.input_tokens"] = 3
				spans = append(spans, span)
			}
			return export(to, w.Lead.Secret, spans...)
		})
		Check(t, wait())
		Equal(t, "traces", len(w.List(w.Lead, domain.Filter{})), traces)
		for trace := uint64(1); trace <= traces; trace++ {
			stored, children := w.Trace(trace), 4*int(spansPerPair(trace))
			Equal(t, "spans listed, spans counted and tokens",
				[]int{len(stored.Spans), stored.Trace.SpanCount, int(stored.Trace.InputTokens)},
				[]int{children + 1, children + 1, 3 * children})
			for pair := range uint64(4) {
				checkInput(w, trace, 2+pair*100, noise(trace, 2000))
			}
		}
	})
}

func TestDeletingATraceTakesNoPieceThatAnotherIsGaining(t *testing.T) {
	onPostgres(t, func(t *testing.T, w *World) {
		const rounds = 4
		var kept sync.Map
		wait := sendFromAll(w, rounds, func(to Site, sender, round uint64) error {
			trace := 1 + round*8 + sender
			shared := noise(round, 200_000)
			if err := export(to, w.Lead.Secret, step(trace, 2, shared), step(trace, 3, shared)); err != nil {
				return err
			}
			if sender == round {
				kept.Store(trace, shared)
				return nil
			}
			// A span that races with the deletion is either deleted or refused.
			var late errgroup.Group
			late.Go(func() error { return export(to, w.Lead.Secret, step(trace, 4, shared)) })
			_, err := w.Lead.DeleteTrace(ctx, TraceID(trace))
			return errors.Join(err, late.Wait())
		})
		Check(t, wait())
		Equal(t, "traces left", len(w.List(w.Lead, domain.Filter{})), rounds)
		for trace, shared := range kept.Range {
			checkInput(w, trace.(uint64), 3, shared.(string))
		}
		w.Pass(Retention + time.Second)
		Equal(t, "bytes left once all have gone", storedBytes(w), 0)
	})
}

func TestAWriterOfOneTraceHoldsUpNoOther(t *testing.T) {
	onPostgres(t, func(t *testing.T, w *World) {
		// On a cluster, tests share a database and so its locks. No other has this project.
		caller := store.Server(7_000_001)
		project := caller.Project.ID
		Check(t, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
			tx.Exec(`INSERT INTO arrival_clocks (project, latest) VALUES (?, 0)`, project)
			return nil
		}))
		service := &writer.Service{Store: w.Store}
		read := func(spans ...Span) []ingest.Sent {
			return Must(ingest.ReadTraces(Request(spans...), ingest.Refusals{}))(t)
		}
		Must(service.AddSpans(ctx, project, read(step(1, 2, "a"), step(2, 2, "b")), ingest.Refusals{}))(t)

		var memory ingest.Memory
		Must(store.Write(ctx, w.Store, caller, store.NoLocksInBulk, func(tx *store.Tx) (writer.Written, error) {
			writer.AddSpans(tx, &memory, writer.Batch{Traces: memory.PrepareAll(project, read(step(1, 3, "slow")))})
			return service.AddSpans(ctx, project, read(step(2, 3, "meanwhile"), step(3, 2, "new")), ingest.Refusals{})
		}))(t)
		w.InDatabase(func(tx *db.Tx) {
			Equal(t, "spans", db.Column[int](tx, `SELECT span_count FROM traces ORDER BY trace`), []int{2, 2, 1})
		})
	})
}

func TestARequestTakesFewTrips(t *testing.T) {
	onPostgres(t, func(t *testing.T, w *World) {
		site, database := distantServer(w)
		var toNew, toStored []int64
		tripsOf := func(spans ...Span) int64 {
			before := database.Trips.Load()
			site.Send(t, w.Lead.Secret, spans...)
			return database.Trips.Load() - before
		}
		for trace := uint64(1); trace < 10; trace += 2 {
			toNew = append(toNew, tripsOf(step(trace, 2, "a"), step(trace+1, 2, "b")))
			toStored = append(toStored, tripsOf(step(trace, 3, "a"), step(trace+1, 3, "b")))
		}
		// The key, the traces, the clock or the outlines, and the commit. A connection's first use takes more.
		Equal(t, "trips", []int64{slices.Min(toNew), slices.Min(toStored)}, []int64{4, 4})
	})
}
