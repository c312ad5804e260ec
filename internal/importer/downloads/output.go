package downloads

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// output gives the sink what was found at the walker's place.
type output struct {
	sink format.Sink
	at   format.Place

	// Both are keyed by digest, to stay small.
	isTaken map[uint64]bool // by the tool's id of a label
	repeats map[uint64]int  // by target, name and author

	postponed []func()
}

// atEnd puts something off until all else in the file has been given.
func (o *output) atEnd(give func()) {
	at := o.at
	o.postponed = append(o.postponed, func() {
		o.at = at
		give()
	})
}

func (o *output) finish() {
	for _, give := range o.postponed {
		give()
	}
}

func (o *output) report(err error) {
	if err != nil {
		o.sink.Problem(o.at, err)
	}
}

// span passes a span on, unless there was an error in reading it, and reports whether it did.
func (o *output) span(s *span, err error) bool {
	encoded, invalid := s.encode()
	if err := cmp.Or(err, invalid); err != nil {
		o.report(s.leftOut(err))
		return false
	}
	o.sink.Spans(o.at, encoded)
	return true
}

// target is what a label is about, by the ids that it has here.
type target struct {
	trace, span, session string
}

// targetOf is a span or, with none, its whole trace.
func targetOf(trace, span string) target {
	return target{trace: hex.EncodeToString(traceID(trace)), span: hex.EncodeToString(spanID(span))}
}

// label is what a tool calls a score, feedback or an annotation.
type label struct {
	target
	id               string // the tool's, if it has one
	name             string
	author           domain.ImportedAuthor
	created, updated time.Time

	value      domain.Value
	number     domain.Value // that goes with a category
	comment    string
	correction string
}

// person names someone, of whom a tool may give only an id.
func person(tool, name, id string) domain.ImportedAuthor {
	name = cmp.Or(name, strings.TrimSpace(tool+" user "+id))
	return domain.ImportedAuthor{Name: name, Kind: domain.Person}
}

func machine(name string) domain.ImportedAuthor {
	return domain.ImportedAuthor{Name: name, Kind: domain.Machine}
}

// readValue takes a category, a number or both. Text that is too long to be a category is kept as a comment.
func (l *label) readValue(category, number gjson.Result) {
	l.value = valueOf(number)
	given := valueOf(category)
	switch {
	case given.IsNull() || given == l.value:
	case given.Check() != nil:
		l.comment = strings.TrimSpace(given.Text + "\n\n" + l.comment)
	default:
		l.number = l.value
		l.value = given
	}
}

func valueOf(value gjson.Result) domain.Value {
	switch {
	case isBlank(value):
		return domain.Value{}
	case value.IsBool():
		return domain.Bool(value.Bool())
	case value.Type == gjson.Number:
		return domain.Number(value.Num)
	default:
		return domain.Category(value.String())
	}
}

func (l *label) readDates(from object, created, updated []string) (err error) {
	l.created, err = from.time(created...)
	if err != nil {
		return err
	}
	l.updated, err = from.time(updated...)
	l.created = cmp.Or(l.created, l.updated)
	if l.updated.Before(l.created) {
		l.updated = l.created
	}
	return err
}

// label passes a label on, unless there was an error in reading it. What a score has no room for becomes a note.
func (o *output) label(l label, err error) {
	if err != nil {
		o.report(fmt.Errorf("the score %.64q was left out: %w", l.name, err))
		return
	}
	if l.id != "" && !o.isFirst(l.id) {
		return // a download may list its scores in two places
	}
	l.comment = strings.ReplaceAll(validText(l.comment), "\x00", "\ufffd")
	short := shortened(l.comment)
	if !l.value.IsNull() {
		o.score(l, l.name, l.value, short)
	}
	if !l.number.IsNull() {
		o.score(l, l.name+"_score", l.number, "")
	}
	if l.comment != "" && (l.value.IsNull() || short != l.comment) {
		o.note(l)
	}
	if l.correction != "" {
		o.sink.Label(o.at, l.archived(domain.CorrectionLabel, l.correction))
	}
	if l.value.IsNull() && l.comment == "" && l.correction == "" {
		o.sink.Skip(1)
	}
}

func shortened(comment string) string {
	if domain.Clip(comment, domain.MaxCommentLength) == comment {
		return comment
	}
	return domain.Clip(comment, domain.MaxCommentLength-1) + "…"
}

func (o *output) isFirst(id string) bool {
	if o.isTaken == nil {
		o.isTaken = map[uint64]bool{}
	}
	wasTaken := o.isTaken[digest(id)]
	o.isTaken[digest(id)] = true
	return !wasTaken
}

// score numbers the author of a second score with the same name and target, which would else replace the first.
func (o *output) score(l label, name string, value domain.Value, comment string) {
	if o.repeats == nil {
		o.repeats = map[uint64]int{}
	}
	slot := digest(l.trace, l.span, l.session, name, l.author.Name)
	o.repeats[slot]++
	author := l.author
	author.Name = numbered(author.Name, o.repeats[slot])
	judgement := domain.Judgement{Name: name, Value: value, SpanID: l.span, SessionID: l.session, Comment: comment}
	o.sink.Score(o.at, format.Score{NewScore: domain.NewScore{
		TraceID:   l.trace,
		Judgement: judgement,
		Author:    &author,
		CreatedAt: l.created,
		UpdatedAt: l.updated,
	}})
}

// numbered is the name of one of several authors who share it.
func numbered(name string, number int) string {
	if number == 1 {
		return name
	}
	suffix := " (" + strconv.Itoa(number) + ")"
	return domain.Clip(name, domain.MaxNameLength-len(suffix)) + suffix
}

func (o *output) note(l label) {
	if l.trace == "" {
		o.report(fmt.Errorf("the text of %.64q was left out: a session can have scores, but no notes", l.name))
		return
	}
	text := l.comment
	if l.name != "" && l.name != "note" {
		text = l.name + ": " + text
	}
	note := l.archived(domain.NoteLabel, text)
	// Notes are listed by id, which starts with a time.
	note.ID = fmt.Sprintf("note_%011x%09x", max(l.created.UnixMilli(), 0), digest(l.id, l.span, l.author.Name, text)>>28)
	o.sink.Label(o.at, note)
}

func (l label) archived(kind domain.LabelKind, text string) domain.ArchivedLabel {
	return domain.ArchivedLabel{
		Kind:      kind,
		TraceID:   l.trace,
		SpanID:    l.span,
		SessionID: l.session,
		Text:      text,
		Author:    l.author,
		CreatedAt: l.created,
		UpdatedAt: l.updated,
	}
}

func digest(texts ...string) uint64 {
	hash := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return binary.BigEndian.Uint64(hash[:])
}

// spanIndex finds the trace of a span that came earlier in the file, for a label that names only the span.
type spanIndex map[uint64]indexedSpan

type indexedSpan struct {
	trace  [16]byte
	isRoot bool
}

func (index spanIndex) add(s *span) {
	index[digest(s.id)] = indexedSpan{trace: [16]byte(traceID(s.trace)), isRoot: s.parent == ""}
}

// target takes a label of the root span to be of the whole trace, which is where the tools show it.
func (index spanIndex) target(span string) (_ target, found bool) {
	indexed, found := index[digest(span)]
	if indexed.isRoot {
		span = ""
	}
	return targetOf(hex.EncodeToString(indexed.trace[:]), span), found
}
