package domain

import (
	"math"
	"strings"
)

// MeasureQuery says which number stands for an item.
type MeasureQuery struct {
	AuditScope
	Value string `query:"value" json:"value,omitzero" doc:"A category, to count it as 1 and every other as 0."`
}

// Measure says what a mean is of.
type Measure struct {
	Name     string   `json:"name"`
	Title    string   `json:"title" doc:"The criterion's title, or else the name."`
	DataType DataType `json:"data_type"`
	Value    Value    `json:"value" doc:"The value that counts as 1, or null if the scores are numbers."`
	IsShare  bool     `json:"is_share" doc:"Whether every item is 0 or 1."`
	Min      float64  `json:"min" doc:"The lowest that an item can be: the criterion's, or else the lowest score."`
	Max      float64  `json:"max" doc:"The highest, likewise."`
	Judge    *Author  `json:"judge" doc:"null for people's final labels."`
	Judges   []Author `json:"judges" doc:"Every machine that scored these traces."`
}

// Mean is a mean with its 95% interval.
type Mean struct {
	Mean *float64 `json:"mean"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

// AttributePrefix starts a by or a match that names an attribute.
const AttributePrefix = "attr:"

// CompareQuery asks whether one set of traces scores better than another.
type CompareQuery struct {
	MeasureQuery
	By            string  `query:"by" json:"by,omitzero" default:"version" doc:"What tells the sides apart: version, model, environment, name or attr:KEY."`
	A             string  `query:"a" json:"a,omitzero" doc:"The side to compare with, such as the last release."`
	B             string  `query:"b" json:"b,omitzero" doc:"The side in question, such as the new release."`
	Judge         string  `query:"judge" json:"judge,omitzero" doc:"A machine's id or name, to go by its scores and not by people's final labels."`
	Match         string  `query:"match" json:"match,omitzero" doc:"What makes two inputs the same: input (its text, the default) or attr:KEY."`
	Margin        float64 `query:"margin" json:"margin,omitzero" doc:"How much worse still counts as the same, in the score's units: 0.05 is five points of a share."`
	LowerIsBetter bool    `query:"lower_is_better" json:"lower_is_better,omitzero" doc:"Set if a lower mean is good news, and no criterion says so."`
	Changed       Verdict `query:"changed" json:"changed,omitzero" enum:"worse,better" doc:"List only the inputs that got worse, or better."`
	Limit         int     `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"10" doc:"How many changed inputs to list, from 1 to 200."`
	After         string  `query:"after" json:"after,omitzero" doc:"The next of the page of changed inputs before."`
}

// Clean checks the query, and trims what was typed.
func (q CompareQuery) Clean() (CompareQuery, error) {
	q.A = strings.TrimSpace(q.A)
	q.B = strings.TrimSpace(q.B)
	q.By = strings.TrimSpace(q.By)
	q.Match = strings.TrimSpace(q.Match)
	if _, err := q.Sides(); err != nil {
		return q, err
	}
	_, matchesAttribute := AttributeIn(q.Match)
	switch {
	case q.Match != "" && q.Match != "input" && !matchesAttribute:
		return q, Invalid("match", "must be input or attr:KEY")
	case q.Margin < 0 || math.IsNaN(q.Margin) || math.IsInf(q.Margin, 0):
		return q, Invalid("margin", "must be a number, 0 or more")
	}
	return q, nil
}

// AttributeIn reads the key of attr:KEY.
func AttributeIn(text string) (key string, found bool) {
	key, found = strings.CutPrefix(text, AttributePrefix)
	key = strings.TrimSpace(key)
	return key, found && key != "" && !strings.Contains(key, "=")
}

// Sides are the filters that keep each side's traces.
func (q CompareQuery) Sides() (FilterPair, error) { return q.Filter().SplitBy(q.By, q.A, q.B) }

// LabelOf names an attribute beside a side's value, since a bare 0 or 1 would read as a score.
func (q CompareQuery) LabelOf(side string) string {
	if key, isAttribute := AttributeIn(q.By); isAttribute && key != ImportKey {
		return key + " " + side
	}
	return side
}

// CompareChoices are the sides that the traces with a score could be split into.
type CompareChoices struct {
	By map[string][]string `json:"by" doc:"For each by that has two or more values, up to 50 of them, commonest first. They come from a sample of the scored traces."`
}

// Verdict is what a comparison shows of side b.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Same    Verdict = "same"
	Unknown Verdict = "unknown"
)

// Difference is how side b compares with side a.
type Difference struct {
	Measure
	A              Side     `json:"a"`
	B              Side     `json:"b"`
	Paired         bool     `json:"paired"`
	Inputs         int      `json:"inputs" doc:"The distinct inputs compared. If paired, those that both sides have."`
	Difference     *float64 `json:"difference" doc:"b less a."`
	Low            *float64 `json:"low"`
	High           *float64 `json:"high"`
	HigherIsBetter bool     `json:"higher_is_better"`
	Verdict        Verdict  `json:"verdict" enum:"better,worse,same,unknown"`
	Reading        string   `json:"reading" doc:"The verdict in plain words, or why there is none."`
	MoreInputs     *int     `json:"more_inputs" doc:"If unknown: about how many more inputs on each side would settle it."`

	GotWorse  int           `json:"got_worse" doc:"Of the inputs that both sides have."`
	GotBetter int           `json:"got_better"`
	Unchanged int           `json:"unchanged"`
	Changes   []InputChange `json:"changes" doc:"The inputs that changed most."`
	Next      *string       `json:"next"`
}

// Side is one side of a comparison.
type Side struct {
	Label string `json:"label" doc:"The side's value, after its attribute's key if it has one."`
	Mean
	Items  int `json:"items" doc:"Those in the mean. If paired, those whose input the other side has too."`
	Inputs int `json:"inputs" doc:"The distinct inputs of those items."`
	Traces int `json:"traces" doc:"All of the side's traces that have such a score."`
}

// InputChange is an input that the two sides did differently on.
type InputChange struct {
	InputPreview *string `json:"input_preview"`
	Difference   float64 `json:"difference"`
	Verdict      Verdict `json:"verdict" enum:"better,worse"`
	A            Outcome `json:"a"`
	B            Outcome `json:"b"`
}

// HasSeveralTurns reports whether either side is a session that its last trace doesn't hold all of.
func (c InputChange) HasSeveralTurns() bool { return c.A.Turns > 1 || c.B.Turns > 1 }

// MakesAPair reports whether a reviewer could judge the sides as a pair, which shows only one trace's answer for each.
func (c InputChange) MakesAPair() bool {
	return !c.HasSeveralTurns() && (c.A.OutputPreview != nil || c.B.OutputPreview != nil)
}

// Outcome is how one side did on an input, with the item that shows the change best.
type Outcome struct {
	Mean          float64 `json:"mean"`
	Items         int     `json:"items"`
	TraceID       string  `json:"trace_id"`
	SpanID        *string `json:"span_id"`
	SessionID     *string `json:"session_id"`
	Turns         int     `json:"turns" doc:"Of a session, as far as it was judged. Anything else has 1."`
	OutputPreview *string `json:"output_preview" doc:"Of a session, its last answer."`
}

// EstimateQuery asks for a judge's rate, corrected by people's labels. Its queue is the sample's, and no filter.
type EstimateQuery struct {
	MeasureQuery
	Judge string `query:"judge" json:"judge,omitzero" doc:"A machine's id or name; by default, the one that scored the most."`
}

// Estimate is what people would say of all the traces, sessions or spans that a judge scored.
type Estimate struct {
	Measure
	Of         PartKind `json:"of" enum:"trace,session,span" doc:"What the items are. Kinds are never pooled."`
	Estimate   *float64 `json:"estimate"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	PeopleOnly Mean     `json:"people_only" doc:"From the labelled items alone."`
	JudgeOnly  *float64 `json:"judge_only" doc:"The judge's mean over the labelled and the unlabelled."`
	Labelled   int      `json:"labelled" doc:"Items that were drawn at random, and have a final label."`
	Unlabelled int      `json:"unlabelled" doc:"The other items that the judge scored."`
	Waiting    int      `json:"waiting" doc:"Of the unlabelled, those that were drawn."`
	LeftOut    int      `json:"left_out" doc:"Judged items that the draw couldn't take, since they came at another time."`
	Queue      *string  `json:"queue" doc:"The id of the queue that drew the sample."`
	Reading    string   `json:"reading"`
}

// Judged is how many of the items in question the judge scored.
func (e Estimate) Judged() int { return e.Labelled + e.Unlabelled + e.LeftOut }
