package layout

import (
	"net/url"
	"strings"

	"divergent/internal/domain"
)

// Place is where a trace was opened from. It travels in the trace's address, for previous, next and back.
type Place struct {
	domain.Filter
	Sort   domain.Sort `query:"sort"`
	View   string      `query:"view"`   // the id of the saved view that the filter and the sort began as
	Before string      `query:"before"` // the page of the list
	From   string      `query:"from"`   // the address of a screen other than the list
}

// List is the place's whole list.
func (p Place) List() domain.SortedFilter { return domain.SortedFilter{Filter: p.Filter, Sort: p.Sort} }

// Query asks for the place's page of the list.
func (p Place) Query() domain.TraceQuery {
	return domain.TraceQuery{Filter: p.Filter, Sort: p.Sort, Before: p.Before}
}

// ListURL is the place's page of the list.
func (p Place) ListURL() string { return URL("/traces", domain.EncodeQuery(p), "from", "") }

// TraceURL is a trace, or something under it, reached from this place.
func (p Place) TraceURL(traceID, rest string) string {
	return URL("/traces/"+traceID+rest, domain.EncodeQuery(p))
}

// Name says what the place is, to follow "Back to".
func (p Place) Name() string {
	switch {
	case strings.HasPrefix(p.From, "/sessions"):
		return "the session"
	case strings.HasPrefix(p.From, "/queues"):
		return "the queue"
	case strings.HasPrefix(p.From, "/home"):
		return "Home"
	case strings.HasPrefix(p.From, "/audit"):
		return "the audit"
	default:
		return "the list"
	}
}

// TurnURL is a trace, opened from its session's page.
func TurnURL(traceID, sessionID string) string {
	return Place{Filter: domain.Filter{Session: sessionID}, From: SessionURL(sessionID, traceID)}.TraceURL(traceID, "")
}

// PartURLFrom is whatever is judged: a session, a trace or a span. Its back arrow leads to the address from.
func PartURLFrom(from, traceID string, spanID, sessionID *string) string {
	if sessionID != nil {
		return URL("/sessions", nil, "id", *sessionID, "from", from)
	}
	return TargetURLFrom(from, traceID, spanID)
}

// TargetURLFrom is a trace or one of its spans, whose back arrow leads to the address from.
func TargetURLFrom(from, traceID string, spanID *string) string {
	return URL("/traces/"+traceID, url.Values{"from": {from}}, "span", domain.OrZero(spanID))
}
