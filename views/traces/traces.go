// Package traces holds the lists of traces and of sessions, and the page of each.
package traces

import (
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// The two lists.
const (
	TracesPath   = "/traces"
	SessionsPath = "/sessions"
)

// Listing is what the list of traces and the list of sessions share: a filter, and a page.
type Listing struct {
	layout.Place
	Path      string
	QueueName string
	Problem   *domain.Error
}

// with is the list's first page, with some parts of its address changed.
func (l Listing) with(changes ...string) string {
	return layout.URL(l.Path, domain.EncodeQuery(l.Filter), changes...)
}

// queueKind is the kind of queue that takes the list's rows, if it isn't the usual one.
func (l Listing) queueKind() string {
	return layout.Pick(l.Path == SessionsPath, string(domain.SessionQueue), "")
}

// TraceList is the trace list's page.
type TraceList struct {
	Listing
	Page  domain.TracePage
	Noted []domain.ListedNote // the latest notes that have the words searched for
}

func (l TraceList) matchingNote(traceID string) (_ domain.Note, found bool) {
	for _, note := range l.Noted {
		if note.TraceID == traceID {
			return note.Note, true
		}
	}
	return domain.Note{}, false
}

func (l TraceList) hasSample() bool {
	return slices.ContainsFunc(l.Page.Traces, func(trace domain.ListedTrace) bool { return trace.Sample })
}

var timeRanges = []layout.Option{
	{Value: "", Label: "Any time"},
	{Value: "1h", Label: "Last hour"},
	{Value: "24h", Label: "Last 24 hours"},
	{Value: "7d", Label: "Last 7 days"},
	{Value: "30d", Label: "Last 30 days"},
}
