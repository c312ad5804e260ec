package ingest

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
)

// Trace is the spans of one trace in one request, ready to write.
type Trace struct {
	Sent
	Rows    []rollup.Row // one for each record
	Blocks  []Block
	Summary rollup.Summary
	Text    rollup.Text
	Terms   []int64 // right if these are the trace's first spans
}

// Block holds the records from First up to the next block's.
type Block struct {
	First int
	Data  []byte
}

// cores keeps a flood of requests from crowding out the goroutines that serve reviewers.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// tracesPerCore is the fewest traces that are worth another goroutine.
const tracesPerCore = 8

// PrepareAll prepares a batch, on as many cores as are free. A panic on any of
// them is raised on the caller's goroutine, where it fails one request and not the process.
func PrepareAll(project int64, batch []Sent) []*Trace {
	prepared := make([]*Trace, len(batch))
	var next atomic.Int64
	var panicked atomic.Pointer[string]
	work := func() {
		defer func() {
			<-cores
			if cause := recover(); cause != nil {
				panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		var sources sourceCache
		for {
			i := int(next.Add(1)) - 1
			if i >= len(batch) {
				return
			}
			prepared[i] = prepare(project, batch[i], &sources)
			runtime.Gosched()
		}
	}
	cores <- struct{}{}
	var helpers sync.WaitGroup
	for range min(cap(cores), len(batch)/tracesPerCore) - 1 {
		select {
		case cores <- struct{}{}:
			helpers.Go(work)
		default:
		}
	}
	work()
	helpers.Wait()
	if report := panicked.Load(); report != nil {
		panic(*report)
	}
	return prepared
}

// Only prepares the trace again with some of its spans, given by their places.
func (t *Trace) Only(project int64, places []int) *Trace {
	sent := Sent{ID: t.ID, Records: make([]block.Record, len(places))}
	for i, place := range places {
		sent.Records[i] = t.Records[place]
	}
	return prepare(project, sent, &sourceCache{})
}

func prepare(project int64, sent Sent, sources *sourceCache) *Trace {
	trace := &Trace{Sent: sent, Rows: make([]rollup.Row, len(sent.Records))}
	var span otlp.Span
	decoded := -1
	load := func(i int) *otlp.Span {
		if i != decoded {
			span = otlp.DecodeSpan(sent.Records[i].Data, sources.decode(sent.Records[i].Origin))
			decoded = i
		}
		return &span
	}
	var gatherer rollup.TraitGatherer
	first, size := 0, 0
	for i, record := range sent.Records {
		facts := genai.Read(load(i))
		trace.Rows[i] = rollup.NewRow(&span, facts)
		trace.Summary.Add(&trace.Rows[i], facts)
		gatherer.Add(&span)
		// A huge span gets a block to itself, so that reading its neighbours stays cheap.
		size += len(record.Data)
		isLast := i == len(sent.Records)-1
		if isLast || size+len(sent.Records[i+1].Data) > block.TargetBytes {
			trace.Blocks = append(trace.Blocks, Block{first, block.Encode(sent.Records[first : i+1])})
			first = i + 1
			size = 0
		}
	}
	trace.Summary.Traits = gatherer.Traits
	trace.Text = trace.Summary.PickContent(trace.Rows, load)
	trace.Terms = trace.Summary.Terms(project, trace.Text)
	return trace
}

// sourceCache remembers the last origin decoded, which the next span usually shares.
type sourceCache struct {
	origin *otlp.Origin
	source *otlp.Source
}

func (c *sourceCache) decode(origin *otlp.Origin) *otlp.Source {
	if origin != c.origin {
		c.origin = origin
		c.source = origin.Decode()
	}
	return c.source
}
