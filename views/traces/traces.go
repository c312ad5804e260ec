// Package traces holds the trace list, the trace page and the session page.
package traces

import (
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// TraceList is the trace list's page.
type TraceList struct {
	layout.Place
	Page      domain.TracePage
	QueueName string
	Problem   *domain.Error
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
