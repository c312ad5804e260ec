package domain

import (
	"regexp"
	"slices"
	"time"
)

// Limits on scores and corrections.
const (
	MaxScoresPerTrace   = 200
	MaxCommentLength    = 2000
	MaxCorrectionLength = 100_000
)

// Score is one author's judgement of a trace, a span or a session, under one name.
type Score struct {
	ID           string    `json:"id"`
	TraceID      string    `json:"trace_id"`
	SpanID       *string   `json:"span_id"`
	SessionID    *string   `json:"session_id" doc:"null unless it judges a session, of which trace_id is the last turn judged."`
	OtherTraceID *string   `json:"other_trace_id,omitzero" doc:"Side b, where a dispute or an export lists a preference as a score."`
	Name         string    `json:"name"`
	DataType     DataType  `json:"data_type" enum:"numeric,boolean,categorical"`
	Value        Value     `json:"value"`
	Comment      *string   `json:"comment"`
	Source       string    `json:"source" enum:"human,api"`
	Author       Author    `json:"author"`
	CreatedAt    time.Time `json:"created_at"`
	UpdatedAt    time.Time `json:"updated_at"`
}

// Source is what a score by this kind of author says it came from.
func (k AuthorKind) Source() string {
	if k == Person {
		return "human"
	}
	return "api"
}

// Judgement is what setting a score, or making a ruling, takes.
type Judgement struct {
	Name      string   `json:"name" doc:"1 to 64 of A-Z a-z 0-9 . - _"`
	Value     Value    `json:"value" doc:"A finite number, a boolean, or a category of 1 to 128 characters."`
	SpanID    string   `json:"span_id,omitzero" required:"false" doc:"A span of this trace, to judge it and not the whole trace."`
	SessionID string   `json:"session_id,omitzero" required:"false" doc:"This trace's session, to judge it up to this turn."`
	Comment   string   `json:"comment,omitzero" maxLength:"2000" required:"false" doc:"Up to 2,000 characters."`
	DataType  DataType `json:"data_type,omitzero" required:"false" enum:"numeric,boolean,categorical" doc:"Must match the value."`
}

var scoreName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// CheckScoreName refuses what can't name a score.
func CheckScoreName(field, name string) error {
	if !scoreName.MatchString(name) {
		return Invalid(field, "must be 1 to 64 of the characters A-Z a-z 0-9 . - _")
	}
	return nil
}

// CheckComment refuses a comment, or a reason, that is too long to keep.
func CheckComment(field, comment string) error { return checkText(field, comment, MaxCommentLength) }

// Clean checks the judgement, and puts its span id in lower case.
func (j Judgement) Clean() (Judgement, error) {
	if err := CheckScoreName("name", j.Name); err != nil {
		return j, err
	}
	if err := j.Value.Check(); err != nil {
		return j, err
	}
	if j.DataType != "" && j.DataType != j.Value.Type {
		return j, Invalid("data_type", "must be numeric, boolean or categorical, and match the value, which is %s",
			j.Value.Type)
	}
	if err := cleanPart(&j.SpanID, &j.SessionID); err != nil {
		return j, err
	}
	return j, CheckComment("comment", j.Comment)
}

