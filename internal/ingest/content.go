package ingest

import (
	"slices"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/rollup"
)

// Content is some spans of a trace, compressed.
type Content struct {
	Blocks []Block
	Pieces map[block.PieceID]block.Piece
	plain  []byte // the one block, uncompressed, if the trace's next part can build on it
}

// Block holds the records from First up to End.
type Block struct {
	First, End int
	Data       []byte
	Sum        uint32
}

// ExpectsMore reports whether the trace's root is still to come, and its next part can build on this one.
func (c *Content) ExpectsMore() bool { return c.plain != nil }

func (w *worker) compress(trace *Trace) {
	cutter := block.Cutter{Project: trace.project, Seen: &trace.memory.sightings}
	packer := block.Packer{Cutter: &cutter, Plain: w.plain[:0]}
	hasRoot := slices.ContainsFunc(trace.Rows, func(row rollup.Row) bool { return row.Parent == 0 })
	base := trace.After.Base
	first := 0
	for i, record := range trace.Records {
		packer.Add(record)
		if i+1 < len(trace.Records) && packer.HasRoomFor(trace.Records[i+1]) {
			continue
		}
		trace.Blocks = append(trace.Blocks,
			Block{First: first, End: i + 1, Data: block.Compress(packer.Plain, base), Sum: block.Sum(packer.Plain)})
		isAll := first == 0 && i+1 == len(trace.Records)
		if isAll && !hasRoot && len(packer.Plain) < block.TargetBytes {
			trace.plain = slices.Clone(packer.Plain)
		}
		packer.Plain = packer.Plain[:0]
		first = i + 1
	}
	trace.Pieces = cutter.Pieces
	if cap(packer.Plain) <= 4*block.TargetBytes {
		w.plain = packer.Plain
	}
}
