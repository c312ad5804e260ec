package domain

import "time"

// Level is the level of measurement at which values are compared.
type Level string

// The levels.
const (
	Nominal  Level = "nominal"
	Ordinal  Level = "ordinal"
	Interval Level = "interval"
)

// Krippendorff's thresholds for alpha. Judges are held to the same ones.
const (
	Reliable  = 0.8
	Tentative = 0.667
)

// AuditScope selects the scores that a figure is made from: those of one name, on the traces that a filter keeps.
// Here the parameter name is the score's, so the trace's is spelled trace_name.
type AuditScope struct {
	Name      string   `query:"name" json:"name,omitzero" doc:"A score name."`
	DataType  DataType `query:"data_type" json:"data_type,omitzero" enum:"numeric,boolean,categorical,preference" doc:"One of numeric, boolean, categorical and preference. Types are never pooled; by default, the criterion's or else the one that people use most."`
	TraceName string   `query:"trace_name" json:"trace_name,omitzero" doc:"The root span's name."`
	FilterParameters
}

// FilterParameters is a Filter inside a query that hides its Name with one of its own.
type FilterParameters = Filter

// Filter is the scope's trace filter.
func (s AuditScope) Filter() Filter {
	filter := s.FilterParameters
	filter.Name = s.TraceName
	return filter
}

// Keeps reports whether a score or a ruling is in scope.
func (s AuditScope) Keeps(name string, dataType DataType) bool {
	return (s.Name == "" || name == s.Name) && (s.DataType == "" || dataType == s.DataType)
}

// Scope is the scores of one name, or of all if it is empty, on the traces that the filter keeps.
func (f Filter) Scope(scoreName string) AuditScope {
	scope := AuditScope{Name: scoreName, TraceName: f.Name, FilterParameters: f}
	scope.FilterParameters.Name = ""
	return scope
}

// AuditQuery asks for figures on one score name.
type AuditQuery struct {
	AuditScope
	Level    Level `query:"level" json:"level,omitzero" enum:"nominal,ordinal,interval" doc:"One of nominal, ordinal and interval. By default, from the criterion or the type."`
	Standing bool  `query:"standing" json:"standing,omitzero" doc:"true, to count a queue's people by their scores as they stand, and not by their first answers."`
}

