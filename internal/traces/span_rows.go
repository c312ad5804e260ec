package traces

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// SpanRow is a span without its content.
type SpanRow struct {
	rollup.Row
	Block int64
}

func inOrderOfStart(a, b SpanRow) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID))
}

const selectSpans = `SELECT span_id, parent_id, start_ns, duration_ns, name, model, class, input_tokens, output_tokens,
	block FROM spans `

func scanSpan(row db.Row) (span SpanRow, err error) {
	var id, parent, duration, class int64
	err = row.Scan(&id, &parent, &span.Start, &duration, &span.Name, &span.Model, &class, &span.Usage.Input,
		&span.Usage.Output, &span.Block)
	span.ID = rollup.SpanID(id)
	span.Parent = rollup.SpanID(parent)
	span.End = span.Start + duration
	span.SetClass(class)
	return span, err
}

// Outlines is what a packed trace's outlines say of its spans.
type Outlines struct {
	Rows []SpanRow // in order of start
	Sums []uint32  // of its blocks, in order
}

// OutlinesOf reads the outlines of packed traces, by key.
//
// A block is numbered by how many spans its trace had before it. Here and below, that
// leaves out the blocks that came after the trace's row was read, as they may outside a snapshot.
func OutlinesOf(tx *store.Tx, packed []*Row) map[int64]Outlines {
	if len(packed) == 0 {
		return nil
	}
	spans := make(map[int64]int64, len(packed))
	for _, trace := range packed {
		spans[trace.Key] = int64(trace.Spans)
	}
	all := make(map[int64]Outlines, len(packed))
	query := `SELECT trace, block, outline FROM span_outlines WHERE project = ? AND trace IN (?) ORDER BY trace, block`
	tx.Each(query, db.Args(tx.Project, db.In(KeysOf(packed))), func(row db.Row) error {
		var key, block int64
		var encoded []byte
		if err := row.Scan(&key, &block, &encoded); err != nil {
			return err
		}
		if block >= spans[key] {
			return nil
		}
		outline, err := rollup.DecodeOutline(encoded)
		if err != nil {
			return fmt.Errorf("%w: %w", db.ErrDamaged, err)
		}
		outlines := all[key]
		outlines.Sums = append(outlines.Sums, outline.Sum)
		outlines.Rows = slices.Grow(outlines.Rows, len(outline.Rows))
		for _, row := range outline.Rows {
			outlines.Rows = append(outlines.Rows, SpanRow{Row: row, Block: block})
		}
		all[key] = outlines
		return nil
	})
	for _, trace := range packed {
		slices.SortFunc(all[trace.Key].Rows, inOrderOfStart)
		trace.expectSpans(tx, len(all[trace.Key].Rows))
	}
	return all
}

// expectSpans takes the count of the trace's spans that a read has found.
func (t *Row) expectSpans(tx *store.Tx, found int) {
	if found < t.Spans {
		t.noteMissing(tx)
	}
}

func (t *Row) noteMissing(tx *store.Tx) {
	tx.NoteMissing(fmt.Sprint(t.Spans, " spans of trace ", t.Key))
}

// knowsRows reports whether the reader has all the trace's rows, and reads them if they are few.
func (r *SpanReader) knowsRows() bool {
	if r.rows == nil && r.trace.Packed {
		r.rows = OutlinesOf(r.Tx, []*Row{r.trace})[r.trace.Key].Rows
	}
	return r.rows != nil || r.trace.Packed
}

// Row finds one span without its content.
func (r *SpanReader) Row(id rollup.SpanID) (SpanRow, bool) {
	if !r.knowsRows() {
		query := selectSpans + r.UsingIndex("spans_by_id") + ` WHERE project = ? AND trace = ? AND span_id = ?`
		return db.One(r, scanSpan, query, r.Project, r.trace.Key, int64(id))
	}
	if r.places == nil {
		r.places = make(map[rollup.SpanID]int, len(r.rows))
		for place, row := range r.rows {
			r.places[row.ID] = place
		}
	}
	place, found := r.places[id]
	if !found {
		return SpanRow{}, false
	}
	return r.rows[place], true
}

// Rows lists all of the trace's spans without their content, in order of start.
func (r *SpanReader) Rows() []SpanRow {
	if !r.knowsRows() {
		r.rows = r.rowsAfter(beforeAllRows, noLimit)
	}
	return r.rows
}

var beforeAllRows = SpanRow{Row: rollup.Row{Start: -1, ID: math.MinInt64}}

// rowsAfter is a page of Rows.
func (r *SpanReader) rowsAfter(last SpanRow, limit int) []SpanRow {
	if !r.knowsRows() {
		return r.listedRowsAfter(last, limit)
	}
	first, isLast := slices.BinarySearchFunc(r.rows, last, inOrderOfStart)
	if isLast {
		first++
	}
	return r.rows[first:min(first+limit, len(r.rows))]
}

func (r *SpanReader) listedRowsAfter(last SpanRow, limit int) []SpanRow {
	ofTrace := store.Where(`project = ? AND trace = ? AND block < ?`, r.Project, r.trace.Key, r.trace.Spans)
	rows := db.All(r, scanSpan, selectSpans+`WHERE `+ofTrace.SQL()+` AND (start_ns, span_id) > (?, ?)
		ORDER BY start_ns, span_id LIMIT ?`, ofTrace.With(last.Start, int64(last.ID), limit)...)
	switch {
	case len(rows) == limit:
	case last == beforeAllRows:
		r.trace.expectSpans(r.Tx, len(rows))
	case r.OnCluster(): // where the last page may be short because the trace is being deleted
		r.trace.expectSpans(r.Tx, int(r.Int(`SELECT count(*) FROM spans WHERE `+ofTrace.SQL(), ofTrace.Args...)))
	}
	return rows
}

// SurvivingRows is Rows for a job that goes on past damage.
func (r *SpanReader) SurvivingRows() (rows []SpanRow, damaged bool) {
	damaged = r.surviveDamage(func() { rows = r.Rows() })
	return rows, damaged
}

// Step is one of Rows with all its content.
func (r *SpanReader) Step(id rollup.SpanID) domain.Span {
	span := r.Load(id)
	if span == nil { // the transaction has failed
		return domain.Span{}
	}
	return span.present(r.trace.Start, domain.ContentQuery{})
}
