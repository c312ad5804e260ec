package domain

import "time"

// What a count's scores may be set against, beside another author's.
const (
	AgainstFinal  = "final"
	AgainstPeers  = "peers"
	AgainstRuling = "ruling"
)

// MaxCountedItems bounds a page of the items behind a count.
const MaxCountedItems = 10_000

// Counted says which of a slice's scores one of the audit's counts is of. Its parts combine with AND.
type Counted struct {
	By           string `query:"by" json:"by,omitzero" doc:"Whose scores: an author's id or name, people or machines."`
	Value        string `query:"value" json:"value,omitzero" doc:"A test that their value passes, like correct==true."`
	Against      string `query:"against" json:"against,omitzero" doc:"What else the item must have: final (a label), ruling, peers (another person's score), or an author's score."`
	AgainstValue string `query:"against_value" json:"against_value,omitzero" doc:"A test that the value of against passes."`
	Rival        string `query:"rival" json:"rival,omitzero" doc:"A second judge who scored the item."`
	Right        string `query:"right" json:"right,omitzero" enum:"both,by,rival,neither" doc:"Who matches the final label: one of both, by, rival and neither."`
	From         string `query:"period_since" json:"period_since,omitzero" doc:"The start of a period of the trend."`
	To           string `query:"period_until" json:"period_until,omitzero" doc:"Its end."`
	FirstAnswers bool   `query:"first" json:"first,omitzero" doc:"true, to count as agreement does: in a queue, by first answers."`
	Drawn        bool   `query:"drawn" json:"drawn,omitzero" doc:"true, for the reviewed items that queues drew at random from just the filter's traces."`
	Lots         int    `query:"lots" json:"lots,omitzero" minimum:"0" maximum:"499" doc:"For a figure of Home that is from a sample of traces, its lots."`
}

// CountedQuery asks for a page of the items behind a count.
type CountedQuery struct {
	AuditQuery
	Counted
	Limit int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"10000" default:"50" doc:"A whole number from 1 to 10,000."`
	After string `query:"after" json:"after,omitzero" doc:"The next of the page before."`
}

// CountedPage is one page of the items behind a count, newest first.
type CountedPage struct {
	Subject
	Total  int           `json:"total" doc:"Items, on all pages."`
	Scores int           `json:"scores" doc:"The scores that were counted on them."`
	Items  []CountedItem `json:"items"`
	Next   *string       `json:"next"`
}

// CountedItem is a trace, a span, a session or a pair, with the values that the figures have for it.
type CountedItem struct {
	TraceID       string        `json:"trace_id"`
	SpanID        *string       `json:"span_id"`
	SessionID     *string       `json:"session_id"`
	OtherTraceID  *string       `json:"other_trace_id"`
	TraceName     string        `json:"trace_name"`
	StartedAt     time.Time     `json:"started_at"`
	InputPreview  *string       `json:"input_preview"`
	OutputPreview *string       `json:"output_preview"`
	FinalLabel    Value         `json:"final_label"`
	Values        []CountedMark `json:"values"`
}

// CountedMark is one author's value for an item.
type CountedMark struct {
	Author  Author `json:"author"`
	Value   Value  `json:"value"`
	Counted bool   `json:"counted"`
}

// Passes reports whether a value passes the test.
func (t ScoreTest) Passes(value Value) bool {
	if value.Type != t.Value.Type {
		return false
	}
	switch t.Op {
	case "==":
		return value == t.Value
	case "!=":
		return value != t.Value
	case ">":
		return value.Number > t.Value.Number
	case ">=":
		return value.Number >= t.Value.Number
	case "<":
		return value.Number < t.Value.Number
	case "<=":
		return value.Number <= t.Value.Number
	case OpRange:
		return value.Number >= t.Value.Number && value.Number < t.Below
	default:
		return true
	}
}

// Which of two judges match the final label.
const (
	RightBoth    = "both"
	RightBy      = "by"
	RightRival   = "rival"
	RightNeither = "neither"
)