// ScoreQuery selects a page of scores.
type ScoreQuery struct {
	Name   string `query:"name" json:"name,omitzero" doc:"A score name."`
	Trace  string `query:"trace" json:"trace,omitzero" doc:"A trace id: 32 hex characters."`
	Author string `query:"author" json:"author,omitzero" doc:"An author's id or name, or me."`
	Limit  int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"100" doc:"A whole number from 1 to 200."`
	After  string `query:"after" json:"after,omitzero" doc:"The next of the page before."`
}

// ScorePage is one page of scores, by id.
type ScorePage struct {
	Scores      []Score `json:"scores"`
	Next        *string `json:"next"`
	SnapshotSeq int64   `json:"snapshot_seq" doc:"Follow the changes after this seq to stay current. The same on every page."`
}

// ChangeOp is the kind of a change in the feed.
type ChangeOp string

// The kinds of change.
const (
	ScoreUpserted ChangeOp = "score_upserted"
	ScoreDeleted  ChangeOp = "score_deleted"
	TraceDeleted  ChangeOp = "trace_deleted"
	TraceExpired  ChangeOp = "trace_expired"
)

// Change is one entry of an org's feed.
type Change struct {
	Seq     int64     `json:"seq"`
	Op      ChangeOp  `json:"op" enum:"score_upserted,score_deleted,trace_deleted,trace_expired"`
	TraceID string    `json:"trace_id"`
	ScoreID *string   `json:"score_id"`
	Score   *Score    `json:"score"`
	At      time.Time `json:"at"`
}

// ChangeQuery selects a page of the feed.
type ChangeQuery struct {
	After int64 `query:"after" json:"after,omitzero" minimum:"0" doc:"A seq, 0 or more: the next of the page before, or a snapshot_seq."`
	Limit int   `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"1000" default:"500" doc:"A whole number from 1 to 1000."`
}

// ChangePage is one page of the feed, oldest first.
type ChangePage struct {
	Changes []Change `json:"changes"`
	Next    int64    `json:"next"`
}

// Ruling is a lead's final word on one name of a trace, a span or a session.
type Ruling struct {
	TraceID      string    `json:"trace_id"`
	SpanID       *string   `json:"span_id"`
	SessionID    *string   `json:"session_id" doc:"null unless it judges a session, of which trace_id is the last turn judged."`
	OtherTraceID *string   `json:"other_trace_id,omitzero" doc:"Side b, if it judges a pair."`
	Name         string    `json:"name"`
	DataType     DataType  `json:"data_type" enum:"numeric,boolean,categorical"`
	Value        Value     `json:"value"`
	Comment      *string   `json:"comment"`
	Author       Author    `json:"author"`
	UpdatedAt    time.Time `json:"updated_at"`
}

// Correction is the answer that one author expected of a trace or a span.
type Correction struct {
	TraceID   string    `json:"trace_id"`
	SpanID    *string   `json:"span_id"`
	Text      string    `json:"text"`
	Author    Author    `json:"author"`
	UpdatedAt time.Time `json:"updated_at"`
}

// NewCorrection sets the caller's correction.
type NewCorrection struct {
	SpanID string `json:"span_id,omitzero" required:"false"`
	Text   string `json:"text" maxLength:"100000" doc:"1 to 100,000 characters."`
}

// Clean checks the correction, and puts its span id in lower case.
func (c NewCorrection) Clean() (_ NewCorrection, err error) {
	c.SpanID, err = ParseOptionalSpanID("span_id", c.SpanID)
	if err != nil {
		return c, err
	}
	if c.Text == "" {
		return c, Invalid("text", "is required: 1 to %d characters", MaxCorrectionLength)
	}
	return c, checkText("text", c.Text, MaxCorrectionLength)
}

// Annotations is all that has been said of one trace, as far as the caller may see it.
type Annotations struct {
	Scores      []Score      `json:"scores"`
	Corrections []Correction `json:"corrections"`
	Rulings     []Ruling     `json:"rulings"`
	Blind       bool         `json:"blind" doc:"Whether a blind queue hides other authors' work from the caller."`
}

// ScoreName is a name in use, with what a control for it needs.
type ScoreName struct {
	Name      string     `json:"name"`
	DataType  DataType   `json:"data_type" enum:"numeric,boolean,categorical"`
	Values    []Value    `json:"values" doc:"Up to 12 distinct values given lately, in order."`
	Criterion *Criterion `json:"criterion"`

	TraceNames []string `json:"trace_names,omitzero" required:"false" doc:"If queues ask it of only a few kinds of trace, their names."`
}

// Suits reports whether this is a usual question for a trace of some name.
func (n ScoreName) Suits(traceName string) bool {
	return len(n.TraceNames) == 0 || slices.Contains(n.TraceNames, traceName)
}

// ScoreNameQuery asks for the names in use.
type ScoreNameQuery struct {
	Viewpoint
	All  bool   `query:"all"  doc:"true, for older names too, up to 200. It needs traces:read."`
	With string `query:"with" doc:"A name to list however old it is. It needs traces:read."`
}

// ScoreNames lists every criterion, then the other names used lately.
type ScoreNames struct {
	Names []ScoreName `json:"names"`
}
