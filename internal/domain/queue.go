package domain

import (
	"slices"
	"time"
)

// Limits on a queue.
const (
	MaxQueueCriteria      = 50
	MaxReviewsPerItem     = 100
	MaxLeaseSeconds       = 24 * 60 * 60
	MaxInstructionsLength = 20_000
	MaxItemsPerCall       = 100_000
	DefaultRuleMaxItems   = 1000
)

// QueueSettings is what a lead decides about a queue.
type QueueSettings struct {
	Name           string     `json:"name"`
	Instructions   *string    `json:"instructions"`
	Criteria       []string   `json:"criteria"`
	ReviewsPerItem int        `json:"reviews_per_item"`
	Blind          bool       `json:"blind"`
	LeaseSeconds   int        `json:"lease_seconds"`
	Reviewers      []string   `json:"reviewers"`
	OpenToAll      bool       `json:"open_to_all" doc:"Whether reviewers who aren't named may work it too."`
	Rule           *QueueRule `json:"rule"`
	Archived       bool       `json:"archived"`
}

// DefaultQueueSettings are the settings of a new queue, before its own are applied.
func DefaultQueueSettings() QueueSettings {
	return QueueSettings{ReviewsPerItem: 1, Blind: true, LeaseSeconds: 600}
}

// QueueRule adds matching traces to a queue once they have gone quiet.
type QueueRule struct {
	Filter   Filter   `json:"filter" required:"false"`
	Sample   *float64 `json:"sample" required:"false" doc:"The share of matching traces to take, from 0 to 1."`
	MaxItems *int     `json:"max_items" required:"false" doc:"The rule stops once it has added this many; 1,000 if left out."`
}

// QueueChange makes or changes a queue. What is left out stays as it is, or takes its default.
type QueueChange struct {
	Name           *string              `json:"name,omitzero" required:"false" doc:"1 to 100 characters."`
	Instructions   *string              `json:"instructions,omitzero" maxLength:"20000" required:"false" doc:"Markdown, up to 20,000 characters."`
	Criteria       *[]string            `json:"criteria,omitzero" required:"false" doc:"1 to 50 score names."`
	ReviewsPerItem *int                 `json:"reviews_per_item,omitzero" required:"false" doc:"1 to 100; 1 by default."`
	Blind          *bool                `json:"blind,omitzero" required:"false" doc:"true by default."`
	LeaseSeconds   *int                 `json:"lease_seconds,omitzero" required:"false" doc:"1 to 86,400; 600 by default."`
	Reviewers      *[]string            `json:"reviewers,omitzero" required:"false" doc:"Author ids; empty is everyone but annotators."`
	OpenToAll      *bool                `json:"open_to_all,omitzero" required:"false" doc:"Lets every reviewer work it, beside those named. Giving reviewers alone turns it off."`
	Rule           Clearable[QueueRule] `json:"rule,omitzero" required:"false" doc:"null removes the rule."`
	Archived       *bool                `json:"archived,omitzero" required:"false"`
}

// Apply returns the settings with the change made, or why it can't be.
func (s QueueSettings) Apply(change QueueChange) (_ QueueSettings, err error) {
	assign(&s.Name, change.Name)
	assign(&s.Criteria, change.Criteria)
	assign(&s.ReviewsPerItem, change.ReviewsPerItem)
	assign(&s.Blind, change.Blind)
	assign(&s.LeaseSeconds, change.LeaseSeconds)
	if change.Reviewers != nil {
		s.Reviewers, s.OpenToAll = *change.Reviewers, false
	}
	assign(&s.OpenToAll, change.OpenToAll)
	assign(&s.Archived, change.Archived)
	if change.Instructions != nil {
		s.Instructions = Optional(*change.Instructions)
	}
	if change.Rule.Given {
		s.Rule = change.Rule.Value
		if err := OrZero(s.Rule).Filter.checkKept(); err != nil {
			return s, err
		}
	}
	s.Name, err = CleanName("name", s.Name)
	if err != nil {
		return s, err
	}
	if s.Rule != nil && s.Rule.MaxItems == nil {
		s.Rule.MaxItems = new(DefaultRuleMaxItems)
	}
	s.Reviewers = slices.Compact(slices.Sorted(slices.Values(s.Reviewers)))
	return s, s.check()
}

