package domain

import "cmp"

// Sort is the order of a list. The largest value comes first and, among equals, the last to be received.
type Sort string

// The orders. No text means ByReceived.
const (
	ByReceived Sort = "received"
	ByStarted  Sort = "started"
	ByDuration Sort = "duration"
	ByTokens   Sort = "tokens"
)

// IsByReceived reports whether this is the default order.
func (s Sort) IsByReceived() bool { return s == "" || s == ByReceived }

// IsKnown reports whether this is one of the orders.
func (s Sort) IsKnown() bool {
	return s.IsByReceived() || s == ByStarted || s == ByDuration || s == ByTokens
}

// Compare is negative if a is listed before b.
func (s Sort) Compare(a, b Trace) int {
	return cmp.Or(cmp.Compare(s.valueOf(b), s.valueOf(a)), b.ReceivedAt.Compare(a.ReceivedAt))
}

func (s Sort) valueOf(trace Trace) int64 {
	switch s {
	case ByStarted:
		return trace.StartedAt.UnixNano()
	case ByDuration:
		return trace.DurationUS
	case ByTokens:
		return trace.InputTokens + trace.OutputTokens
	default:
		return trace.ReceivedAt.UnixMicro()
	}
}

// SortedFilter is a whole list: which traces, and in what order.
type SortedFilter struct {
	Filter
	Sort Sort `query:"sort" json:"sort,omitzero" enum:"received,started,duration,tokens" doc:"The order, largest first: received (the default), started, duration or tokens."`
}
