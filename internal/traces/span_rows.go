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
func OutlinesOf(tx *store.Tx, keys []int64) map[int64]Outlines {
	if len(keys) == 0 {
		return nil
	}
	all := make(map[int64]Outlines, len(keys))
	query := `SELECT trace, block, outline FROM span_outlines WHERE project = ? AND trace IN (?) ORDER BY trace, block`
	tx.Each(query, db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
		var key, block int64
		var encoded []byte
		if err := row.Scan(&key, &block, &encoded); err != nil {
			return err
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
	for _, outlines := range all {
		slices.SortFunc(outlines.Rows, inOrderOfStart)
	}
	return all
}

// knowsRows reports whether the reader has all the trace's rows, and reads them if they are few.
func (r *SpanReader) knowsRows() bool {
	if r.rows == nil && r.trace.Packed {
		r.rows = OutlinesOf(r.Tx, []int64{r.trace.Key})[r.trace.Key].Rows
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
		return db.All(r, scanSpan, selectSpans+`WHERE project = ? AND trace = ? AND (start_ns, span_id) > (?, ?)
			ORDER BY start_ns, span_id LIMIT ?`, r.Project, r.trace.Key, last.Start, int64(last.ID), limit)
	}
	first, isLast := slices.BinarySearchFunc(r.rows, last, inOrderOfStart)
	if isLast {
		first++
	}
	return r.rows[first:min(first+limit, len(r.rows))]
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
