package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

var csvHeader = []string{
	"trace_id",
	"span_id",
	"trace_name",
	"received_at",
	"session_id",
	"user_id",
	"environment",
	"sample",
	"input",
	"output",
	"name",
	"author",
	"author_id",
	"author_kind",
	"data_type",
	"value",
	"comment",
	"correction",
	"ruling",
	"final_label",
	"note",
	"quote",
	"modes",
	"session_turns",
	"other_trace_id",
	"other_output",
	"started_at",
}

// writeCSV ends each record with CRLF. The library's UseCRLF would also rewrite the line breaks inside cells.
func writeCSV(w io.Writer, records ...[]string) error {
	var line bytes.Buffer
	out := csv.NewWriter(&line)
	for _, record := range records {
		_ = out.WriteAll([][]string{record}) // a buffer can't fail
		line.Truncate(line.Len() - len("\n"))
		line.WriteString("\r\n")
		if _, err := line.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// The byte-order mark is how Excel knows that the file is UTF-8.
func writeCSVHeader(w io.Writer) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	return writeCSV(w, csvHeader)
}

// cantJudge is the data_type of a line that has no value because its author couldn't judge.
const cantJudge domain.DataType = "cant_judge"

// writeCSVRows writes the lines of a trace or a span, and then those of each pair that it is side a of.
func writeCSVRows(w io.Writer, row *domain.ExportRow) error {
	records := csvLines(row, domain.ExportedPair{})
	for _, pair := range row.Pairs {
		said := *row
		said.Scores = pair.Preferences
		said.Rulings = pair.Rulings
		said.CantJudge = pair.CantJudge
		said.FinalLabels = pair.FinalLabels
		said.Corrections = nil
		said.Notes = nil
		said.Pairs = nil
		records = append(records, csvLines(&said, pair)...)
	}
	return writeCSV(w, records...)
}

// csvLines makes a line for each score. A correction or a ruling with no
// score beside it gets a line too, as do each note and a trace of which nothing was said.
func csvLines(row *domain.ExportRow, pair domain.ExportedPair) (records [][]string) {
	target := []string{
		row.TraceID,
		domain.OrZero(row.SpanID),
		textCell(row.TraceName),
		row.ReceivedAt.Format(time.RFC3339),
		textCell(domain.OrZero(row.SessionID)),
		textCell(domain.OrZero(row.UserID)),
		textCell(domain.OrZero(row.Environment)),
		strconv.FormatBool(row.Sample),
		contentCell(row, genai.Question(row.Input)),
		contentCell(row, genai.Answer(row.Output)),
	}
	addLine := func(score domain.Score, note domain.Note) {
		var correction string
		for _, c := range row.Corrections {
			if c.Author.ID == score.Author.ID && note.ID == "" {
				correction = c.Text
			}
		}
		var ruling domain.Value
		for _, r := range row.Rulings {
			if r.Name == score.Name {
				ruling = r.Value
			}
		}
		records = append(records, slices.Concat(target, []string{
			textCell(score.Name),
			textCell(score.Author.Name),
			score.Author.ID,
			string(score.Author.Kind),
			string(cmp.Or(score.DataType, ruling.Type)),
			valueCell(score.Value),
			textCell(domain.OrZero(score.Comment)),
			textCell(correction),
			valueCell(ruling),
			valueCell(row.FinalLabels[score.Name]),
			textCell(note.Text),
			textCell(domain.OrZero(note.Quote).Exact),
			textCell(strings.Join(note.Modes, "\n")), // no name has a line break in it
			turnsCell(row),
			pair.OtherTraceID,
			textCell(genai.Answer(pair.OtherOutput)),
			row.StartedAt.Format(time.RFC3339),
		}))
	}
	add := func(score domain.Score) { addLine(score, domain.Note{}) }
	for _, score := range row.Scores {
		add(score)
	}
	for _, correction := range row.Corrections {
		isByItsAuthor := func(score domain.Score) bool { return score.Author.ID == correction.Author.ID }
		if !slices.ContainsFunc(row.Scores, isByItsAuthor) {
			add(domain.Score{Author: correction.Author})
		}
	}
	for _, ruling := range row.Rulings {
		if !slices.ContainsFunc(row.Scores, func(score domain.Score) bool { return score.Name == ruling.Name }) {
			add(domain.Score{Name: ruling.Name})
		}
	}
	for _, said := range row.CantJudge {
		add(domain.Score{Name: said.Name, Author: said.Author, Comment: said.Comment, DataType: cantJudge})
	}
	for _, note := range row.Notes {
		addLine(domain.Score{Author: note.Author}, note)
	}
	if len(records) == 0 && len(row.Pairs) == 0 {
		add(domain.Score{})
	}
	return records
}

// contentCell keeps content that was lost from looking like content that was never sent.
func contentCell(row *domain.ExportRow, text string) string {
	if row.Damaged && text == "" {
		return "[left out: damaged on disk]"
	}
	return textCell(text)
}

// turnsCell is empty unless the line is about a whole session.
func turnsCell(row *domain.ExportRow) string {
	if row.Turns == nil {
		return ""
	}
	return strconv.Itoa(len(row.Turns))
}

func valueCell(value domain.Value) string {
	if value.Type == domain.Categorical {
		return textCell(value.Text)
	}
	return value.String()
}
