package domain

import "time"

// WorkState is where one reviewer stands with one item.
type WorkState string

// The states of work.
const (
	Leased    WorkState = "leased"
	Submitted WorkState = "submitted"
	Skipped   WorkState = "skipped"
	Reopened  WorkState = "reopened"  // sent back, and waiting for them
	Given     WorkState = "given"     // by a lead, and waiting for them
	Replaced  WorkState = "replaced"  // sent back, then given to someone else
	SetAside  WorkState = "set_aside" // with the rest of their work
	Practiced WorkState = "practiced"
)

// Awaited reports whether the item is kept for this reviewer.
func (s WorkState) Awaited() bool { return s == Reopened || s == Given }

// Handled reports whether the reviewer is through with the item.
func (s WorkState) Handled() bool {
	return s == Submitted || s == Skipped || s == Replaced || s == SetAside || s == Practiced
}

// ItemQuery selects a page of a queue's items.
type ItemQuery struct {
	State string `query:"state" enum:"open,done,flagged,stuck,waiting,cant_judge,gold" doc:"One of open, done, flagged, stuck, waiting, cant_judge and gold."`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"50" doc:"A whole number from 1 to 200."`
	After string `query:"after" doc:"The next of the page before."`
}

// ItemStatus is an item as a lead sees it.
type ItemStatus struct {
	Item
	TraceName string    `json:"trace_name"`
	StartedAt time.Time `json:"started_at" doc:"When the trace started."`
	Preview   *string   `json:"input_preview"`
	Needed    int       `json:"needed" doc:"How many reviews it needs."`
	Stuck     bool      `json:"stuck" doc:"Whether it can't be finished until a lead does something."`
	Drawn     *Choice   `json:"drawn" doc:"The first filter or rule that drew it. null if it was only picked by hand."`
	Gold      *Gold     `json:"gold"`
	Work      []Work    `json:"work"`
}

// Work is what one reviewer did with one item.
type Work struct {
	Author  Author    `json:"author"`
	State   WorkState `json:"state" enum:"leased,submitted,skipped,reopened,given,replaced,set_aside,practiced"`
	Flagged bool      `json:"flagged"`
	Reason  *string   `json:"reason"`
	Note    *string   `json:"note" doc:"What a lead wrote when sending it back, or giving it, to this author."`
	Answers []Answer  `json:"answers" doc:"What they last submitted in this queue."`
	Missed  []string  `json:"missed" doc:"On a gold item: the questions that they first answered wrongly."`
}

// ItemPage is one page of a queue's items, in the order they are served.
type ItemPage struct {
	Items []ItemStatus `json:"items"`
	Next  *string      `json:"next"`
}

// Release names the reviewer whose leases a lead takes back.
type Release struct {
	Author string `json:"author" doc:"An author's id or name."`
}

// Released counts the leases taken back.
type Released struct {
	Released int `json:"released"`
}

// MaxItemsGiven bounds one handover.
const MaxItemsGiven = 1000

// Handover gives items to one reviewer, in place of anyone whom they were waiting for.
type Handover struct {
	Items  []string `json:"items" doc:"1 to 1,000 item ids."`
	Author string   `json:"author,omitzero" required:"false" doc:"An author's id or name. Left out, the items go to whoever claims them."`
	Note   string   `json:"note,omitzero" maxLength:"2000" required:"false" doc:"For that author to read."`
}

// Check refuses too few items, too many, or too long a note.
func (h Handover) Check() error {
	if len(h.Items) == 0 || len(h.Items) > MaxItemsGiven {
		return Invalid("items", "must list 1 to %d item ids", MaxItemsGiven)
	}
	return CheckComment("note", h.Note)
}

// HandedOver counts the items given, and those passed over because that author had reviewed them.
type HandedOver struct {
	Given           int `json:"given"`
	AlreadyReviewed int `json:"already_reviewed"`
}

// Moved counts the reviews that were set aside, or restored.
type Moved struct {
	Reviews int `json:"reviews"`
}

// PauseReason is why a queue gives a reviewer nothing more.
type PauseReason string

// The reasons.
const (
	PausedForAccuracy PauseReason = "accuracy"
	PausedForSpeed    PauseReason = "speed"
	PausedForPractice PauseReason = "practice"
)

// InWords says the reason to a person.
func (r PauseReason) InWords() string {
	switch r {
	case PausedForAccuracy:
		return "clearly below the pass mark on gold items"
	case PausedForSpeed:
		return "answering faster than the text can be read"
	default:
		return "didn’t pass the practice round"
	}
}

// Progress is a queue's work, person by person. Gold and practice answers count only in accuracy.
type Progress struct {
	Reviewers   []ReviewerProgress `json:"reviewers"`
	NotStarted  []Author           `json:"not_started,omitempty" doc:"Those it names who have had no item yet, if any."`
	Annotators  int                `json:"annotators" doc:"How many of those whom it names are annotators."`
	Flagged     int                `json:"flagged"`
	Stuck       int                `json:"stuck"`
	HeldBack    []HeldBack         `json:"held_back,omitempty" doc:"The blind queues that items wait for, if any."`
	Waiting     int                `json:"waiting" doc:"Items that were sent back or given to someone."`
	CantJudge   int                `json:"cant_judge" doc:"Items with an answer of \"can't judge\"."`
	Gold        int                `json:"gold" doc:"Gold items, with those for practice."`
	Practice    int                `json:"practice"`
	RuleAdded   int                `json:"rule_added"`
	ReviewsLeft int                `json:"reviews_left"`
	Pace        *Pace              `json:"pace" doc:"null when nothing is left, items are stuck, or too little was reviewed in the last week."`
}

// HeldBack counts the items that are kept from one reviewer or more until they have reviewed them in a blind queue.
type HeldBack struct {
	QueueID   string `json:"queue_id"`
	QueueName string `json:"queue_name"`
	Items     int    `json:"items"`
}

// Pace is how fast a queue is being reviewed.
type Pace struct {
	ReviewsPerDay float64   `json:"reviews_per_day"`
	FinishesAt    time.Time `json:"finishes_at"`
}

// Standing is whether a reviewer needs a lead's attention, or has had it.
type Standing struct {
	Author   Author       `json:"author"`
	Paused   *PauseReason `json:"paused" doc:"Why, if they are: accuracy, speed or practice."`
	Rushing  bool         `json:"rushing" doc:"Whether most of their recent answers came faster than the text can be read."`
	SetAside bool         `json:"set_aside"`
}

// NeedsAttention reports whether a lead has yet to decide about this reviewer.
func (s Standing) NeedsAttention() bool { return !s.SetAside && (s.Paused != nil || s.Rushing) }

// ReviewerProgress is one person's work in a queue.
type ReviewerProgress struct {
	Standing
	Submitted int       `json:"submitted"`
	Skipped   int       `json:"skipped"`
	Flagged   int       `json:"flagged"`
	Leases    int       `json:"leases"`
	LastAt    time.Time `json:"last_at"`
	Accuracy  *Accuracy `json:"accuracy"`

	PracticePassed   bool `json:"practice_passed"`
	PracticeFailures int  `json:"practice_failures" doc:"How many tries of the practice round they have failed."`
}

// Waiting is what waits for the caller in the queues that aren't archived.
type Waiting struct {
	ToReview  []QueueToReview  `json:"to_review" doc:"The queues that have work for the caller, or have paused them."`
	ToResolve []QueueToResolve `json:"to_resolve" doc:"The queues that need a lead. Empty without traces:read."`
}

// QueueToReview is a reviewer's work in one queue.
type QueueToReview struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Left     int    `json:"left" doc:"With those that were sent back or given."`
	SentBack int    `json:"sent_back"`
	Given    int    `json:"given"`
	Paused   bool   `json:"paused"`
}

// QueueToResolve is what a lead has to deal with in one queue.
type QueueToResolve struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Flagged   int        `json:"flagged"`
	Stuck     int        `json:"stuck"`
	Reviewers []Standing `json:"reviewers" doc:"Those who are paused or rushing."`
}

// The events in the history that queues record. Those about a reviewer have the queue's name as their new value.
const (
	OpCantJudge       HistoryOp = "cant_judge"
	OpReviewerPaused  HistoryOp = "reviewer_paused"
	OpReviewerResumed HistoryOp = "reviewer_resumed"
	OpWorkSetAside    HistoryOp = "work_set_aside"
	OpWorkRestored    HistoryOp = "work_restored"
)
