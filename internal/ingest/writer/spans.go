package writer

import (
	"slices"

	"divergent/internal/ingest"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/search/postings"
	"divergent/internal/traces/wordindex"
)

// maxPackedSpans keeps what listing a packed trace's spans, or adding to it, has to read small.
const maxPackedSpans = 64

var (
	blockColumns   = []string{"project", "trace", "block", "data"}
	outlineColumns = []string{"project", "trace", "block", "outline"}
)

// Batch is prepared spans, and the count of those that are refused.
type Batch struct {
	Traces  []*ingest.Trace
	Refused ingest.Refusals

	// SampleArrivals says when each trace was received, by its id. Only sample data has it.
	SampleArrivals map[string]int64
}

// spanWriter gathers the new rows of some batches, to insert them table by table.
type spanWriter struct {
	*store.Tx
	known
	memory *ingest.Memory
	clock  *clock // nil until a trace needs a key

	byID      map[string]*growingTrace
	changed   []*growingTrace // in the order that they first gained spans
	created   []any
	summaries summaries
	blocks    []any
	outlines  []any
	rows      spanRows
	values    valueTerms
	pieces    pieceUses
	words     []wordindex.Owed
}

// AddSpans writes some batches, and takes the locks that it needs.
//
// Transactions that make new traces take turns, from the first key that they give until they commit.
// So stored traces, which are most of the work, are seen to before that.
func AddSpans(tx *store.Tx, memory *ingest.Memory, batches ...Batch) {
	w := spanWriter{Tx: tx, memory: memory}
	w.known, w.byID = openAll(tx, batches)
	w.addEach(batches, func(id string) bool { return w.stored[id] != nil })
	w.summaries.save(tx)
	w.addEach(batches, func(id string) bool { return w.stored[id] == nil })
	w.save()
}

// addEach adds all the spans of the traces that are chosen.
func (w *spanWriter) addEach(batches []Batch, isChosen func(id string) bool) {
	changedBefore := len(w.changed)
	for _, batch := range batches {
		for _, sent := range batch.Traces {
			if isChosen(string(sent.ID[:])) && !w.Failed() {
				w.add(sent, batch)
			}
		}
	}
	for _, trace := range w.changed[changedBefore:] {
		w.finish(trace)
	}
}

func (w *spanWriter) add(sent *ingest.Trace, batch Batch) {
	if w.deleted[string(sent.ID[:])] {
		batch.Refused[ingest.ReasonDeleted] += len(sent.Rows)
		return
	}
	trace := w.byID[string(sent.ID[:])]
	if trace == nil {
		trace = w.create(sent.ID, batch.SampleArrivals)
	}
	fresh := trace.placesOfFresh(sent, batch.Refused)
	if len(fresh) == 0 {
		return
	}
	if len(fresh) < len(sent.Rows) {
		sent = sent.Only(fresh)
	}
	if len(trace.added) == 0 {
		w.changed = append(w.changed, trace)
	}
	w.addContent(trace, w.follow(trace, sent))
	trace.Tokens = trace.ledger.Total
	trace.Merge(&sent.Summary)
}

func (w *spanWriter) create(id otlp.TraceID, sampleArrivals map[string]int64) *growingTrace {
	row := &traces.Row{ID: id[:], Packed: true, Sample: sampleArrivals != nil}
	if row.Sample {
		row.Key = sampleArrivals[string(row.ID)]
		row.ReceivedAt = row.Key
	} else {
		if w.clock == nil {
			w.clock = readClock(w.Tx)
		}
		row.Key, row.ReceivedAt = w.clock.next()
	}
	trace := &growingTrace{Row: row, ledger: newLedger()}
	w.byID[string(row.ID)] = trace
	return trace
}

// follow makes a part build on how its trace really starts, and remembers it for the next.
func (w *spanWriter) follow(trace *growingTrace, sent *ingest.Trace) *ingest.Trace {
	earlier := w.memory.Earlier(w.Project, sent.ID)
	if !trace.startsWith(earlier.Base) {
		earlier = ingest.Earlier{}
	}
	if !trace.startsWith(sent.After.Base) {
		sent = sent.Following(earlier)
	} else if len(earlier.Sums) > len(sent.After.Sums) {
		// Parts that were prepared side by side didn't know of each other.
		sent = sent.Extending(earlier)
	}
	isAllSoFar := trace.Packed && len(earlier.Sums) == len(trace.sums)
	if !sent.ExpectsMore() {
		earlier = ingest.Earlier{}
	} else if isAllSoFar {
		earlier = earlier.With(sent)
	}
	w.memory.Remember(w.Project, sent.ID, earlier)
	return sent
}

func (w *spanWriter) addContent(trace *growingTrace, sent *ingest.Trace) {
	if trace.Spans+len(sent.Rows) > maxPackedSpans || w.logged[string(trace.ID)] {
		trace.Packed = false
	}
	for _, block := range sent.Blocks {
		number := int64(trace.Spans + block.First) // how many spans the trace had before it
		rows := sent.Rows[block.First:block.End]
		if trace.Packed {
			outline := rollup.Outline{Sum: block.Sum, Rows: rows}
			w.outlines = append(w.outlines, w.Project, trace.Key, number, outline.Encode())
			trace.sums = append(trace.sums, block.Sum)
		}
		w.blocks = append(w.blocks, w.Project, trace.Key, number, block.Data)
		trace.addRows(rows, number)
	}
	w.pieces.add(trace.Key, sent.Pieces)
	entry := postings.Entry{Trace: trace.Key, Terms: sent.Words}
	w.words = append(w.words, wordindex.Owed{Entry: entry, FromBlock: int64(trace.Spans)})
}

// finish gathers the rows of a trace that has all its spans.
func (w *spanWriter) finish(trace *growingTrace) {
	if trace.before == nil {
		retainedFrom := max(trace.ReceivedAt, w.Now)
		w.created = append(w.created, trace.Key, w.Project, trace.ID, trace.ReceivedAt, retainedFrom, trace.Sample,
			rollup.Version)
		w.created = append(w.created, trace.SummaryValues()...)
	} else {
		w.summaries.add(w.Tx, trace.Row, trace.before)
	}
	w.rows.add(w.Tx, trace)
	w.values.add(w.Tx, trace.Row, trace.before)
}

func (w *spanWriter) save() {
	w.pieces.save(w.Tx)
	if w.clock != nil {
		w.clock.save()
	}
	w.Insert("traces", traces.Columns, w.created)
	w.InsertToFit("span_blocks", blockColumns, w.blocks)
	w.Insert("span_outlines", outlineColumns, w.outlines)
	w.rows.save(w.Tx)
	w.values.save(w.Tx)
	for _, trace := range w.changed { // this reads the spans just inserted
		if w.logged[string(trace.ID)] {
			w.words = append(w.words, joinLogs(w.Tx, trace.Row, trace.added)...)
		}
	}
	wordindex.Add(w.Tx, w.words)
}

// summaries gathers the changed summaries of stored traces.
type summaries []any

var changedColumns = slices.Concat(traces.SummaryColumns, []string{"touched_at", "trace"})

func (s *summaries) add(tx *store.Tx, trace *traces.Row, before *rollup.Summary) {
	*s = append(*s, trace.SummaryValues()...)
	*s = append(*s, tx.Now, trace.Key)
	if trace.Session.Value != before.Session.Value || (trace.Session.Value != "" && trace.Start != before.Start) {
		traces.MoveHolds(tx, trace)
	}
}

func (s *summaries) save(tx *store.Tx) { tx.Update("traces", tx.Project, changedColumns, *s) }
