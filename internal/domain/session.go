package domain

import "time"

// Session sums up the traces that share a session id. Each is a turn, and they are in order of start.
type Session struct {
	ID            string    `json:"id"`
	Turns         int       `json:"turns"`
	StartedAt     time.Time `json:"started_at"`
	EndedAt       time.Time `json:"ended_at"`
	ErrorCount    int       `json:"error_count" doc:"Spans that failed, in all turns."`
	InputTokens   int64     `json:"input_tokens"`
	OutputTokens  int64     `json:"output_tokens"`
	InputPreview  *string   `json:"input_preview" doc:"Of the first turn."`
	OutputPreview *string   `json:"output_preview" doc:"Of the last turn."`
	UserID        *string   `json:"user_id"`
	LastTraceID   string    `json:"last_trace_id"`
	Sample        bool      `json:"sample" doc:"Whether this is generated sample data."`
}

// SessionQuery selects a page of sessions.
type SessionQuery struct {
	Filter
	View   string `query:"view" json:"view,omitzero" doc:"A saved view's name or id, for its filters and sort. Others that are given go on top."`
	Sort   Sort   `query:"sort" json:"sort,omitzero" enum:"received,started,duration,tokens" doc:"The order, largest first: received (the default), or the whole session's started, duration or tokens."`
	Limit  int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"50" doc:"A whole number from 1 to 200."`
	Before string `query:"before" json:"before,omitzero" doc:"The older of the page before."`
	Scores bool   `query:"scores" json:"scores,omitzero" doc:"true, to list each session's own scores with it."`
}

// ListedSession is a session in a list, with its scores if they were asked for.
type ListedSession struct {
	Session
	Scores []Score    `json:"scores,omitzero"`
	Match  *TurnMatch `json:"match,omitzero" doc:"With q, a passage in the first turn that has the words."`
}

// TurnMatch is a passage that a search found in one of a session's turns.
type TurnMatch struct {
	TraceID string `json:"trace_id"`
	Match
}

// SessionPage is one page of sessions. Unless it is sorted, the one whose matching turn came last is first.
type SessionPage struct {
	Sessions []ListedSession `json:"sessions"`
	Older    *string         `json:"older"`
}

// SessionRef names a session: all of it, or as far as one turn.
type SessionRef struct {
	Session string `query:"session" json:"session,omitzero" doc:"A session id."`
	Through string `query:"through" json:"through,omitzero" doc:"A turn's trace id, to leave out the turns after it."`
}

// SessionView is a session, as someone is to see it.
type SessionView struct {
	SessionRef
	Viewpoint
}

// TurnQuery selects a page of a session's turns.
type TurnQuery struct {
	SessionView
	At      string `query:"at" json:"at,omitzero" doc:"The turn to read from: its number, from 1, or its trace id."`
	Context int    `query:"context" json:"context,omitzero" minimum:"0" maximum:"50" doc:"How many turns before that one to give too, up to 50."`
	Limit   int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"50" default:"25" doc:"How many turns to give from that one on, from 1 to 50."`
}

// Verdicts are the scores and rulings of a session or a turn, as far as the caller may see them.
type Verdicts struct {
	Scores  []Score  `json:"scores"`
	Rulings []Ruling `json:"rulings"`
	Blind   bool     `json:"blind" doc:"Whether a blind queue hides other authors' work from the caller."`
}

// JudgedSession is a session, with what has been said of it as a whole.
type JudgedSession struct {
	Session Session `json:"session"`
	Verdicts
}

// TurnPage is a stretch of a session. It is shorter than was asked for if its turns are very large.
type TurnPage struct {
	JudgedSession
	Turns  []Turn `json:"turns"`
	At     int    `json:"at" doc:"The number of the turn that was asked for."`
	Next   *int   `json:"next" doc:"The number of the turn after these, to give as at."`
	Failed []int  `json:"failed" doc:"The numbers of all the session's turns that have an error."`
}

// Turn is one trace of a session. Its story leaves out the messages that earlier turns hold.
type Turn struct {
	Number int   `json:"number" doc:"From 1, in order of start."`
	Trace  Trace `json:"trace"`
	Story
	Verdicts
}

// Story is what happened in a trace: the question, the steps taken, and the answer.
type Story struct {
	Conversation Conversation `json:"conversation"`
	AnswerRole   string       `json:"answer_role" doc:"Who wrote the output, if it is a bare value."`
	Steps        []Step       `json:"steps" doc:"Tool calls, retrievals and failures. In a turn, they have no attributes."`
	LastCall     *Span        `json:"last_call" doc:"The last model call, unless that is the span that holds the question."`

	OtherText        []OtherText `json:"other_text,omitzero" doc:"Looked for if the question or the answer is missing."`
	SpansNotSearched int         `json:"spans_not_searched,omitzero" doc:"How many later spans may have more other_text."`
}

// Step is a span between a trace's question and its answer, or a run of them that is left out.
type Step struct {
	Span          `json:"span,omitzero"`
	LeftOut       int `json:"left_out,omitzero" doc:"In place of span: how many steps are left out here."`
	LeftOutFailed int `json:"left_out_failed,omitzero"`
}

// SessionJudgement is what scoring a whole session takes.
type SessionJudgement struct {
	Session  string   `json:"session" doc:"A session id."`
	Name     string   `json:"name" doc:"1 to 64 of A-Z a-z 0-9 . - _"`
	Value    Value    `json:"value" doc:"A finite number, a boolean, or a category of 1 to 128 characters."`
	Comment  string   `json:"comment,omitzero" maxLength:"2000" required:"false" doc:"Up to 2,000 characters."`
	DataType DataType `json:"data_type,omitzero" required:"false" enum:"numeric,boolean,categorical" doc:"Must match the value."`
}

// Judgement is the same, to be given through one of the session's turns.
func (j SessionJudgement) Judgement() Judgement {
	return Judgement{SessionID: j.Session, Name: j.Name, Value: j.Value, Comment: j.Comment, DataType: j.DataType}
}

// Failed reports whether the span ended in an error.
func (s SpanRow) Failed() bool { return s.Status == StatusError }

// Annotations are the verdicts, in the form that a trace has them.
func (v Verdicts) Annotations() Annotations {
	return Annotations{Scores: v.Scores, Rulings: v.Rulings, Blind: v.Blind}
}

// ExportTurn is one turn of an exported session.
type ExportTurn struct {
	TraceID string `json:"trace_id"`
	Story
}
