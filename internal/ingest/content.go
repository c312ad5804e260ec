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
	Base   block.Base // what the blocks build on, which must be how the stored trace starts
	Next   []byte     // the first block uncompressed, if the root is still to come: the next spans can build on it
}

// Block holds the records from First up to End.
type Block struct {
	First, End int
	Data       []byte
	Sum        uint32
}

// BuildOn compresses the spans again, for a trace that doesn't start as it was thought to.
func (t *Trace) BuildOn(base block.Base) { new(worker).compress(t, base) }

func (w *worker) compress(trace *Trace, base block.Base) {
	trace.Content = Content{Base: base}
	cutter := block.Cutter{Project: trace.project, Seen: &trace.memory.sightings}
	packer := block.Packer{Cutter: &cutter, Plain: w.plain[:0]}
	hasRoot := slices.ContainsFunc(trace.Rows, func(row rollup.Row) bool { return row.Parent == 0 })
	first := 0
	for i, record := range trace.Records {
		packer.Add(record)
		if i+1 < len(trace.Records) && packer.HasRoomFor(trace.Records[i+1]) {
			continue
		}
		trace.Blocks = append(trace.Blocks,
			Block{First: first, End: i + 1, Data: block.Compress(packer.Plain, base), Sum: block.Sum(packer.Plain)})
		if first == 0 && !hasRoot && len(packer.Plain) < block.TargetBytes {
			trace.Next = slices.Clone(packer.Plain)
		}
		packer.Plain = packer.Plain[:0]
		first = i + 1
	}
	trace.Pieces = cutter.Pieces
	if cap(packer.Plain) <= 4*block.TargetBytes {
		w.plain = packer.Plain
	}
}
