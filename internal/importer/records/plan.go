package records

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"divergent/internal/importer/format"
)

// planner finds a mapping's fields. Its first failure sticks.
type planner struct {
	fields  fieldSet
	sample  []record
	awaited []field // not in the sample
	err     error
}

func (p *planner) need(name string) field {
	if name == "" {
		return field{}
	}
	found, exists := p.fields.find(name, p.sample)
	if !exists {
		p.err = cmp.Or(p.err, p.fields.errMissing(name))
	}
	return found
}

// await is need for a field that only some records have, and perhaps none of the first.
func (p *planner) await(name string) field {
	found, exists := p.fields.find(name, p.sample)
	if name == "" || exists || !p.fields.mayGrow {
		return p.need(name)
	}
	p.awaited = append(p.awaited, found)
	return found
}

func each(names []string, find func(string) field) (fields []field) {
	for _, name := range names {
		fields = append(fields, find(name))
	}
	return fields
}

func (p *planner) dates(of field, mapping Mapping) dateReader {
	reader, err := newDateReader(of, mapping, p.sample)
	p.err = cmp.Or(p.err, err)
	return reader
}

func newConverter(options Options, fields fieldSet, sample []record, out format.Sink) (*converter, error) {
	mapping := options.Mapping
	p := &planner{fields: fields, sample: sample}
	c := &converter{
		out: out, name: traceName(options.Name), isPreview: options.IsPreview,
		onSession: options.OnSession, isStopped: options.IsStopped,
		clock: time.Now(), seen: map[uint64]uint32{},
		input: each(mapping.Input, p.need), output: each(mapping.Output, p.need),
		messages: p.need(mapping.Messages), role: p.need(mapping.Role),
		id: p.need(mapping.ID), session: p.need(mapping.Session),
		times: p.dates(p.need(mapping.Time), mapping),
		attrs: each(mapping.Attrs, p.await),
	}
	slices.SortFunc(c.attrs, func(a, b field) int { return strings.Compare(a.name, b.name) }) // as ids depend on it
	c.attrs = slices.Compact(c.attrs)
	for _, given := range mapping.Labels {
		c.labels = append(c.labels, label{
			Label: given.withDefaults(), value: p.await(given.Field),
			name: p.await(given.NameField), author: p.await(given.AuthorField), comment: p.await(given.CommentField),
			dates: p.dates(p.await(given.TimeField), mapping),
		})
	}
	for _, name := range []string{"tool_calls", "tool_call_id"} {
		if found, exists := fields.find(name, sample); exists || fields.hasPaths {
			found.name = name
			c.toolFields = append(c.toolFields, found)
		}
	}
	learnTypes(c.labels, sample, fields.isCommaDecimal)
	c.awaited = p.awaited
	return c, cmp.Or(p.err, checkMapping(mapping, fields))
}

func checkMapping(mapping Mapping, fields fieldSet) error {
	switch {
	case mapping.DateOrder != "" && mapping.DateOrder != DayFirst && mapping.DateOrder != MonthFirst:
		return errors.New("the date order must be dmy or mdy")
	case mapping.Messages != "" && len(mapping.Input) > 0:
		return errors.New("name the messages or the input, and not both")
	case mapping.Role != "" && (mapping.Messages == "" || len(mapping.Output) > 0):
		return errors.New("where each record is one message, name its role and, as the messages, its text, and no output")
	case !mapping.HasContent() && len(mapping.Labels) == 0:
		return fmt.Errorf("say which fields hold the input and the output, or the messages; the fields are %s",
			fields.list())
	case !mapping.HasContent() && mapping.ID == "" && mapping.Session == "":
		return fmt.Errorf("say which fields hold the input and the output or, for labels of records "+
			"that are imported already, the id; the fields are %s", fields.list())
	}
	return checkLabels(mapping.Labels)
}

// checkLabels refuses two fields that would overwrite each other.
func checkLabels(labels []Label) error {
	fieldOf := map[Label]string{}
	for _, given := range labels {
		given = given.withDefaults()
		slot := Label{
			Name: cmp.Or(given.NameField, nameKey(given.Name)), IsJudge: given.IsJudge,
			Author: cmp.Or(given.AuthorField, strings.ToLower(given.Author)),
		}
		if other, isTaken := fieldOf[slot]; isTaken {
			return fmt.Errorf("%s and %s are both %s's %s: give one of them another name or author",
				other, given.Field, slot.Author, slot.Name)
		}
		fieldOf[slot] = given.Field
	}
	return nil
}

// traceName is the file's name without its endings.
func traceName(file string) string {
	endings := []string{".gz", ".zst", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"}
	for slices.Contains(endings, strings.ToLower(filepath.Ext(file))) {
		file = strings.TrimSuffix(file, filepath.Ext(file))
	}
	return cmp.Or(file, "record")
}
