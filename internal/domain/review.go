package domain

import (
	"slices"
	"time"
)

// Item is a trace or a span in a queue.
type Item struct {
	ID         string     `json:"id"`
	TraceID    string     `json:"trace_id"`
	SpanID     *string    `json:"span_id"`
	LeaseUntil *time.Time `json:"lease_until" doc:"When the caller's lease runs out, if they hold one."`
	Reviews    int        `json:"reviews"`
	Done       bool       `json:"done"`
	Chosen     Choice     `json:"chosen"`
	Note       *string    `json:"note" doc:"What a lead wrote when sending it back to the caller."`
	Submitted  bool       `json:"submitted" doc:"Whether the caller's review stands."`
	Answers    []Answer   `json:"answers" doc:"What the caller last submitted."`
}

// Choice records how an item came to be in its queue.
type Choice struct {
	How    string    `json:"how" enum:"selected,span,filter,rule"`
	By     *Author   `json:"by"`
	Filter *Filter   `json:"filter"`
	Sample *float64  `json:"sample"`
	At     time.Time `json:"at"`
}

// The ways an item is chosen.
const (
	ChosenSelected = "selected"
	ChosenSpan     = "span"
	ChosenFilter   = "filter"
	ChosenRule     = "rule"
)

// Claim is the caller's next item, or why there is none.
type Claim struct {
	Item     *Item        `json:"item"`
	Reason   *NothingLeft `json:"reason"`
	Reviewed int          `json:"reviewed" doc:"How many items of this queue the caller has reviewed."`
	Previous *string      `json:"previous" doc:"The item that the caller last submitted."`
}

// NothingLeft accounts for every item of a queue that has none to give the caller.
type NothingLeft struct {
	Items          int `json:"items"`
	Done           int `json:"done"`
	ReviewedByYou  int `json:"reviewed_by_you" doc:"Unfinished, and waiting for other reviewers."`
	SkippedByYou   int `json:"skipped_by_you" doc:"Unfinished, and skipped or flagged by the caller."`
	LeasedByOthers int `json:"leased_by_others"`
}

// Answer is one criterion's part of a review.
type Answer struct {
	Name    string `json:"name"`
	Value   Value  `json:"value" doc:"null is \"can't judge\"."`
	Comment string `json:"comment,omitzero" maxLength:"2000" required:"false"`
}

// Review is one reviewer's answers to one item.
type Review struct {
	Scores []Answer `json:"scores" doc:"One for each of the queue's criteria."`

	KeepValues   []string `json:"keep_values,omitzero" required:"false" doc:"Names whose value stays as it is stored."`
	KeepComments []string `json:"keep_comments,omitzero" required:"false" doc:"Names whose comment stays as it is stored."`
}

// Check refuses a review that doesn't answer each criterion exactly once.
func (r Review) Check(criteria []string) error {
	for _, answer := range r.Scores {
		if !slices.Contains(criteria, answer.Name) {
			return Invalid("scores", "has %q, which is not one of this queue's criteria: %v", Clip(answer.Name, 64), criteria)
		}
		if err := CheckComment("comment", answer.Comment); err != nil {
			return err
		}
	}
	for _, name := range criteria {
		if !slices.ContainsFunc(r.Scores, func(answer Answer) bool { return answer.Name == name }) {
			return Invalid("scores", "needs an answer for %s; a null value is \"can't judge\"", name)
		}
	}
	for _, name := range slices.Concat(r.KeepValues, r.KeepComments) {
		if !slices.Contains(criteria, name) {
			return Invalid("scores", "has no %q to keep", Clip(name, 64))
		}
	}
	if len(r.Scores) != len(criteria) {
		return Invalid("scores", "must have one answer for each criterion, and has one twice")
	}
	return nil
}

// ItemResult is an item after something was done to it.
type ItemResult struct {
	Item   Item    `json:"item"`
	Scores []Score `json:"scores" doc:"The scores that a submission stored."`
}

// Reason says why an item is skipped, flagged or sent back.
type Reason struct {
	Reason string `json:"reason,omitzero" maxLength:"2000" required:"false" doc:"Up to 2,000 characters."`
	Author string `json:"author,omitzero" required:"false" doc:"For reopen: the one reviewer to send it back to. By default, all who handled it."`
}

// Release names the reviewer whose leases a lead takes back.
type Release struct {
	Author string `json:"author" doc:"An author's id or name."`
}

// Released counts the leases taken back.
type Released struct {
	Released int `json:"released"`
}

// WorkState is where one reviewer stands with one item.
type WorkState string

// The states of work.
const (
	Leased    WorkState = "leased"
	Submitted WorkState = "submitted"
	Skipped   WorkState = "skipped"
	Reopened  WorkState = "reopened"
)

// ItemQuery selects a page of a queue's items.
type ItemQuery struct {
	State string `query:"state" enum:"open,done,flagged" doc:"One of open, done and flagged."`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"50" doc:"A whole number from 1 to 200."`
	After string `query:"after" doc:"The next of the page before."`
}

// ItemStatus is an item as a lead sees it.
type ItemStatus struct {
	Item
	TraceName string    `json:"trace_name"`
	StartedAt time.Time `json:"started_at" doc:"When the trace started."`
	Preview   *string   `json:"input_preview"`
	Work      []Work    `json:"work"`
}

// Work is what one reviewer did with one item.
type Work struct {
	Author  Author    `json:"author"`
	State   WorkState `json:"state" enum:"leased,submitted,skipped,reopened"`
	Flagged bool      `json:"flagged"`
	Reason  *string   `json:"reason"`
	Note    *string   `json:"note" doc:"What a lead wrote when sending it back to this author."`
}

// ItemPage is one page of a queue's items, in the order they are served.
type ItemPage struct {
	Items []ItemStatus `json:"items"`
	Next  *string      `json:"next"`
}

// Progress is a queue's work, person by person.
type Progress struct {
	Reviewers []ReviewerProgress `json:"reviewers"`
	Flagged   int                `json:"flagged"`
	RuleAdded int                `json:"rule_added"`
}

// ReviewerProgress is one person's work in a queue.
type ReviewerProgress struct {
	Author    Author    `json:"author"`
	Submitted int       `json:"submitted"`
	Skipped   int       `json:"skipped"`
	Flagged   int       `json:"flagged"`
	Leases    int       `json:"leases"`
	LastAt    time.Time `json:"last_at"`
}