// DisputeQuery asks for a page of disputes.
type DisputeQuery struct {
	AuditQuery
	Ruled bool   `query:"ruled" doc:"true, for every item that has a ruling, in place of the disputes that wait for one."`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"20" doc:"A whole number from 1 to 200."`
	After string `query:"after" doc:"The next of the page before."`
}

// NameUsage counts the scores of one name and type.
type NameUsage struct {
	Name     string   `json:"name"`
	DataType DataType `json:"data_type"`
	People   int      `json:"people"`
	Machines int      `json:"machines"`
}

// NameUsages lists every score name that has scores.
type NameUsages struct {
	Names []NameUsage `json:"names"`
}

// Subject says what a set of figures is about.
type Subject struct {
	Name       string     `json:"name"`
	DataType   DataType   `json:"data_type"`
	OtherTypes []DataType `json:"other_types" doc:"Other types that scores of this name have. They are left out."`
	Level      Level      `json:"level"`
	OfPairs    bool       `json:"of_pairs,omitzero" doc:"Set if the items are pairs, and the values are preferences."`
}

// Overview is how one name's values are spread, and how they moved.
type Overview struct {
	Subject
	People   Summary         `json:"people"`
	Machines Summary         `json:"machines"`
	Bins     []Bin           `json:"distribution"`
	Trend    []TrendPeriod   `json:"trend"`
	Judges   []JudgeOverview `json:"judges" doc:"Each machine by itself."`
}

// Summary is a count of scores with their mean. For booleans the mean is the
// share of true; for categories, the share of the first bin's value.
type Summary struct {
	N       int      `json:"n" doc:"Scores, of which an item may have several."`
	Mean    *float64 `json:"mean" doc:"Over those scores."`
	Items   int      `json:"items"`
	Inputs  int      `json:"inputs" doc:"Distinct inputs among the items."`
	ByInput Measured `json:"by_input" doc:"The mean when each item, and then each input, counts once."`
}

// Bin counts the scores with one value, or in one range of numbers.
type Bin struct {
	Label    string `json:"label"`
	Score    string `json:"score" doc:"The score filter that keeps these traces; empty for the bin that gathers rare categories."`
	People   int    `json:"people"`
	Machines int    `json:"machines"`
}

// TrendPeriod sums up the scores of the traces that happened in one stretch of time.
type TrendPeriod struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	People   Summary   `json:"people"`
	Machines Summary   `json:"machines"`
}

// Agreement is how far people agree with each other, and machines with them.
type Agreement struct {
	Subject
	FirstAnswers bool         `json:"first_answers" doc:"Whether people count by their first answers in the queue."`
	Items        int          `json:"items" doc:"Traces and spans that two or more people scored."`
	Ratings      int          `json:"ratings" doc:"People's scores on those items."`
	Alpha        *float64     `json:"alpha"`
	AlphaLow     *float64     `json:"alpha_low"`
	AlphaHigh    *float64     `json:"alpha_high"`
	Reading      string       `json:"reading" doc:"What alpha means here, or why there is none, in plain words."`
	Pairs        []Pair       `json:"pairs"`
	Judges       []Judge      `json:"judges"`
	Outcome      *PairOutcome `json:"outcome,omitzero" doc:"For preferences: which side won."`
}

// Figures is what the overview and the agreement calls give, for little more than the cost of one.
type Figures struct {
	Overview  Overview  `json:"overview"`
	Agreement Agreement `json:"agreement"`
}

// Comparison is how two sets of answers to the same items match.
type Comparison struct {
	Items     int        `json:"items"`
	Agreement *float64   `json:"agreement" doc:"The share of items with the same value."`
	Kappa     *float64   `json:"kappa"`
	Confusion *Confusion `json:"confusion" doc:"null past 20 distinct values."`
}

// Confusion counts items by the two values they were given.
type Confusion struct {
	Labels []Value `json:"labels"`
	Counts [][]int `json:"counts" doc:"Rows are the final label, or a pair's a; columns the judge, or b."`
}

// Pair compares two people.
type Pair struct {
	A Author `json:"a"`
	B Author `json:"b"`
	Comparison
}

// Dispute is a trace or a span that people scored differently.
type Dispute struct {
	TraceID       string    `json:"trace_id"`
	SpanID        *string   `json:"span_id"`
	SessionID     *string   `json:"session_id" doc:"null unless the dispute is over a whole session."`
	TraceName     string    `json:"trace_name"`
	StartedAt     time.Time `json:"started_at" doc:"When the trace started."`
	InputPreview  *string   `json:"input_preview"`
	OutputPreview *string   `json:"output_preview"`
	Width         float64   `json:"width" doc:"From 0 to 1: the mean distance between two people's answers, over the widest possible."`
	Scores        []Score   `json:"scores"`
	Ruling        *Ruling   `json:"ruling"`

	OtherTraceID       *string `json:"other_trace_id,omitzero" doc:"Side b, if the item is a pair."`
	OtherOutputPreview *string `json:"other_output_preview,omitzero"`
}

// DisputePage is one page of disputes, widest first.
type DisputePage struct {
	Subject
	Disputes []Dispute `json:"disputes"`
	Open     int       `json:"open"`
	Ruled    int       `json:"ruled"`
	Next     *string   `json:"next"`
}

// ReviewerReport describes each person's work on one name.
type ReviewerReport struct {
	Subject
	FirstAnswers bool            `json:"first_answers" doc:"Whether people count by their first answers in the queue."`
	Labels       []Bin           `json:"labels" doc:"The bins that each reviewer's mix counts."`
	Reviewers    []ReviewerStats `json:"reviewers"`
}

// ReviewerStats describes one person's work on one name.
type ReviewerStats struct {
	Author        Author   `json:"author"`
	Scores        int      `json:"scores"`
	Reviews       int      `json:"reviews" doc:"Queue items submitted."`
	Skips         int      `json:"skips"`
	MedianSeconds *float64 `json:"median_seconds" doc:"From claim to first submission."`
	Mix           []int    `json:"mix"`
	WithPeers     Share    `json:"with_peers" doc:"Of each pairing of their score with another person's on the same item."`
	WithRulings   Share    `json:"with_rulings"`
}

// Share is how many of N comparisons matched.
type Share struct {
	N     int      `json:"n"`
	Share *float64 `json:"share"`
}
