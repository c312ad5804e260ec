package domain

import (
	"cmp"
	"regexp"
	"slices"
	"time"
)

// MaxLabelsPerCall bounds the archived labels that are restored together.
const MaxLabelsPerCall = 1000

// LabelKind says what an archived label is.
type LabelKind string

// The kinds of archived label.
const (
	ScoreLabel      LabelKind = "score"
	PreferenceLabel LabelKind = "preference"
	RulingLabel     LabelKind = "ruling"
	CorrectionLabel LabelKind = "correction"
	NoteLabel       LabelKind = "note"
	CantJudgeLabel  LabelKind = "cant_judge"
	SampleLabel     LabelKind = "sample" // marks a trace as generated sample data, and has no author
)

// ArchivedLabel is one thing that a file says was said of a trace.
type ArchivedLabel struct {
	Kind         LabelKind `json:"kind" enum:"score,preference,ruling,correction,note,cant_judge,sample"`
	ID           string    `json:"id,omitzero" required:"false" doc:"A note needs one. A score or a preference keeps its own."`
	TraceID      string    `json:"trace_id"`
	SpanID       string    `json:"span_id,omitzero" required:"false"`
	SessionID    string    `json:"session_id,omitzero" required:"false"`
	OtherTraceID string    `json:"other_trace_id,omitzero" required:"false" doc:"Side b, if it is of a pair."`

	Name    string `json:"name,omitzero" required:"false" doc:"A score's name, or the question that a note answers."`
	Value   Value  `json:"value,omitzero" required:"false"`
	Text    string `json:"text,omitzero" required:"false" maxLength:"100000" doc:"The comment, the correction or the note."`
	OnGold  bool   `json:"on_gold,omitzero" required:"false" doc:"Whether it answers a gold item, so that figures leave it out."`
	QueueID string `json:"queue_id,omitzero" required:"false" doc:"Where cant_judge was said."`

	Quote   *Quote   `json:"quote,omitzero" required:"false"`
	Modes   []string `json:"modes,omitzero" required:"false"`
	ReplyTo string   `json:"reply_to,omitzero" required:"false"`
	Key     string   `json:"key,omitzero" required:"false" maxLength:"200"`

	Author    ImportedAuthor `json:"author,omitzero" required:"false"`
	AuthorID  string         `json:"author_id,omitzero" required:"false" doc:"In the file. What this author has said here already is not added again."`
	CreatedAt time.Time      `json:"created_at,omitzero" required:"false"`
	UpdatedAt time.Time      `json:"updated_at,omitzero" required:"false"`
}

// ArchivedLabels is labels to restore together: all, or none.
type ArchivedLabels struct {
	Labels []ArchivedLabel `json:"labels" maxItems:"1000" doc:"1 to 1,000."`
}

// Restored says what came of restoring labels.
type Restored struct {
	Stored map[LabelKind]int `json:"stored" doc:"By kind: how many were new or newer. The others were there already."`
}

var (
	labelID  = regexp.MustCompile(`^(score|pref|note)_[0-9a-f]{20}$`)
	idPrefix = map[LabelKind]string{ScoreLabel: "score", PreferenceLabel: "pref", NoteLabel: "note"}
)

// Part is what a clean label is about.
func (l ArchivedLabel) Part() TracePart {
	return pairOr(Optional(l.OtherTraceID), PartOf(Optional(l.SpanID), Optional(l.SessionID)))
}

// Judgement is what a score, a preference or a ruling says.
func (l ArchivedLabel) Judgement() Judgement {
	return Judgement{Name: l.Name, Value: l.Value, SpanID: l.SpanID, SessionID: l.SessionID, Comment: l.Text}
}

// Clean checks the label, and gives it both dates if it has either.
func (l ArchivedLabel) Clean(now time.Time) (_ ArchivedLabel, err error) {
	l.TraceID, err = ParseTraceID("trace_id", l.TraceID)
	if err != nil || l.Kind == SampleLabel {
		return l, err
	}
	l.Author, err = l.Author.Clean()
	if err != nil {
		return l, err
	}
	l.AuthorID = Label(l.AuthorID)
	err = cmp.Or(l.checkID(), l.cleanTarget(), l.cleanDates(now), l.cleanContent())
	return l, err
}

func (l *ArchivedLabel) checkID() error {
	if l.ID == "" && l.Kind != NoteLabel {
		return nil
	}
	if match := labelID.FindStringSubmatch(l.ID); match == nil || match[1] != idPrefix[l.Kind] {
		return Invalid("id", "must be the id of a %s, as an export has it", l.Kind)
	}
	return nil
}

func (l *ArchivedLabel) cleanTarget() error {
	if err := cleanPart(&l.SpanID, &l.SessionID); err != nil {
		return err
	}
	if l.SessionID != "" && (l.Kind == CorrectionLabel || l.Kind == NoteLabel) {
		return Invalid("session_id", "can't go with a %s, which is of a trace or a span", l.Kind)
	}
	if l.OtherTraceID == "" && l.Kind != PreferenceLabel {
		return nil
	}
	mayBeOfPair := slices.Contains([]LabelKind{PreferenceLabel, RulingLabel, CantJudgeLabel}, l.Kind)
	if !mayBeOfPair || l.SpanID != "" || l.SessionID != "" {
		return Invalid("other_trace_id", "is only for a preference, a ruling or cant_judge of a whole pair")
	}
	pair, err := TracePair{A: l.TraceID, B: l.OtherTraceID}.Clean("side ")
	l.OtherTraceID = pair.B
	return err
}

func (l *ArchivedLabel) cleanDates(now time.Time) error {
	created, err := cleanDate("created_at", l.CreatedAt, now)
	if err != nil {
		return err
	}
	updated, err := cleanDate("updated_at", l.UpdatedAt, now)
	l.CreatedAt = cmp.Or(created, updated)
	l.UpdatedAt = cmp.Or(updated, created)
	return err
}

func (l *ArchivedLabel) cleanContent() error {
	switch l.Kind {
	case ScoreLabel, PreferenceLabel, RulingLabel:
		_, err := l.Judgement().Clean()
		if err == nil && l.OtherTraceID != "" {
			return CheckPreference(l.Value)
		}
		return err
	case CorrectionLabel:
		_, err := NewCorrection{Text: l.Text}.Clean()
		return err
	case NoteLabel:
		note, err := NewNote{Text: l.Text, Quote: l.Quote, Modes: l.Modes, ReplyTo: l.ReplyTo, Key: l.Key}.Clean()
		l.Modes = note.Modes
		l.ReplyTo = note.ReplyTo
		l.Key = note.Key
		l.Name = Label(l.Name)
		return err
	case CantJudgeLabel:
		l.QueueID = Label(l.QueueID)
		return cmp.Or(CheckScoreName("name", l.Name), CheckComment("text", l.Text))
	default:
		return Invalid("kind", "must be score, preference, ruling, correction, note, cant_judge or sample")
	}
}
