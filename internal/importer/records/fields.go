package records

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// field is a column of a table, or a path into JSON records. The zero field is none, and holds nothing.
type field struct {
	name   string
	column int
	path   string
}

func (f field) isSet() bool { return f.name != "" }

// of is the field's value in a record. What is blank or null doesn't exist.
func (f field) of(r record) (found value) {
	switch {
	case !f.isSet():
	case f.path != "":
		found = gjson.Get(r.json, f.path)
	case f.column < len(r.cells):
		found = value{Type: gjson.String, Str: r.cells[f.column]}
	}
	if found.Type == gjson.Null || found.Type == gjson.String && isBlank(found.Str) {
		return value{}
	}
	return found
}

// text is the field's value as short text: trimmed, and with a number as it was written.
func (f field) text(r record) string {
	found := f.of(r)
	if found.Type == gjson.String {
		return strings.TrimSpace(found.Str)
	}
	return found.Raw
}

func (f field) values(sample []record) (all []value) {
	for _, each := range sample {
		if found := f.of(each); found.Exists() {
			all = append(all, found)
		}
	}
	return all
}

func (f field) texts(sample []record) (all []string) {
	for _, each := range sample {
		if text := f.text(each); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// fieldSet is the fields of a file's first records.
type fieldSet struct {
	all            []field
	hasPaths       bool // a name that isn't listed may still be a path, like choices.0.text
	mayGrow        bool // later records may have other fields
	isCommaDecimal bool // as in the places where spreadsheets separate with semicolons
}

// fold makes "User ID", "userId" and "user_id" one name.
func fold(name string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsSpace(letter) || letter == '_' || letter == '-' {
			return -1
		}
		return unicode.ToLower(letter)
	}, name)
}

// find prefers a field with exactly this name.
func (s fieldSet) find(name string, sample []record) (_ field, found bool) {
	if at := slices.IndexFunc(s.all, func(each field) bool { return each.name == name }); at >= 0 {
		return s.all[at], true
	}
	if at := slices.IndexFunc(s.all, func(each field) bool { return fold(each.name) == fold(name) }); at >= 0 {
		return s.all[at], true
	}
	if !s.hasPaths {
		return field{}, false
	}
	deep := field{name: name, path: pathOf(strings.Split(name, ".")...)}
	return deep, len(deep.values(sample)) > 0
}

func pathOf(keys ...string) string {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = gjson.Escape(key)
	}
	return strings.Join(escaped, ".")
}

func (s fieldSet) errMissing(name string) error {
	return fmt.Errorf("there is no field %q; the fields are %s", name, s.list())
}

func (s fieldSet) list() string {
	const most = 30
	var names []string
	for _, each := range s.all[:min(len(s.all), most)] {
		names = append(names, domain.Clip(each.name, 60))
	}
	if len(s.all) > most {
		names = append(names, "and more")
	}
	return strings.Join(names, ", ")
}

func (s fieldSet) describe(sample []record) []Field {
	const mostExamples, exampleLength = 5, 80
	sample = sample[:min(len(sample), 100)]
	described := make([]Field, len(s.all))
	for i, each := range s.all {
		shown := Field{Name: each.name, IsShort: true}
		for _, text := range each.texts(sample) {
			isShort := len(text) <= domain.MaxCategoryLength && !strings.ContainsAny(text, "\n{[")
			shown.IsShort = shown.IsShort && isShort
			example := domain.Clip(text, exampleLength)
			if len(shown.Examples) < mostExamples && !slices.Contains(shown.Examples, example) {
				shown.Examples = append(shown.Examples, example)
			}
		}
		described[i] = shown
	}
	return described
}
