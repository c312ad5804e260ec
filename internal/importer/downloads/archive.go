package downloads

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/otlp"
)

// archive reads Divergent's own JSON Lines export, and a snapshot's. An item is a line, or a request in its otlp.
var archive = tool{
	name:   "Divergent",
	lists:  []string{"otlp"},
	isItem: func(item object) bool { return isExportRow(item) || isRequest(item) },
	isFile: isExportRow,
	newReader: func(out *output) func(item) error {
		r := &archiveReader{
			out:      out,
			names:    map[string]string{},
			sharing:  map[domain.ImportedAuthor]int{},
			criteria: map[string]bool{},
			requests: format.NewRecent[uint64](rememberedRequests),
		}
		return r.read
	},
}

// rememberedRequests is how far back a repeat is known. One from further back is stored once too, but counted again.
const rememberedRequests = 250_000

// isExportRow goes by the first fields of a line, since its input may be too long to see past.
func isExportRow(item object) bool {
	return item.mentions("trace_id", "span_id", "trace_name", "received_at", "sample")
}

func isRequest(item object) bool {
	return item.has("resourceSpans", "resourceLogs") || (len(item) == 1 && item.has("damaged"))
}

type archiveReader struct {
	out      *output
	names    map[string]string             // by an author's id in the file
	sharing  map[domain.ImportedAuthor]int // how many of the file's authors have each name
	criteria map[string]bool               // those already given, by name
	requests *format.Recent[uint64]        // those already given, by digest

	hasRequests bool   // whether the line in hand has had any
	withSpans   string // the last trace whose line had them, which its other lines needn't repeat
	madeUp      string // the last trace that was given stand-ins
}

func (r *archiveReader) read(found item) error {
	if !isExportRow(found.object) {
		r.hasRequests = true
		return r.readRequest(found)
	}
	if r.hasRequests {
		r.withSpans = found.text("trace_id")
		r.hasRequests = false
	}
	var row domain.ExportRow
	if err := json.Unmarshal([]byte(found.raw), &row, domain.JSONOutput); err != nil {
		return fmt.Errorf("not a line of an export: %w", err)
	}
	for _, criterion := range row.Criteria {
		if !r.criteria[criterion.Name] {
			r.criteria[criterion.Name] = true
			r.out.sink.Criterion(r.out.at, criterion)
		}
	}
	lacksSpans := row.TraceID != r.withSpans
	if lacksSpans {
		r.standIn(&row)
	}
	r.give(labelsOf(&row))
	for _, pair := range row.Pairs {
		labels := labelsOfPair(pair, row.GoldAnswers)
		if !lacksSpans {
			r.give(labels)
			continue
		}
		// Side b's own line, if it has one, says more of it, and may come later.
		sideB := standInForSideB(&row, pair)
		r.out.atEnd(func() {
			r.out.standIns([]*span{sideB})
			r.give(labels)
		})
	}
	return nil
}

// standIn makes up a line's spans, less those that the line before it had.
func (r *archiveReader) standIn(row *domain.ExportRow) {
	spans := standInsFor(row)
	if row.TraceID == r.madeUp {
		spans = slices.DeleteFunc(spans, func(s *span) bool {
			return s.trace == row.TraceID && s.id != domain.OrZero(row.SpanID)
		})
	}
	r.madeUp = row.TraceID
	r.out.standIns(spans)
}

func (r *archiveReader) give(labels []domain.ArchivedLabel) {
	for _, label := range labels {
		label.Author.Name = r.nameOf(label)
		r.out.sink.Label(r.out.at, label)
	}
}

func (r *archiveReader) readRequest(found item) error {
	signal := client.Traces
	transcode := otlp.TracesFromJSON
	switch {
	case found.has("resourceLogs"):
		signal = client.Logs
		transcode = otlp.LogsFromJSON
	case found.get("damaged").Type == gjson.True:
		return errors.New("some of this trace's spans were damaged on disk, and are not in the export")
	}
	if !r.requests.Add(digest(found.raw)) {
		return nil // a line brings the other traces that it is about, and they may have lines of their own
	}
	request, err := transcode([]byte(found.raw))
	if err == nil {
		r.out.sink.Request(r.out.at, signal, request)
	}
	return err
}

// nameOf keeps apart two authors who had the same name, such as someone who left and someone who came later.
func (r *archiveReader) nameOf(label domain.ArchivedLabel) string {
	if label.AuthorID == "" {
		return label.Author.Name
	}
	if _, isKnown := r.names[label.AuthorID]; !isKnown {
		shared := domain.ImportedAuthor{Name: strings.ToLower(label.Author.Name), Kind: label.Author.Kind}
		r.sharing[shared]++
		r.names[label.AuthorID] = numbered(label.Author.Name, r.sharing[shared])
	}
	return r.names[label.AuthorID]
}
