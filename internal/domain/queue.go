package domain

import (
	"cmp"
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
	MaxGoldItems          = 1000
	MaxGoldShare          = 0.5
)

// QueueSettings is what a lead decides about a queue.
type QueueSettings struct {
	Name            string         `json:"name"`
	Kind            QueueKind      `json:"kind" enum:"traces,sessions,pairs"`
	Instructions    *string        `json:"instructions"`
	Criteria        []string       `json:"criteria"`
	NoteQuestions   []NoteQuestion `json:"note_questions"`
	UnfoldDocuments bool           `json:"unfold_documents"`
	ReviewsPerItem  int            `json:"reviews_per_item"`
	Blind           bool           `json:"blind"`
	LeaseSeconds    int            `json:"lease_seconds"`
	Reviewers       []string       `json:"reviewers"`
	OpenToAll       bool           `json:"open_to_all" doc:"Whether reviewers who aren't named may work it too."`
	Rule            *QueueRule     `json:"rule"`
	Archived        bool           `json:"archived"`
	Overlap         float64        `json:"overlap"`
	GoldShare       float64        `json:"gold_share"`
	PassMark        float64        `json:"pass_mark"`
	PauseRushing    bool           `json:"pause_rushing"`
	QuietSeconds    int            `json:"quiet_seconds" doc:"For sessions: how long one must have had no turn before it is served."`
}

// DefaultQueueSettings are the settings of a new queue, before its own are applied.
func DefaultQueueSettings() QueueSettings {
	return QueueSettings{
		Kind: TraceQueue, ReviewsPerItem: 1, Blind: true, LeaseSeconds: 600, Overlap: 1, PassMark: 0.8, QuietSeconds: 300,
	}
}

// QueueRule adds matching traces to a queue once they have gone quiet.
type QueueRule struct {
	Filter   Filter   `json:"filter" required:"false"`
	Sample   *float64 `json:"sample" required:"false" doc:"The share of matching traces to take, from 0 to 1."`
	Seed     Seed     `json:"seed,omitzero" required:"false" doc:"With sample: which draw to make."`
	MaxItems *int     `json:"max_items" required:"false" doc:"The rule stops once it has added this many; 1,000 if left out."`
}

// Clean checks the rule, and fills in its defaults.
func (r QueueRule) Clean() (QueueRule, error) {
	r.MaxItems = cmp.Or(r.MaxItems, new(DefaultRuleMaxItems))
	if *r.MaxItems < 1 {
		return r, Invalid("max_items", "must be a whole number, 1 or more")
	}
	if isDuration(r.Filter.Until) {
		return r, Invalid("until", "must be a date or a time in a rule, which looks at each trace as it arrives")
	}
	return r, cmp.Or(r.Filter.checkKept(), checkSample(r.Sample, r.Seed))
}

func isDuration(text string) bool {
	_, err := ParseDuration(text)
	return err == nil
}

// RulePreview asks what a rule would take of the traces that are already there.
type RulePreview struct {
	Rule  QueueRule `json:"rule"`
	Queue string    `json:"queue,omitzero" required:"false" doc:"The queue that would have the rule, unless it is new."`
	Kind  QueueKind `json:"kind,omitzero" required:"false" doc:"For a new queue: its kind."`
}

// QueueChange makes or changes a queue. What is left out stays as it is, or takes its default.
type QueueChange struct {
	Kind            *QueueKind           `json:"kind,omitzero" required:"false" enum:"traces,sessions,pairs" doc:"What its items are; traces by default."`
	QuietSeconds    *int                 `json:"quiet_seconds,omitzero" required:"false" doc:"For sessions: how long one must have had no turn before it is served; 300 by default."`
	Name            *string              `json:"name,omitzero" required:"false" doc:"1 to 100 characters."`
	Instructions    *string              `json:"instructions,omitzero" maxLength:"20000" required:"false" doc:"Markdown, up to 20,000 characters."`
	Criteria        *[]string            `json:"criteria,omitzero" required:"false" doc:"Up to 50 score names, in the order they are asked. Needed unless there are note_questions."`
	NoteQuestions   *[]NoteQuestion      `json:"note_questions,omitzero" required:"false" doc:"Up to 10 questions whose answers are kept as notes."`
	UnfoldDocuments *bool                `json:"unfold_documents,omitzero" required:"false" doc:"true, for retrieved documents to start unfolded."`
	ReviewsPerItem  *int                 `json:"reviews_per_item,omitzero" required:"false" doc:"1 to 100; 1 by default."`
	Blind           *bool                `json:"blind,omitzero" required:"false" doc:"true by default."`
	LeaseSeconds    *int                 `json:"lease_seconds,omitzero" required:"false" doc:"1 to 86,400; 600 by default."`
	Reviewers       *[]string            `json:"reviewers,omitzero" required:"false" doc:"Author ids; empty is everyone but annotators."`
	OpenToAll       *bool                `json:"open_to_all,omitzero" required:"false" doc:"Lets every reviewer work it, beside those named. Giving reviewers alone turns it off."`
	Rule            Clearable[QueueRule] `json:"rule,omitzero" required:"false" doc:"null removes the rule."`
	Archived        *bool                `json:"archived,omitzero" required:"false"`
	Overlap         *float64             `json:"overlap,omitzero" required:"false" doc:"The share of items that get reviews_per_item, from 0 to 1; the rest get one review. 1 by default."`
	GoldShare       *float64             `json:"gold_share,omitzero" required:"false" doc:"The share of a reviewer's items that are gold, up to 0.5; 0 by default."`
	PassMark        *float64             `json:"pass_mark,omitzero" required:"false" doc:"The share of practice and gold answers that must be right; 0.8 by default."`
	PauseRushing    *bool                `json:"pause_rushing,omitzero" required:"false" doc:"true, to pause a person who keeps answering faster than the text can be read."`
}