func isDuration(text string) bool {
	_, err := ParseDuration(text)
	return err == nil
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (s QueueSettings) check() error {
	switch {
	case len(s.Criteria) == 0 || len(s.Criteria) > MaxQueueCriteria:
		return Invalid("criteria", "must list 1 to %d score names", MaxQueueCriteria)
	case s.ReviewsPerItem < 1 || s.ReviewsPerItem > MaxReviewsPerItem:
		return Invalid("reviews_per_item", "must be a whole number from 1 to %d", MaxReviewsPerItem)
	case s.ReviewsPerItem*len(s.Criteria) > MaxScoresPerTrace:
		return Invalid(
			"reviews_per_item",
			"times the number of criteria can be at most %d, the scores that a trace holds",
			MaxScoresPerTrace,
		)
	case s.LeaseSeconds < 1 || s.LeaseSeconds > MaxLeaseSeconds:
		return Invalid("lease_seconds", "must be a whole number from 1 to %d", MaxLeaseSeconds)
	case s.Rule != nil && *s.Rule.MaxItems < 1:
		return Invalid("max_items", "must be a whole number, 1 or more")
	case s.Rule != nil && isDuration(s.Rule.Filter.Until):
		return Invalid("until", "must be a date or a time in a rule, which looks at each trace as it arrives")
	}
	for i, name := range s.Criteria {
		if err := CheckScoreName("criteria", name); err != nil {
			return err
		}
		if slices.Index(s.Criteria, name) != i {
			return Invalid("criteria", "lists %s twice", name)
		}
	}
	if err := checkSample(OrZero(s.Rule).Sample); err != nil {
		return err
	}
	return checkText("instructions", OrZero(s.Instructions), MaxInstructionsLength)
}

func checkSample(sample *float64) error {
	if sample != nil && (*sample < 0 || *sample > 1) {
		return Invalid("sample", "must be a number from 0 to 1")
	}
	return nil
}

// Admits reports whether an author may work the queue. An annotator doesn't even see one that doesn't name them.
func (s QueueSettings) Admits(authorID string) bool {
	return len(s.Reviewers) == 0 || s.OpenToAll || s.Names(authorID)
}

// Names reports whether the queue lists an author among its reviewers.
func (s QueueSettings) Names(authorID string) bool { return slices.Contains(s.Reviewers, authorID) }

// Queue is a list of traces or spans for several people to review.
type Queue struct {
	ID string `json:"id"`
	QueueSettings
	Counts    QueueCounts `json:"counts"`
	LeftForMe *int        `json:"left_for_me,omitzero" doc:"In a list: unfinished items that the caller could still review."`
	Sample    bool        `json:"sample" doc:"Whether this is generated sample data."`
	CreatedAt time.Time   `json:"created_at"`
}

// QueueCounts is a queue's progress.
type QueueCounts struct {
	Items   int `json:"items"`
	Done    int `json:"done"`
	Reviews int `json:"reviews"`
}

// Queues lists an org's queues, newest first.
type Queues struct {
	Queues []Queue `json:"queues"`
}

// NewItems fills a queue from one of: traces, spans or a filter.
type NewItems struct {
	Traces []string  `json:"traces,omitzero" required:"false" doc:"Trace ids."`
	Spans  []SpanRef `json:"spans,omitzero" required:"false"`
	Filter *Filter   `json:"filter,omitzero" required:"false"`
	Sample *float64  `json:"sample,omitzero" required:"false" doc:"With a filter: the share to take, from 0 to 1, by a hash of the trace id."`
	DryRun bool      `json:"dry_run,omitzero" required:"false" doc:"true, to count and add nothing."`
}

// SpanRef names one span.
type SpanRef struct {
	Trace string `json:"trace"`
	Span  string `json:"span"`
}

// Targets checks the request, and lists the traces and spans it names. A whole trace has no span.
func (n NewItems) Targets() (targets []SpanRef, err error) {
	if (n.Filter != nil) == (n.Traces != nil || n.Spans != nil) {
		return nil, Invalid("traces", "or spans, or else filter, is required")
	}
	if n.Filter == nil && n.Sample != nil {
		return nil, Invalid("sample", "goes with filter")
	}
	if err := OrZero(n.Filter).checkKept(); err != nil {
		return nil, err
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
	return targets, checkSample(n.Sample)
}

// Added counts the items that were new to a queue, and those it already had.
type Added struct {
	Added   int `json:"added"`
	Already int `json:"already"`
}
