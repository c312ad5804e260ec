// Package export writes export rows as JSON Lines or CSV.
package export

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"

	"divergent/internal/domain"
)

// Format is a way to write rows.
type Format struct {
	ContentType string
	Header      func(io.Writer) error
	Row         func(io.Writer, *domain.ExportRow) error
}

// Formats are the formats by name, which is also their files' extension.
var Formats = map[string]Format{
	"jsonl": {"application/x-ndjson", func(io.Writer) error { return nil }, writeLine},
	"csv":   {"text/csv; charset=utf-8", writeCSVHeader, writeCSVRows},
}

// writeLine adds the trace's spans to the row's own fields. They are
// written a request at a time, since together they may be larger than memory.
func writeLine(w io.Writer, row *domain.ExportRow) error {
	line, err := json.Marshal(row, domain.JSONOutput)
	if err != nil {
		return err
	}
	if row.OTLP != nil {
		line = append(bytes.TrimSuffix(line, []byte("}")), `,"otlp":[`...)
		separator := ""
		for request := range row.OTLP {
			if _, err := w.Write(append(line, separator...)); err != nil {
				return err
			}
			line = request
			separator = ","
		}
		line = append(line, "]}"...)
	}
	_, err = w.Write(append(line, '\n'))
	return err
}