// Apply returns the settings with the change made, or why it can't be.
func (s QueueSettings) Apply(change QueueChange) (_ QueueSettings, err error) {
	assign(&s.Name, change.Name)
	assign(&s.Kind, change.Kind)
	assign(&s.QuietSeconds, change.QuietSeconds)
	assign(&s.Criteria, change.Criteria)
	assign(&s.NoteQuestions, change.NoteQuestions)
	assign(&s.UnfoldDocuments, change.UnfoldDocuments)
	assign(&s.ReviewsPerItem, change.ReviewsPerItem)
	assign(&s.Blind, change.Blind)
	assign(&s.LeaseSeconds, change.LeaseSeconds)
	if change.Reviewers != nil {
		s.Reviewers = *change.Reviewers
		s.OpenToAll = false
	}
	assign(&s.OpenToAll, change.OpenToAll)
	assign(&s.Archived, change.Archived)
	assign(&s.Overlap, change.Overlap)
	assign(&s.GoldShare, change.GoldShare)
	assign(&s.PassMark, change.PassMark)
	assign(&s.PauseRushing, change.PauseRushing)
	if s.ReviewsPerItem == 1 && change.Overlap == nil {
		s.Overlap = 1
	}
	if change.Instructions != nil {
		s.Instructions = Optional(*change.Instructions)
	}
	if change.Rule.Given {
		s.Rule = nil
	}
	if change.Rule.Value != nil {
		rule, err := change.Rule.Value.Clean()
		if err != nil {
			return s, err
		}
		s.Rule = &rule
	}
	s.NoteQuestions, err = s.cleanNoteQuestions()
	if err != nil {
		return s, err
	}
	s.Reviewers = slices.Compact(slices.Sorted(slices.Values(s.Reviewers)))
	s.Name, err = CleanName("name", s.Name)
	return s, cmp.Or(err, s.checkKind(), s.checkCriteria(), s.checkNumbers(),
		checkText("instructions", OrZero(s.Instructions), MaxInstructionsLength))
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (s QueueSettings) checkCriteria() error {
	if len(s.Criteria)+len(s.NoteQuestions) == 0 {
		return Invalid("criteria", "can't be empty: choose at least one")
	}
	if len(s.Criteria) > MaxQueueCriteria {
		return Invalid("criteria", "can be up to %d", MaxQueueCriteria)
	}
	for i, name := range s.Criteria {
		if err := CheckScoreName("criteria", name); err != nil {
			return err
		}
		if slices.Index(s.Criteria, name) != i {
			return Invalid("criteria", "lists %s twice", name)
		}
	}
	return nil
}

func (s QueueSettings) checkNumbers() error {
	switch {
	case s.ReviewsPerItem < 1 || s.ReviewsPerItem > MaxReviewsPerItem:
		return Invalid("reviews_per_item", "must be a whole number from 1 to %d", MaxReviewsPerItem)
	case s.ReviewsPerItem*len(s.Criteria) > MaxScoresPerTrace:
		return Invalid("reviews_per_item",
			"times the number of criteria can be at most %d, the scores that a trace holds", MaxScoresPerTrace)
	case s.LeaseSeconds < 1 || s.LeaseSeconds > MaxLeaseSeconds:
		return Invalid("lease_seconds", "must be a whole number from 1 to %d", MaxLeaseSeconds)
	case s.Overlap < 1 && s.ReviewsPerItem == 1:
		return Invalid("overlap", "needs 2 or more reviews for each item, since the other items get one")
	case s.GoldShare < 0 || s.GoldShare > MaxGoldShare:
		return Invalid("gold_share", "must be from 0 to %v, which is half of the items", MaxGoldShare)
	case s.MixesGold() && !s.Blind:
		return Invalid("gold_share", "needs a blind queue, or reviewers could tell gold items from the rest")
	}
	return cmp.Or(checkShare("overlap", s.Overlap), checkShare("pass_mark", s.PassMark))
}

func checkShare(field string, share float64) error {
	if share >= 0 && share <= 1 {
		return nil
	}
	return Invalid(field, "must be a number from 0 to 1")
}

// Admits reports whether an author may work the queue. An annotator doesn't even see one that doesn't name them.
func (s QueueSettings) Admits(authorID string) bool {
	return len(s.Reviewers) == 0 || s.OpenToAll || s.Names(authorID)
}

// Names reports whether the queue lists an author among its reviewers.
func (s QueueSettings) Names(authorID string) bool { return slices.Contains(s.Reviewers, authorID) }

// IsOpenTo is Admits, for an author whose scopes haven't been checked.
func (s QueueSettings) IsOpenTo(authorID string, scopes Permissions) bool {
	if (Caller{Scopes: scopes}).IsAnnotator() {
		return s.Names(authorID)
	}
	return scopes.Allow(ToWorkQueues) && s.Admits(authorID)
}

// MixesGold reports whether gold items are dealt among the ordinary ones.
func (s QueueSettings) MixesGold() bool { return s.GoldShare > 0 }

// Queue is a list of traces or spans for several people to review.
type Queue struct {
	ID string `json:"id"`
	QueueSettings
	Counts    QueueCounts `json:"counts" doc:"In a queue that mixes in gold, a reviewer gets counts of their own work."`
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

// Queues lists a project's queues, newest first.
type Queues struct {
	Queues []Queue `json:"queues"`
}
