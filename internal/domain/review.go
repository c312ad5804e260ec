package domain

import (
	"slices"
	"time"
)

// Item is a trace, a span or a pair in a queue, with the caller's own part in it.
type Item struct {
	ID         string     `json:"id"`
	TraceID    string     `json:"trace_id"`
	SpanID     *string    `json:"span_id"`
	SessionID  *string    `json:"session_id" doc:"null unless the item is a session, as far as trace_id."`
	Pair       *TracePair `json:"pair,omitzero" doc:"In a queue of pairs. A reviewer gets it their own way round, with a on the left, and answers it so."`
	LeaseUntil *time.Time `json:"lease_until" doc:"When the caller's lease runs out, if they hold one."`
	Reviews    int        `json:"reviews"`
	Done       bool       `json:"done"`
	Chosen     Choice     `json:"chosen"`
	SentBack   bool       `json:"sent_back" doc:"Whether a lead has sent it back to the caller, and it waits for them."`
	Note       *string    `json:"note" doc:"What a lead wrote when sending it back, or giving it, to the caller."`
	Submitted  bool       `json:"submitted" doc:"Whether the caller's review stands."`
	Answers    []Answer   `json:"answers" doc:"What the caller last submitted."`
	Current    []Answer   `json:"current,omitzero" required:"false" doc:"On claim and get: answers, with what was changed on the trace since."`
	Practice   bool       `json:"practice" doc:"Whether it is in the practice round, whose answers are not scores."`
}

// Claim is the caller's next item, or why there is none.
type Claim struct {
	Item     *Item          `json:"item"`
	Reason   *NothingLeft   `json:"reason"`
	Reviewed int            `json:"reviewed" doc:"How many items of this queue the caller has reviewed."`
	Previous *string        `json:"previous" doc:"The item that the caller last submitted."`
	Skipped  *string        `json:"skipped" doc:"The item that the caller has just skipped or flagged, for undoing that."`
	Practice *PracticeRound `json:"practice" doc:"How far the caller is, while they are in the practice round."`
}

// NothingLeft accounts for every item of a queue that has none to give the caller.
type NothingLeft struct {
	Items          int  `json:"items"`
	Done           int  `json:"done"`
	ReviewedByYou  int  `json:"reviewed_by_you" doc:"Unfinished, and waiting for other reviewers."`
	SkippedByYou   int  `json:"skipped_by_you" doc:"Unfinished, and skipped or flagged by the caller."`
	LeasedByOthers int  `json:"leased_by_others" doc:"Held by someone else, or kept for them by a lead."`
	HeldBack       int  `json:"held_back" doc:"Kept from the caller until they have been reviewed in another blind queue."`
	StillGoing     int  `json:"still_going" doc:"Sessions that will be served once they have gone quiet."`
	Paused         bool `json:"paused" doc:"Whether the caller is paused. If so, only items and done are counted."`
}

// Answer is one criterion's part of a review.
type Answer struct {
	Name    string `json:"name"`
	Value   Value  `json:"value" doc:"null is \"can't judge\"."`
	Comment string `json:"comment,omitzero" maxLength:"2000" required:"false"`
}

// AnswerTo finds the answer to one question.
func AnswerTo(answers []Answer, name string) (_ Answer, found bool) {
	place := slices.IndexFunc(answers, func(answer Answer) bool { return answer.Name == name })
	if place < 0 {
		return Answer{Name: name}, false
	}
	return answers[place], true
}

// Review is one reviewer's answers to one item.
type Review struct {
	Scores []Answer     `json:"scores" doc:"One for each of the queue's criteria."`
	Notes  []NoteAnswer `json:"notes,omitzero" required:"false" doc:"Answers to its note questions. One that is left out stays."`

	KeepValues   []string `json:"keep_values,omitzero" required:"false" doc:"Names whose value stays as it is stored."`
	KeepComments []string `json:"keep_comments,omitzero" required:"false" doc:"Names whose comment stays as it is stored."`
}

// Check refuses a review that doesn't answer each criterion exactly once.
func (r Review) Check(criteria []string) error {
	if err := checkAnswers("scores", r.Scores, criteria); err != nil {
		return err
	}
	for _, name := range criteria {
		if _, found := AnswerTo(r.Scores, name); !found {
			return Invalid("scores", "needs an answer for %s; a null value is \"can't judge\"", name)
		}
	}
	for _, name := range slices.Concat(r.KeepValues, r.KeepComments) {
		if !slices.Contains(criteria, name) {
			return Invalid("scores", "has no %q to keep", Clip(name, 64))
		}
	}
	return nil
}

func checkAnswers(field string, answers []Answer, criteria []string) error {
	for i, answer := range answers {
		if !slices.Contains(criteria, answer.Name) {
			return Invalid(field, "has %q, which is not one of this queue's criteria: %v", Clip(answer.Name, 64), criteria)
		}
		if _, repeats := AnswerTo(answers[:i], answer.Name); repeats {
			return Invalid(field, "must have one answer for each criterion, and has %s twice", answer.Name)
		}
		if err := CheckComment("comment", answer.Comment); err != nil {
			return err
		}
	}
	return nil
}

// ItemResult is an item after something was done to it.
type ItemResult struct {
	Item     Item      `json:"item"`
	Scores   []Score   `json:"scores" doc:"The scores that a submission stored."`
	Feedback *Feedback `json:"feedback" doc:"For a practice item that the caller has answered."`
}

// Reason says why an item is skipped, flagged or sent back.
type Reason struct {
	Reason string `json:"reason,omitzero" maxLength:"2000" required:"false" doc:"Up to 2,000 characters."`
	Author string `json:"author,omitzero" required:"false" doc:"For reopen: the one reviewer to send it back to. By default, all who handled it."`
}

// Unskipped counts the items that a reviewer took back.
type Unskipped struct {
	Unskipped int `json:"unskipped"`
}

// Abstention is an answer of "can't judge".
type Abstention struct {
	TraceID      string    `json:"trace_id"`
	SpanID       *string   `json:"span_id"`
	SessionID    *string   `json:"session_id"`
	OtherTraceID *string   `json:"other_trace_id,omitzero" doc:"Side b, if it was said of a pair."`
	Name         string    `json:"name"`
	Comment      *string   `json:"comment"`
	Author       Author    `json:"author"`
	QueueID      string    `json:"queue_id" doc:"The queue in which it was said, which may have been deleted since."`
	UpdatedAt    time.Time `json:"updated_at"`
}
