package writer_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// drawSpans makes a trace whose parents may be missing, the span itself, or in a cycle, and whose times often tie.
func drawSpans(t *rapid.T) (spans []Span, filters []domain.Filter) {
	count := rapid.Uint64Range(1, 7).Draw(t, "spans")
	for id := uint64(1); id <= count; id++ {
		own := fmt.Sprint("x", id)
		span := Span{
			ID:         id,
			Parent:     rapid.Uint64Range(0, count+1).Draw(t, "parent"),
			Name:       own,
			Attributes: Attributes{},
			Start:      time.Duration(rapid.IntRange(0, 2).Draw(t, "start")) * time.Second,
			End:        time.Duration(rapid.IntRange(0, 3).Draw(t, "end")) * time.Second,
			Resource:   Attributes{"service.name": own},
			Error:      rapid.SampledFrom([]string{"", "", "failed"}).Draw(t, "error"),
		}
		for _, key := range []string{"input.value", "output.value", "session.id", "user.id", "gen_ai.request.model"} {
			if rapid.Bool().Draw(t, key) {
				span.Attributes[key] = own
			}
		}
		if rapid.Bool().Draw(t, "usage") {
			span.Attributes["gen_ai.usage.input_tokens"] = 1 << id
		}
		if rapid.Bool().Draw(t, "environment") {
			span.Resource["deployment.environment"] = own
		}
		spans = append(spans, span)
		filters = append(
			filters,
			[]domain.Filter{
				{Q: own},
				{Name: own},
				{Session: own},
				{User: own},
				{Environment: own},
				{Service: own},
				{Model: own},
			}...)
	}
	return spans, append(filters, domain.Filter{Errors: true})
}

func TestAnyOrderSplitOrRepetitionGivesTheSameTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		var whole uint64
		rapid.Check(t, func(t *rapid.T) {
			spans, filters := drawSpans(t)
			whole += 2
			w.Elapsed.Add(int64(time.Hour))
			send := func(trace uint64, spans []Span) {
				for i := range spans {
					spans[i].Trace = trace
				}
				w.Send(t, w.Lead.Secret, spans...)
			}
			send(whole, spans)
			pieces := rapid.Permutation(
				append(rapid.SliceOfN(rapid.SampledFrom(spans), 0, 4).Draw(t, "repeats"), spans...),
			).Draw(
				t,
				"order",
			)
			for len(pieces) > 0 {
				size := rapid.IntRange(1, min(3, len(pieces))).Draw(t, "request")
				send(whole+1, pieces[:size])
				pieces = pieces[size:]
			}

			want := w.Trace(whole)
			got := w.Trace(whole + 1)
			got.Trace.ID = want.Trace.ID
			got.Trace.ReceivedAt = want.Trace.ReceivedAt
			got.Trace.ExpiresAt = want.Trace.ExpiresAt
			Equal(t, "the trace", got, want)
			for _, span := range spans {
				Equal(t, "a span", w.Span(whole+1, span.ID), w.Span(whole, span.ID))
			}
			for _, filter := range filters {
				filter.Since = "1m"
				if len(w.List(w.Lead, filter)) == 1 {
					t.Fatalf("%s finds only one of the two", AsJSON(filter))
				}
			}
		})
	})
}

func TestExportersCanSendTheSameTracesAtOnce(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const traces, depth = 5, 20
		var exporters errgroup.Group
		for exporter := range uint64(8) {
			exporters.Go(func() error {
				for step := range uint64(depth) {
					id := (step+3*exporter)%depth + 1
					var spans []Span
					for trace := range uint64(traces) {
						spans = append(spans,
							Span{Trace: trace + 1, ID: id, Parent: id - 1, Attributes: Attributes{"gen_ai.usage.input_tokens": id}})
					}
					if reply, err := w.Export(w.Lead.Secret, Request(spans...)); err != nil || reply.Status != 200 {
						return errors.Join(err, fmt.Errorf("status %d", reply.Status))
					}
				}
				return nil
			})
		}
		Check(t, exporters.Wait())
		for trace := range uint64(traces) {
			got := w.Trace(trace + 1)
			Equal(t, "spans counted, spans listed, and the leaf's tokens",
				[]int{got.Trace.SpanCount, len(got.Spans), int(got.Trace.InputTokens)}, []int{depth, depth, depth})
		}
	})
}
