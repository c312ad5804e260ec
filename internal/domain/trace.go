// Package domain holds the product's types and the rules they obey. The types
// are the REST API's own, so server and client can't drift apart.
package domain

import (
	"encoding/json"
	"time"
)

// Limits on a trace.
const (
	MaxSpansPerTrace = 100_000
	RefuseDeletedFor = 24 * time.Hour
)

// SpanKind says what a span did.
type SpanKind string

// The kinds of span.
const (
	KindSpan       SpanKind = "span"
	KindGeneration SpanKind = "generation"
	KindTool       SpanKind = "tool"
	KindAgent      SpanKind = "agent"
	KindRetrieval  SpanKind = "retrieval"
)

// SpanStatus says how a span ended.
type SpanStatus string

// The ways a span ends.
const (
	StatusUnset SpanStatus = "unset"
	StatusOK    SpanStatus = "ok"
	StatusError SpanStatus = "error"
)

// Trace sums up the spans that share a trace id.
type Trace struct {
	ID            string     `json:"id"`
	Name          string     `json:"name"`
	StartedAt     time.Time  `json:"started_at"`
	DurationUS    int64      `json:"duration_us"`
	SpanCount     int        `json:"span_count"`
	ErrorCount    int        `json:"error_count"`
	InputTokens   int64      `json:"input_tokens"`
	OutputTokens  int64      `json:"output_tokens"`
	SessionID     *string    `json:"session_id"`
	UserID        *string    `json:"user_id"`
	Environment   *string    `json:"environment"`
	ReceivedAt    time.Time  `json:"received_at"`
	ExpiresAt     *time.Time `json:"expires_at"`
	InputPreview  *string    `json:"input_preview"`
	OutputPreview *string    `json:"output_preview"`
	Sample        bool       `json:"sample" doc:"Whether this is generated sample data."`
}

// ListedTrace is a trace in a list, with its scores if they were asked for.
type ListedTrace struct {
	Trace
	Scores []Score `json:"scores,omitzero"`
	Match  *Match  `json:"match,omitzero" doc:"With q, a passage that has the words. A trace found by its id has none."`
}

// TracePage is one page of traces.
type TracePage struct {
	Traces []ListedTrace `json:"traces"`
	Older  *string       `json:"older"`
}

// SpanRow is a span without its content.
type SpanRow struct {
	ID           string     `json:"id"`
	ParentID     *string    `json:"parent_id"`
	Name         string     `json:"name"`
	Kind         SpanKind   `json:"kind" enum:"generation,tool,agent,retrieval,span"`
	Status       SpanStatus `json:"status" enum:"ok,error,unset"`
	Model        *string    `json:"model"`
	InputTokens  *int64     `json:"input_tokens"`
	OutputTokens *int64     `json:"output_tokens"`
	OffsetUS     int64      `json:"offset_us"`
	DurationUS   int64      `json:"duration_us"`
}

// TraceDetail is a trace with one page of its spans, ordered by start.
type TraceDetail struct {
	Trace     Trace     `json:"trace"`
	Spans     []SpanRow `json:"spans"`
	SpansNext *string   `json:"spans_next"`
	Damaged   bool      `json:"damaged,omitzero" doc:"Set if spans are left out because they are damaged on disk."`
}

// Span is a span with all that it carries.
type Span struct {
	SpanRow
	Input             *Content        `json:"input"`
	Output            *Content        `json:"output"`
	Attributes        json.RawMessage `json:"attributes"`
	Events            []SpanEvent     `json:"events"`
	Links             []SpanLink      `json:"links"`
	Resource          json.RawMessage `json:"resource"`
	Scope             Scope           `json:"scope"`
	StatusMessage     *string         `json:"status_message"`
	InputTruncated    bool            `json:"input_truncated"`
	OutputTruncated   bool            `json:"output_truncated"`
	RedactedCount     int             `json:"redacted_count"`
	DroppedAttributes int             `json:"dropped_attributes_count" doc:"Attributes that the app's SDK dropped before sending."`
	Media             []Media         `json:"media,omitzero" doc:"With media=link, what each media:ID stands for."`
	Damaged           bool            `json:"damaged,omitzero" doc:"Set if content is left out because it is damaged on disk."`
}

// SpanEvent is a span event, or a log record joined to its span.
type SpanEvent struct {
	Name       string          `json:"name"`
	Time       time.Time       `json:"time"`
	Attributes json.RawMessage `json:"attributes"`
	Body       json.RawMessage `json:"body,omitzero"`
}

// SpanLink points at another span.
type SpanLink struct {
	TraceID    string          `json:"trace_id"`
	SpanID     string          `json:"span_id"`
	Attributes json.RawMessage `json:"attributes"`
}

// Scope names the library that wrote a span.
type Scope struct {
	Name       string          `json:"name"`
	Version    string          `json:"version"`
	Attributes json.RawMessage `json:"attributes"`
}

// Conversation is a trace's own input and output: what was asked, and the final answer.
type Conversation struct {
	Input           *Content `json:"input"`
	Output          *Content `json:"output"`
	InputSpanID     *string  `json:"input_span_id"`
	OutputSpanID    *string  `json:"output_span_id"`
	InputTruncated  bool     `json:"input_truncated"`
	OutputTruncated bool     `json:"output_truncated"`
	RedactedCount   int      `json:"redacted_count"`

	DroppedAttributes int     `json:"dropped_attributes_count,omitzero" doc:"Of those two spans, if any."`
	Media             []Media `json:"media,omitzero" doc:"With media=link, what each media:ID stands for."`
	Damaged           bool    `json:"damaged,omitzero" doc:"Set if content is left out because it is damaged on disk."`
}

// Neighbours are the traces on either side of one in a filtered list.
type Neighbours struct {
	Newer *string `json:"newer"`
	Older *string `json:"older"`
}

// Found lists the spans of a trace that hold some text.
type Found struct {
	Spans   []string `json:"spans"`
	Damaged bool     `json:"damaged,omitzero" doc:"Set if some spans are damaged on disk, and were not searched."`
}

// ActivityQuery selects the traces to count, and which of their times to count them by.
type ActivityQuery struct {
	Filter
	By Sort `query:"by" json:"by,omitzero" enum:"received,started" doc:"Count traces by when they were received (the default), or started."`
}

// Activity is how many traces match a filter over time.
type Activity struct {
	Buckets []ActivityBucket `json:"buckets"`
	Traces  int              `json:"traces"`
	Errors  int              `json:"errors"`
	Partial bool             `json:"partial" doc:"Whether more traces match than the newest 5,000, which were counted."`
}

// ActivityBucket counts the traces in one stretch of time.
type ActivityBucket struct {
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
	Traces int       `json:"traces"`
	Errors int       `json:"errors"`
}

// Suggestions are values worth filtering by, most used first, under their filter's name.
type Suggestions map[string][]string

// Deleted names what a delete call removed.
type Deleted struct {
	Deleted string `json:"deleted"`
}
