package domain

import "strings"

// Opinion is what a score or a ruling says. The zero Opinion stands for there being none.
type Opinion struct {
	Value   Value
	Comment string
}

// Opinion is what the score says, if there is one.
func (s *Score) Opinion() Opinion {
	if s == nil {
		return Opinion{}
	}
	return Opinion{s.Value, OrZero(s.Comment)}
}

// Opinion is what the ruling says, if there is one.
func (r *Ruling) Opinion() Opinion {
	if r == nil {
		return Opinion{}
	}
	return Opinion{r.Value, OrZero(r.Comment)}
}

// Edit changes part of a score or a ruling, and leaves the rest as it is stored.
type Edit struct {
	Name      string           `json:"name" doc:"1 to 64 of A-Z a-z 0-9 . - _"`
	SpanID    string           `json:"span_id,omitzero" required:"false" doc:"A span of this trace."`
	SessionID string           `json:"session_id,omitzero" required:"false" doc:"This trace's session, to judge it up to this turn."`
	Value     Clearable[Value] `json:"value,omitzero" required:"false" doc:"The new value; null deletes."`
	Comment   *string          `json:"comment,omitzero" required:"false" maxLength:"2000" doc:"The new comment."`
	IfValue   Clearable[Value] `json:"if_value,omitzero" required:"false" doc:"The value last seen; null for none."`
	IfComment *string          `json:"if_comment,omitzero" required:"false" doc:"The comment last seen."`
}

// Clean checks the edit, and puts its span id in lower case.
func (e Edit) Clean() (_ Edit, err error) {
	if err := CheckScoreName("name", e.Name); err != nil {
		return e, err
	}
	if e.Value.Value != nil {
		if err := e.Value.Value.Check(); err != nil {
			return e, err
		}
	}
	if err := CheckComment("comment", OrZero(e.Comment)); err != nil {
		return e, err
	}
	err = cleanPart(&e.SpanID, &e.SessionID)
	return e, err
}

// Apply returns what is stored with the edit made. What is already as wanted is no conflict, so a retry is safe.
func (e Edit) Apply(stored Opinion) (Opinion, error) {
	wanted := stored
	if e.Value.Given {
		wanted.Value = OrZero(e.Value.Value)
	}
	if e.Comment != nil {
		wanted.Comment = *e.Comment
	}
	if wanted.Value.IsNull() && OrZero(e.Comment) != "" {
		return stored, Errorf(Conflict, "there is no value for this comment to go with; give one")
	}
	if wanted.Value.IsNull() {
		wanted.Comment = ""
	}

	if e.IfValue.Given && stored.Value != OrZero(e.IfValue.Value) && stored.Value != wanted.Value {
		return stored, errChangedSince("value")
	}
	if e.IfComment != nil && !SameText(stored.Comment, *e.IfComment) && !SameText(stored.Comment, wanted.Comment) {
		return stored, errChangedSince("comment")
	}
	return wanted, nil
}

// Judgement is an opinion under the edit's name.
func (e Edit) Judgement(opinion Opinion) Judgement {
	return Judgement{
		Name:      e.Name,
		SpanID:    e.SpanID,
		SessionID: e.SessionID,
		Value:     opinion.Value,
		Comment:   opinion.Comment,
	}
}

// CorrectionEdit changes the caller's correction, unless it has changed since they saw it.
type CorrectionEdit struct {
	SpanID string  `json:"span_id,omitzero" required:"false" doc:"A span of this trace."`
	Text   *string `json:"text,omitzero" required:"false" maxLength:"100000" doc:"The new text; empty deletes."`
	IfText *string `json:"if_text,omitzero" required:"false" maxLength:"100000" doc:"The text last seen, or empty."`
}

// Clean checks the edit, and puts its span id in lower case.
func (e CorrectionEdit) Clean() (_ CorrectionEdit, err error) {
	if err := checkText("text", OrZero(e.Text), MaxCorrectionLength); err != nil {
		return e, err
	}
	e.SpanID, err = ParseOptionalSpanID("span_id", e.SpanID)
	return e, err
}

// Apply is Edit.Apply for a correction's text.
func (e CorrectionEdit) Apply(stored string) (string, error) {
	wanted := stored
	if e.Text != nil {
		wanted = *e.Text
	}
	if e.IfText != nil && !SameText(stored, *e.IfText) && !SameText(stored, wanted) {
		return stored, errChangedSince("text")
	}
	return wanted, nil
}

func errChangedSince(field string) error {
	return &Error{Code: Conflict, Field: field, Message: field + " has changed since it was read; read it again"}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// AsTyped is text as it comes back from a browser's field, which keeps no carriage return.
func AsTyped(text string) string { return lineEnds.Replace(text) }

// SameText reports whether two texts differ at most in their kind of line end and the space around them.
func SameText(a, b string) bool {
	return strings.TrimSpace(AsTyped(a)) == strings.TrimSpace(AsTyped(b))
}

// EditedScore is the caller's score after an edit.
type EditedScore struct {
	Score *Score `json:"score" doc:"null if there is none."`
}

// EditedRuling is a ruling after an edit.
type EditedRuling struct {
	Ruling *Ruling `json:"ruling" doc:"null if there is none."`
}

// EditedCorrection is the caller's correction after an edit.
type EditedCorrection struct {
	Correction *Correction `json:"correction" doc:"null if there is none."`
}

// Viewpoint asks for less than the caller may see.
type Viewpoint struct {
	AsReviewerOf string `query:"as_reviewer_of" doc:"A queue's id. If it is blind, hide what its reviewers must not see."`
}
