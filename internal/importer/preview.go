package importer

import (
	"cmp"
	"context"
	"encoding/hex"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/importer/records"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

// PreviewRows is how many rows a preview has, at most.
const PreviewRows = 10

// Preview is how the start of a file will read.
type Preview struct {
	Format string

	// Only records have fields. Mapping is the one given, with what it left open guessed.
	records.Layout

	Rows     []Row
	Problems []format.Problem // in the part that was read
}

// Row is a trace that will be made or, in a file of labels alone, a record that will be labelled.
type Row struct {
	Place         format.Place
	TraceID       string
	Record        string // in a file of labels alone
	Name, Session string
	Started       time.Time
	Input, Output string // as plain text, whole
	Spans         int
	Scores        []format.Score // with their names as the file has them; a session's are on its first row
}

// Look reads the start of a file. It needs no server, and what is wrong with the file is among the problems.
func Look(ctx context.Context, file io.Reader, options Options) Preview {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var first *batch
	out := newBatcher(ctx, file, func(full *batch) {
		first = cmp.Or(first, full)
		stop()
	})
	out.isPreview = true
	out.readFile(options)
	return previewOf(first)
}

func previewOf(first *batch) Preview {
	preview := Preview{Format: first.format, Layout: first.layout}
	preview.Problems = first.problems[:min(len(first.problems), MostProblems)]
	for _, piece := range first.pieces[client.Traces] {
		_ = otlp.Each(piece.request, func(origin *otlp.Origin, record []byte) { // the cutter has read it once
			preview.addSpan(piece.place, origin, record)
		})
	}
	for _, score := range first.scores {
		preview.addScore(score)
	}
	for _, label := range first.labels {
		if label.Kind == domain.ScoreLabel {
			score := domain.NewScore{TraceID: label.TraceID, Judgement: label.Judgement(), Author: &label.Author}
			preview.addScore(format.PlacedScore{Score: format.Score{NewScore: score}, Place: label.Place})
		}
	}
	return preview
}

// row finds the first row that matches, or adds one. It is nil once the preview is full.
func (p *Preview) row(matches func(Row) bool, added Row) *Row {
	if at := slices.IndexFunc(p.Rows, matches); at >= 0 {
		return &p.Rows[at]
	}
	if len(p.Rows) == PreviewRows {
		return nil
	}
	p.Rows = append(p.Rows, added)
	return &p.Rows[len(p.Rows)-1]
}

// addSpan lets the root speak for its trace, and else the model's calls.
func (p *Preview) addSpan(at format.Place, origin *otlp.Origin, record []byte) {
	trace, _, valid, _ := otlp.SpanIDs(record)
	if !valid {
		return
	}
	id := hex.EncodeToString(trace[:])
	row := p.row(func(row Row) bool { return row.TraceID == id }, Row{Place: at, TraceID: id})
	if row == nil {
		return
	}
	span := otlp.DecodeSpan(record, origin.Decode())
	facts := genai.Read(&span)
	row.Spans++
	row.Session = cmp.Or(row.Session, facts.SessionID)
	started := time.Unix(0, span.Start).UTC()
	if row.Started.IsZero() || started.Before(row.Started) {
		row.Started = started
	}
	input := inFull(genai.Prompt(&span), genai.Question)
	output := inFull(genai.Output(&span), genai.Answer)
	switch {
	case span.ParentID == otlp.SpanID{}:
		row.Name = span.Name
		row.Input = cmp.Or(input, row.Input)
		row.Output = cmp.Or(output, row.Output)
	case facts.Kind == domain.KindGeneration || facts.Kind == domain.KindAgent:
		row.Input = cmp.Or(row.Input, input)
		row.Output = cmp.Or(row.Output, output)
	}
}

// inFull gives each field of an object a line, where the gist would show only the likeliest.
func inFull(content *domain.Content, gist func(*domain.Content) string) string {
	value := gjson.ParseBytes(domain.OrZero(content).Value)
	if !value.IsObject() {
		return gist(content)
	}
	var lines []string
	value.ForEach(func(name, field gjson.Result) bool {
		lines = append(lines, name.Str+": "+field.String())
		return true
	})
	return strings.Join(lines, "\n")
}

func (p *Preview) addScore(score format.PlacedScore) {
	row := p.row(func(row Row) bool {
		switch {
		case score.Record != "":
			return row.Record == score.Record
		case score.SessionID != "":
			return row.Session == score.SessionID
		default:
			return row.TraceID == score.TraceID
		}
	}, Row{Place: score.Place, TraceID: score.TraceID, Record: score.Record, Session: score.SessionID})
	if row != nil {
		row.Scores = append(row.Scores, score.Score)
	}
}
