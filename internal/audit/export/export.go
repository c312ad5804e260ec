// Package export writes export rows as JSON Lines or CSV.
package export

import (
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

func writeLine(w io.Writer, row *domain.ExportRow) error {
	if err := json.MarshalWrite(w, row, domain.JSONOutput); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
