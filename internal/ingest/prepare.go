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
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
)

// Trace is the spans of one trace in one request, ready to write.
type Trace struct {
	Sent
	Rows    []rollup.Row // one for each record
	Summary rollup.Summary
	Words   postings.Terms
	Content
	Known int     // how many of its spans the writer found to be stored already
	After Earlier // what its words and blocks build on, which must be how the stored trace starts

	texts   search.Texts // its own and the earlier parts', if it expects more
	project int64
	memory  *Memory
}

// workers has one for each core, which keeps a flood of requests from crowding out the goroutines that serve reviewers.
var workers = func() chan *worker {
	idle := make(chan *worker, runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- &worker{}
	}
	return idle
}()

// worker is the scratch space for preparing one trace after another.
type worker struct {
	words   search.Gatherer
	plain   []byte
	sources sourceCache
}

// tracesPerCore is the fewest traces that are worth another goroutine.
const tracesPerCore = 8

// PrepareAll prepares a batch, on as many cores as are free. A panic on any of
// them is raised on the caller's goroutine, where it fails one request and not the process.
func (m *Memory) PrepareAll(project int64, batch []Sent) []*Trace {
	prepared := make([]*Trace, len(batch))
	var next atomic.Int64
	var panicked atomic.Pointer[string]
	work := func(w *worker) {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				*w = worker{}
			}
			w.sources = sourceCache{} // or it would keep the request in memory
			workers <- w
		}()
		for {
			i := int(next.Add(1)) - 1
			if i >= len(batch) {
				return
			}
			prepared[i] = &Trace{Sent: batch[i], After: m.Earlier(project, batch[i].ID), project: project, memory: m}
			w.prepare(prepared[i])
			runtime.Gosched()
		}
	}
	first := <-workers
	var helpers sync.WaitGroup
	for range min(cap(workers), len(batch)/tracesPerCore) - 1 {
		select {
		case w := <-workers:
			helpers.Go(func() { work(w) })
		default:
		}
	}
	work(first)
	helpers.Wait()
	if report := panicked.Load(); report != nil {
		panic(*report)
	}
	return prepared
}

// Only prepares the trace again with some of its spans, given by their places.
func (t *Trace) Only(places []int) *Trace {
	some := Sent{ID: t.ID, Records: make([]block.Record, len(places))}
	for i, place := range places {
		some.Records[i] = t.Records[place]
	}
	return t.again(some, t.After)
}

// Following prepares the spans again, for a trace that doesn't start as it was thought to.
func (t *Trace) Following(earlier Earlier) *Trace { return t.again(t.Sent, earlier) }

// Extending is Following for a trace that starts as was thought, but has had more parts since.
// It runs while others wait to write, so it only compresses again. Any words that it repeats are merged in the index.
func (t *Trace) Extending(earlier Earlier) *Trace {
	fresh := *t
	fresh.After = earlier
	fresh.Content = Content{}
	new(worker).compress(&fresh)
	return &fresh
}

func (t *Trace) again(sent Sent, earlier Earlier) *Trace {
	fresh := &Trace{Sent: sent, After: earlier, project: t.project, memory: t.memory}
	new(worker).prepare(fresh)
	return fresh
}

func (w *worker) prepare(trace *Trace) {
	w.words.PassOver(trace.After.texts)
	w.read(trace)
	w.compress(trace)
	if trace.ExpectsMore() {
		trace.texts = w.words.Texts()
	}
	trace.Words = w.words.Take()
}

// read finds the trace's rows and summary, and gathers its words.
func (w *worker) read(trace *Trace) {
	trace.Rows = make([]rollup.Row, len(trace.Records))
	load := w.loaderOf(trace.Records)
	var gatherer rollup.TraitGatherer
	for i := range trace.Records {
		span := load(i)
		facts := genai.Read(span)
		trace.Rows[i] = rollup.NewRow(span, facts)
		trace.Summary.Add(&trace.Rows[i], facts)
		gatherer.Add(span)
	}
	trace.Summary.Traits = gatherer.Traits
	ReadContent(&trace.Summary, &w.words, trace.Rows, load)
}

// loaderOf decodes records as they are asked for. It keeps those of a small trace, which are each wanted again.
func (w *worker) loaderOf(records []block.Record) func(int) *otlp.Span {
	const keptSpans, keptAttributes = 64, 1000
	kept := make([]otlp.Span, min(len(records), keptSpans))
	return func(i int) *otlp.Span {
		if i < len(kept) && kept[i].Source != nil {
			return &kept[i]
		}
		span := otlp.DecodeSpan(records[i].Data, w.sources.decode(records[i].Origin))
		if i >= len(kept) || len(span.Attributes)+len(span.Events) > keptAttributes {
			return new(span)
		}
		kept[i] = span
		return &kept[i]
	}
}

// ReadContent picks a summary's input and output from among some spans, and gathers all their words.
func ReadContent(summary *rollup.Summary, words *search.Gatherer, rows []rollup.Row, load func(int) *otlp.Span) {
	own := summary.PickContent(rows, load)
	words.AddOwn(own.Input)
	words.AddOwn(own.Question)
	words.AddOwn(own.Output)
	for i := range rows {
		words.AddSpan(load(i))
	}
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
