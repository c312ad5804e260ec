package importer

import (
	"context"
	"errors"
	"io"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/importer/records"
)

// A batch is large enough that a request's fixed cost hardly counts.
const (
	batchBytes = 2 << 20
	entryBytes = batchBytes / 4000 // what a score, a label or a problem counts as
)

// batch is the next part of a file. Its lists are sent in this order.
type batch struct {
	criteria []placedCriterion
	pieces   map[client.Signal][]piece
	scores   []format.PlacedScore
	labels   []format.PlacedLabel

	problems  []format.Problem
	layout    records.Layout // in the first batch of records
	sessions  int
	skipped   int
	format    string
	mark      string
	bytesRead int64
}

type placedCriterion struct {
	domain.Criterion
	place format.Place
}

// batcher is the format.Sink of an import.
type batcher struct {
	isPreview bool // only the first batch is wanted, to be shown

	input  *countingReader
	yield  func(*batch)
	source source
	cutter cutter
	batch  batch
	size   int
}

func newBatcher(ctx context.Context, file io.Reader, yield func(*batch)) *batcher {
	return &batcher{input: &countingReader{ctx: ctx, in: file}, yield: yield}
}

func (b *batcher) readFile(options Options) {
	defer b.flush()
	var err error
	b.input.isCut = options.IsCut
	b.source, err = open(b.input, records.Options{
		Name:      options.Name,
		Mapping:   options.Mapping,
		IsPreview: b.isPreview,
		IsStopped: func() bool { return b.input.ctx.Err() != nil },
		OnLayout:  func(layout records.Layout) { b.batch.layout = layout },
		OnSession: func() { b.batch.sessions++ },
	})
	if err == nil {
		b.cutter = newCutter(b.source.mark)
		err = b.source.format.Read(b.source.content, b)
	}
	if err != nil {
		b.Problem(format.Place{}, err)
	}
}

func (b *batcher) flush() {
	full := b.batch
	full.format = b.source.format.Name
	full.mark = b.source.mark
	full.bytesRead = b.input.bytes
	b.yield(&full)
	b.batch = batch{}
	b.size = 0
}

func (b *batcher) grow(size int) {
	b.size += size
	if b.size >= batchBytes {
		b.flush()
	}
}

func (b *batcher) Spans(at format.Place, spans ...*tracepb.ResourceSpans) { b.addSpans(at, "", spans) }

func (b *batcher) StandIn(at format.Place, traceID string, span *tracepb.ResourceSpans) {
	b.addSpans(at, traceID, []*tracepb.ResourceSpans{span})
}

func (b *batcher) Request(at format.Place, signal client.Signal, request []byte) {
	b.addRequest(at, "", signal, request)
}

func (b *batcher) addSpans(at format.Place, standsInFor string, spans []*tracepb.ResourceSpans) {
	request, err := format.Encode(spans)
	if err != nil {
		b.Problem(at, err)
		return
	}
	b.addRequest(at, standsInFor, client.Traces, request)
}

func (b *batcher) addRequest(at format.Place, standsInFor string, signal client.Signal, request []byte) {
	err := b.cutter.cut(request, signal, func(cut piece) {
		cut.place = at
		cut.standsInFor = standsInFor
		if b.batch.pieces == nil {
			b.batch.pieces = map[client.Signal][]piece{}
		}
		b.batch.pieces[signal] = append(b.batch.pieces[signal], cut)
		b.grow(len(cut.request))
	})
	if err != nil {
		b.Problem(at, err)
	}
}

func (b *batcher) Score(at format.Place, score format.Score) {
	b.batch.scores = append(b.batch.scores, format.PlacedScore{Score: score, Place: at})
	b.grow(entryBytes + len(score.Comment))
}

func (b *batcher) Criterion(at format.Place, criterion domain.Criterion) {
	b.batch.criteria = append(b.batch.criteria, placedCriterion{criterion, at})
	b.grow(entryBytes)
}

func (b *batcher) Label(at format.Place, label domain.ArchivedLabel) {
	b.batch.labels = append(b.batch.labels, format.PlacedLabel{ArchivedLabel: label, Place: at})
	b.grow(entryBytes + len(label.Text))
}

func (b *batcher) Skip(count int) { b.batch.skipped += count }

func (b *batcher) Problem(at format.Place, err error) {
	if errors.Is(err, errCut) {
		return
	}
	b.batch.problems = append(b.batch.problems, format.Problem{Place: at, Message: err.Error()})
	b.grow(entryBytes)
}
