package operations_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// streamedPart is one span of a trace that comes a span at a time. Each resends a document, and has a word of its own.
type streamedPart struct{ trace, span uint64 }

var resentDocument = noise(1, 20_000)

func (p streamedPart) word() string  { return fmt.Sprint("part", p.trace*10+p.span) }
func (p streamedPart) input() string { return p.word() + " " + resentDocument + " " + p.word() }

func (p streamedPart) describe() testkit.Span {
	span := testkit.Span{Trace: p.trace, ID: p.span, Attributes: testkit.Attributes{"input.value": p.input()}}
	if p.span != 1 {
		span.Parent = 1
	}
	return span
}

func TestAKilledServerKeepsStreamedAndResentSpansReadableAndSearchable(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database := testkit.NewDatabase(t, engine)
		server := testkit.Serve(t, database)
		site, key := server.Site, server.LeadKey
		var acknowledged sync.Map
		var traces, sent, cutOff atomic.Uint64
		var isOver atomic.Bool
		var senders sync.WaitGroup
		for range 4 {
			senders.Go(func() {
				for !isOver.Load() {
					trace := traces.Add(1)
					for span := uint64(3); span > 0; span-- {
						if part := (streamedPart{trace, span}); export(site, key, testkit.Request(part.describe())) == nil {
							acknowledged.Store(part, true)
							sent.Add(1)
						} else {
							cutOff.Add(1)
						}
						time.Sleep(20 * time.Millisecond)
					}
				}
			})
		}
		awaitMore := func() {
			goal := sent.Load() + 30
			testkit.Eventually(t, "more spans are acknowledged", func() bool { return sent.Load() >= goal })
		}
		for range *rounds {
			awaitMore()
			time.Sleep(rand.N(1200 * time.Millisecond)) // so that some kills come after the index has been written
			server.Kill()
			server.Restart()
		}
		awaitMore()
		isOver.Store(true)
		senders.Wait()

		api := server.Lead()
		for stored := range acknowledged.Range {
			part := stored.(streamedPart)
			id := testkit.TraceID(part.trace)
			span := testkit.Must(api.Span(t.Context(), id, testkit.SpanID(part.span)))(t)
			var input string
			if json.Unmarshal(span.Input.Value, &input) != nil || input != part.input() {
				t.Fatalf("the input of %+v changed", part)
			}
			found := testkit.Must(api.Traces(t.Context(), domain.TraceQuery{Filter: domain.Filter{Q: part.word()}}))(t)
			if len(found.Traces) != 1 || found.Traces[0].ID != id {
				t.Fatalf("a search for %+v found %d traces", part, len(found.Traces))
			}
		}
		testkit.Equal(t, "some calls were cut off", cutOff.Load() > 0, true)
		server.Kill()
		mustBeSound(t, database)
	})
}
