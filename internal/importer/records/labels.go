package records

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// label is a Label whose fields have been found.
type label struct {
	Label
	value, name, author, comment field
	dates                        dateReader
	reader                       labelReader
}

// nameKey is the same for all the spellings that become one score's name.
func nameKey(name string) string { return strings.ToLower(format.ScoreName(strings.TrimSpace(name))) }

// learnTypes reads the fields of one name together: each annotator's column may show only some of its values.
func learnTypes(labels []label, sample []record, isCommaDecimal bool) {
	texts := map[string][]string{}
	for _, each := range labels {
		if !each.name.isSet() {
			name := nameKey(each.Name)
			texts[name] = append(texts[name], each.value.texts(sample)...)
		}
	}
	for i, each := range labels {
		labels[i].reader = newLabelReader(texts[nameKey(each.Name)], isCommaDecimal)
	}
}

// score is a record's label, with no target yet. Its value is null if the record has none.
func (l label) score(r record) (score format.Score, err error) {
	found := l.value.of(r)
	if found.Type == gjson.JSON {
		return score, fmt.Errorf("it holds a list or an object; name one value inside it, like %s.0", l.value.name)
	}
	score.Value, err = l.reader.read(l.value.text(r), found.Type == gjson.Number)
	if err != nil || score.Value.IsNull() {
		return score, err
	}
	score.Name = l.Name
	if l.name.isSet() {
		score.Name = l.name.text(r)
	}
	score.Author = &domain.ImportedAuthor{Name: l.Author, Kind: domain.Person}
	if l.author.isSet() {
		score.Author.Name = idIn(l.author, r)
	}
	if l.IsJudge {
		score.Author.Kind = domain.Machine
	}
	if score.Name == "" || score.Author.Name == "" {
		return score, errors.New("its name or its author is empty")
	}
	score.Comment = l.comment.text(r)
	score.CreatedAt, err = l.dates.of(r)
	return score, err
}

// scoresOf reads a record's labels, and reports those that can't be.
func (c *converter) scoresOf(r record) (scores []format.Score) {
	for _, each := range c.labels {
		score, err := each.score(r)
		if err != nil {
			c.out.Problem(r.place, fmt.Errorf("the score in %s was left out: %w", each.value.name, err))
		} else if !score.Value.IsNull() {
			scores = append(scores, score)
		}
	}
	return scores
}

// target is what a record's labels are of.
type target struct {
	traceID, session, record string
}

func (c *converter) label(r record, of target) {
	for _, score := range c.scoresOf(r) {
		score.TraceID = of.traceID
		score.SessionID = of.session
		score.Record = of.record
		c.out.Score(r.place, score)
	}
}

// voices says whose labels a record has, and of what names, where that differs from record to record.
func (c *converter) voices(r record) (texts []string) {
	for _, each := range c.labels {
		if each.name.isSet() || each.author.isSet() {
			// As the server tells them apart.
			texts = append(texts, nameKey(each.name.text(r)), strings.ToLower(idIn(each.author, r)))
		}
	}
	return texts
}

// verdicts says what a record's labels are, and is empty if they have dates, which settle which of two counts.
func (c *converter) verdicts(r record) (texts []string) {
	for _, each := range c.labels {
		if !each.dates.field.isSet() {
			verdict := strings.ToLower(withoutPoint(each.value.text(r)))
			texts = append(texts, verdict, each.comment.text(r))
		}
	}
	return texts
}

func (l Label) withDefaults() Label {
	l.Name = cmp.Or(l.Name, l.Field)
	l.Author = cmp.Or(l.Author, l.Field)
	return l
}
