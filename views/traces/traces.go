// Package traces holds the lists of traces and of sessions, and the page of each.
package traces

import (
	"cmp"
	"net/url"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// Listing is what the list of traces and the list of sessions share: a filter, a sort, and a page.
type Listing struct {
	layout.Place
	Kind      domain.ListKind
	Views     []domain.View
	QueueName string
	Problem   *domain.Error
}

func pathOf(kind domain.ListKind) string { return "/" + string(cmp.Or(kind, domain.TraceList)) }

func (l Listing) path() string { return pathOf(l.Kind) }

// query is the address of the list's first page.
func (l Listing) query() url.Values {
	return domain.EncodeQuery(layout.Place{Filter: l.Filter, Sort: l.Sort, View: l.View})
}

// ChartedBy is the time that the list's chart goes by: the start, if the list is sorted or narrowed by that.
func (l Listing) ChartedBy() domain.Sort {
	if l.Sort == domain.ByStarted || l.Filter.StartedSince != "" || l.Filter.StartedUntil != "" {
		return domain.ByStarted
	}
	return domain.ByReceived
}

// with is the list's first page, with some parts of its address changed.
func (l Listing) with(changes ...string) string { return layout.URL(l.path(), l.query(), changes...) }

// withFilter is the list's first page under another filter.
func (l Listing) withFilter(filter domain.Filter) string {
	l.Filter = filter
	return l.with()
}

// queueKind is the kind of queue that takes the list's rows, if it isn't the usual one.
func (l Listing) queueKind() string {
	return layout.Pick(l.Kind == domain.SessionList, string(domain.SessionQueue), "")
}

// TraceList is the trace list's page.
type TraceList struct {
	Listing
	Page domain.TracePage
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
