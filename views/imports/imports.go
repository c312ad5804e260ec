// Package imports is the screen that brings a file in: choosing it, seeing how it will read, and what came of it.
package imports

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/importer"
	"divergent/internal/importer/records"
	"divergent/views/layout"
)

// Path is the screen's address, and where the file is posted.
const Path = "/import"

// Draft is a file that has been chosen, as far as its start shows.
type Draft struct {
	importer.Preview
	Name  string
	Zone  *time.Location // the viewer's
	IsCut bool           // whether the file goes on past the part that was read
}

// mayHoldSomething is true of a large file whose first record is longer than the part that was read.
func (d Draft) mayHoldSomething() bool { return len(d.Rows) > 0 || d.wantsMore() }

func (d Draft) wantsMore() bool { return d.IsCut && len(d.Rows) == 0 && len(d.Problems) == 0 }

// isPartOfLog reports whether later rows may belong among the messages that are shown.
func (d Draft) isPartOfLog() bool { return d.IsCut && d.Mapping.Role != "" && d.Mapping.Time != "" }

// isRecords is true of a table or a list, even if its columns can't be read yet.
func (d Draft) isRecords() bool { return d.Format == "CSV" || d.Format == "JSON" }

// hasTimes is false of records that will only be given the time of the import.
func (d Draft) hasTimes() bool { return !d.isRecords() || d.Mapping.Time != "" }

// hasLabelsApart is true while each of several labels is named after its column, and so is its author.
func (d Draft) hasLabelsApart() bool {
	isNamed := func(label records.Label) bool {
		return label.Name+label.NameField+label.Author+label.AuthorField != ""
	}
	return len(d.Mapping.Labels) > 1 && !slices.ContainsFunc(d.Mapping.Labels, isNamed)
}

func (d Draft) hasScores() bool {
	return slices.ContainsFunc(d.Rows, func(row importer.Row) bool { return len(row.Scores) > 0 })
}

func (d Draft) isOnlyLabels() bool { return len(d.Rows) > 0 && d.Rows[0].Record != "" }

// Outcome is what came of an import.
type Outcome struct {
	importer.Result
	Name      string
	Kind      domain.QueueKind // what the file's records are reviewed as
	HasQueues bool             // whether an open queue takes that kind
}

// summary is like "12 traces, 3 sessions and 36 scores".
func (o Outcome) summary() string {
	var parts []string
	add := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, words.Count(count, noun))
		}
	}
	add(o.Traces, "trace")
	add(o.Sessions, "session")
	add(o.LogEvents, "log event")
	add(o.Scores, "score")
	for _, noun := range slices.Sorted(maps.Keys(o.Others)) {
		add(o.Others[noun], noun)
	}
	last := len(parts) - 1
	if last < 1 {
		return cmp.Or(strings.Join(parts, ""), "nothing")
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// listURL shows what was imported by when it happened, since it was all received just now.
func (o Outcome) listURL() string {
	return layout.URL("/"+string(o.Kind), domain.EncodeQuery(o.Filter), "sort", string(domain.ByStarted))
}

func (o Outcome) queueURL(path string, more ...string) string {
	return layout.URL(path, domain.EncodeQuery(o.Filter), append(more, "kind", string(o.Kind))...)
}

// excerpt is enough of a text to know it by.
func excerpt(text string) string {
	const most = 400
	if start := domain.Clip(text, most); start != text {
		return start + "…"
	}
	return text
}

func capitalised(text string) string { return strings.TrimSuffix(layout.Sentence(text), ".") }
