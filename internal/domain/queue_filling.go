package domain

import (
	"cmp"
	"encoding/json"
	"time"
)

// NewItems fills a queue from one of: traces, spans, sessions, a filter, pairs or compare.
type NewItems struct {
	Traces    []string    `json:"traces,omitzero" required:"false" doc:"Trace ids."`
	Spans     []SpanRef   `json:"spans,omitzero" required:"false"`
	Sessions  []string    `json:"sessions,omitzero" required:"false" doc:"Session ids, for a queue of sessions."`
	Filter    *Filter     `json:"filter,omitzero" required:"false"`
	SpansWith string      `json:"spans_with,omitzero" required:"false" doc:"With filter: a score's name, to take its traces' spans that have that score, in place of the traces."`
	Pairs     []TracePair `json:"pairs,omitzero" required:"false"`
	Compare   *FilterPair `json:"compare,omitzero" required:"false" doc:"Two filters, whose traces are paired by their input."`
	Sample    *float64    `json:"sample,omitzero" required:"false" doc:"With filter or compare: the share to take, from 0 to 1, by a hash of the trace id or the input."`
	Seed      Seed        `json:"seed,omitzero" required:"false" doc:"With sample: a number or a word. Each seed makes a different draw, and the same one each time."`
	DryRun    bool        `json:"dry_run,omitzero" required:"false" doc:"true, to count and add nothing."`
}

// SpanRef names one span.
type SpanRef struct {
	Trace string `json:"trace"`
	Span  string `json:"span"`
}

// Targets checks the request, and lists the traces and spans it names. A whole trace has no span.
func (n NewItems) Targets() (targets []SpanRef, err error) {
	if n.Pairs != nil || n.Compare != nil {
		return nil, Invalid("pairs", "and compare need a queue whose kind is pairs")
	}
	namesSome := n.Traces != nil || n.Spans != nil || n.Sessions != nil
	hasFilter := n.Filter != nil
	if namesSome == hasFilter {
		return nil, Invalid("traces", "or spans or sessions, or else filter, is required")
	}
	if !hasFilter && n.Sample != nil {
		return nil, Invalid("sample", "goes with filter")
	}
	if !hasFilter && n.SpansWith != "" {
		return nil, Invalid("spans_with", "goes with filter")
	}
	for _, id := range n.Traces {
		id, err = ParseTraceID("traces", id)
		if err != nil {
			return nil, err
		}
		targets = append(targets, SpanRef{Trace: id})
	}
	for _, ref := range n.Spans {
		ref.Trace, err = ParseTraceID("spans.trace", ref.Trace)
		if err != nil {
			return nil, err
		}
		ref.Span, err = ParseSpanID("spans.span", ref.Span)
		if err != nil {
			return nil, err
		}
		targets = append(targets, ref)
	}
	return targets, cmp.Or(OrZero(n.Filter).checkKept(), checkSample(n.Sample, n.Seed))
}

// CheckPairs checks a request to a queue of pairs.
func (n NewItems) CheckPairs() error {
	hasOthers := n.Traces != nil || n.Spans != nil || n.Sessions != nil || n.Filter != nil || n.SpansWith != ""
	switch {
	case hasOthers || (n.Pairs == nil) == (n.Compare == nil):
		return Invalid("pairs", "or else compare is required, and nothing more, since this is a queue of pairs")
	case n.Compare == nil && n.Sample != nil:
		return Invalid("sample", "goes with compare")
	}
	sides := OrZero(n.Compare)
	return cmp.Or(sides.A.checkKept(), sides.B.checkKept(), checkSample(n.Sample, n.Seed))
}

// MaxSeedLength bounds a seed.
const MaxSeedLength = 64

// Seed picks one of the many samples of a given size. In JSON it is a number or a string, and 7 is the same as "7".
type Seed string

// UnmarshalJSON reads a number or a string.
func (s *Seed) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, (*string)(s)) == nil {
		return nil
	}
	if json.Unmarshal(data, &number) != nil {
		return Invalid("seed", "must be a number or a string")
	}
	*s = Seed(number)
	return nil
}

func checkSample(sample *float64, seed Seed) error {
	if sample == nil && seed != "" {
		return Invalid("seed", "goes with sample")
	}
	return cmp.Or(checkShare("sample", OrZero(sample)), checkText("seed", string(seed), MaxSeedLength))
}

// Added counts the items that were new to a queue, and those it already had.
type Added struct {
	Added     int        `json:"added"`
	Already   int        `json:"already"`
	Unmatched *Unmatched `json:"unmatched,omitzero" doc:"With compare: the traces that are in no pair."`
}

// Choice records how an item came to be in its queue.
type Choice struct {
	How     string      `json:"how" enum:"selected,span,filter,rule,compare"`
	By      *Author     `json:"by"`
	Filter  *Filter     `json:"filter"`
	Compare *FilterPair `json:"compare,omitzero"`
	Sample  *float64    `json:"sample"`
	Seed    Seed        `json:"seed,omitzero" required:"false"`
	At      time.Time   `json:"at"`
}

// The ways an item is chosen.
const (
	ChosenSelected = "selected"
	ChosenSpan     = "span"
	ChosenFilter   = "filter"
	ChosenRule     = "rule"
	ChosenCompare  = "compare"
)
