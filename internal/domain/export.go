package domain

import (
	"iter"
	"time"
)

// ExportQuery selects the rows of an export, and their format.
type ExportQuery struct {
	AuditScope
	Format  string `query:"format" enum:"jsonl,csv" default:"jsonl" doc:"One of jsonl and csv."`
	NoSpans bool   `query:"no_spans" doc:"true, to leave out otlp, which has every span as it was sent."`
}

// ExportRow is one trace, or one annotated span, with all that was said of it.
type ExportRow struct {
	TraceID     string           `json:"trace_id"`
	SpanID      *string          `json:"span_id"`
	TraceName   string           `json:"trace_name"`
	ReceivedAt  time.Time        `json:"received_at"`
	SessionID   *string          `json:"session_id"`
	UserID      *string          `json:"user_id"`
	Environment *string          `json:"environment"`
	Sample      bool             `json:"sample"`
	Input       *Content         `json:"input"`
	Output      *Content         `json:"output"`
	Turns       []ExportTurn     `json:"turns,omitzero" doc:"Only in a session's row, whose input is its first turn's and output its last's."`
	Scores      []Score          `json:"scores"`
	Corrections []Correction     `json:"corrections"`
	Rulings     []Ruling         `json:"rulings"`
	Notes       []Note           `json:"notes"`
	CantJudge   []Abstention     `json:"cant_judge"`
	FinalLabels map[string]Value `json:"final_labels" doc:"By score name; null where there is none."`

	Pairs   []ExportedPair `json:"pairs,omitzero" doc:"The pairs of which this trace is side a."`
	Damaged bool           `json:"damaged,omitzero" doc:"Set if input or output is left out because it is damaged on disk."`

	TraceFacts
	Criteria    []Criterion `json:"criteria,omitzero" doc:"Those of the names in this row. The first row of a whole export has all."`
	GoldAnswers []string    `json:"gold_answers,omitzero" doc:"For a lead, and only with otlp: the ids of the scores that figures leave out."`

	// OTLP gives export requests in OTLP's JSON, which JSON Lines has as otlp. They hold the spans
	// of the traces that this row is about, unless an earlier row is sure to have had them.
	OTLP iter.Seq[[]byte] `json:"-"`
}

// TraceFacts is what happened in a trace, beside its question and its answer.
type TraceFacts struct {
	StartedAt    time.Time   `json:"started_at"`
	DurationUS   int64       `json:"duration_us"`
	InputTokens  int64       `json:"input_tokens"`
	OutputTokens int64       `json:"output_tokens"`
	ErrorCount   int         `json:"error_count"`
	Models       []string    `json:"models"`
	ToolCalls    []ToolCall  `json:"tool_calls"`
	Retrieved    []Retrieved `json:"retrieved"`
	StepsLeftOut int         `json:"steps_left_out,omitzero" doc:"Tool calls and retrievals past the first 8 MiB of them."`
}

// ToolCall is what one tool was given, and gave back.
type ToolCall struct {
	SpanID    string   `json:"span_id"`
	Name      string   `json:"name"`
	Arguments *Content `json:"arguments"`
	Result    *Content `json:"result"`
	Failed    bool     `json:"failed"`
}

// Retrieved is what one retrieval span asked for and found.
type Retrieved struct {
	SpanID    string   `json:"span_id"`
	Query     *Content `json:"query"`
	Documents *Content `json:"documents"`
}
