package domain

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"time"
)

// The values of a preference.
const (
	PreferA = "a"
	PreferB = "b"
	Tie     = "tie"
)

// PreferenceType stands for preferences where the audit lists a name's types. Their values are categories.
const PreferenceType DataType = "preference"

// TracePair is two traces whose answers are compared.
type TracePair struct {
	A string `json:"a" doc:"A trace id."`
	B string `json:"b" doc:"Another trace's id."`
}

// Clean checks the ids, and puts them in lower case. The prefix goes before a field's name in an error.
func (p TracePair) Clean(prefix string) (_ TracePair, err error) {
	p.A, err = ParseTraceID(prefix+"a", p.A)
	if err != nil {
		return p, err
	}
	p.B, err = ParseTraceID(prefix+"b", p.B)
	if err == nil && p.A == p.B {
		return p, Invalid(prefix+"b", "must be another trace than a")
	}
	return p, err
}

// Reversed is the pair the other way round.
func (p TracePair) Reversed() TracePair { return TracePair{A: p.B, B: p.A} }

// ShownTo is the pair as one reviewer gets it, with a on the left. That is as good as
// a coin toss, is the same each time, and tells nothing of which way round the pair is stored.
func (p TracePair) ShownTo(authorID string) TracePair {
	asItIs := sha256.Sum256([]byte(authorID + p.A + p.B))
	reversed := sha256.Sum256([]byte(authorID + p.B + p.A))
	if bytes.Compare(asItIs[:], reversed[:]) < 0 {
		return p
	}
	return p.Reversed()
}

// Restate says of this pair what a value says of the same two traces, given either way round.
func (p TracePair) Restate(value Value, given TracePair) Value {
	switch {
	case given == p:
		return value
	case value == Category(PreferA):
		return Category(PreferB)
	case value == Category(PreferB):
		return Category(PreferA)
	default:
		return value
	}
}

// Pair is the trace with the one that the part compares it to, or nil if the part isn't a pair.
func (p TracePart) Pair(traceID string) *TracePair {
	other := p.OtherTraceID()
	if other == nil {
		return nil
	}
	return &TracePair{A: traceID, B: *other}
}

// IsPair reports whether the part compares its trace with another.
func (p TracePart) IsPair() bool { return strings.HasPrefix(string(p), pairPrefix) }

// PreferenceCriterion is what every preference must fit, whatever its name asks of single traces.
func PreferenceCriterion(name string) *Criterion {
	categories := []CriterionCategory{{Value: PreferA}, {Value: Tie}, {Value: PreferB}}
	return &Criterion{Name: name, CriterionRule: CriterionRule{DataType: Categorical, Categories: categories}}
}

// NewPreference is what setting a preference takes.
type NewPreference struct {
	Name string `json:"name" doc:"1 to 64 of A-Z a-z 0-9 . - _"`
	TracePair
	Value   string `json:"value" doc:"The better of the two as they are given here: a, b or tie."`
	Comment string `json:"comment,omitzero" maxLength:"2000" required:"false" doc:"Up to 2,000 characters."`
}

// Clean checks the preference, and spells its ids and its value as they are stored.
func (p NewPreference) Clean() (_ NewPreference, err error) {
	p.TracePair, err = p.TracePair.Clean("")
	p.Value = strings.ToLower(strings.TrimSpace(p.Value))
	return p, cmp.Or(CheckScoreName("name", p.Name), err, CheckPreference(Category(p.Value)),
		CheckComment("comment", p.Comment))
}

// CheckPreference refuses a value that doesn't choose between two traces.
func CheckPreference(value Value) error {
	if value == Category(PreferA) || value == Category(PreferB) || value == Category(Tie) {
		return nil
	}
	return Invalid("value", "must be a, b or tie")
}

// Preference is one author's choice between two traces, under one name.
type Preference struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	TracePair
	Value     string    `json:"value" enum:"a,b,tie"`
	Comment   *string   `json:"comment"`
	Source    string    `json:"source" enum:"human,api"`
	Author    Author    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// PreferenceQuery selects a page of preferences.
type PreferenceQuery struct {
	Name   string `query:"name" json:"name,omitzero" doc:"A preference's name."`
	Trace  string `query:"trace" json:"trace,omitzero" doc:"A trace id, on either side of the pair."`
	Author string `query:"author" json:"author,omitzero" doc:"An author's id or name, or me."`
	Limit  int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"100" doc:"A whole number from 1 to 200."`
	After  string `query:"after" json:"after,omitzero" doc:"The next of the page before."`
}

// PreferencePage is one page of preferences, by id.
type PreferencePage struct {
	Preferences []Preference `json:"preferences"`
	Next        *string      `json:"next"`
}

// FilterPair is the two sides of a comparison.
type FilterPair struct {
	A Filter `json:"a" doc:"The traces of one side, such as the last release."`
	B Filter `json:"b" doc:"The traces of the other."`
}

// SplitBy makes two sides of the traces that a filter keeps, by a value of one of their
// properties: version, model, environment, name or attr:KEY.
func (f Filter) SplitBy(by, a, b string) (sides FilterPair, _ error) {
	by, a, b = strings.TrimSpace(by), strings.TrimSpace(a), strings.TrimSpace(b)
	_, byAttribute := AttributeIn(by)
	property := strings.TrimPrefix(by, AttributePrefix)
	switch {
	case !byAttribute && !slices.Contains([]string{"version", "model", "environment", "name"}, by):
		return sides, Invalid("by", "must be version, model, environment, name or attr:KEY")
	case EncodeQuery(f).Has(by):
		return sides, Invalid("by", "is %s, so the traces can't also be filtered by that", by)
	case a == "":
		return sides, Invalid("a", "is required: the %s to compare with", property)
	case b == "":
		return sides, Invalid("b", "is required: the %s in question", property)
	case a == b || (!byAttribute && strings.EqualFold(a, b)):
		return sides, &Error{Code: InvalidRequest, Field: "b", Message: "the two sides must differ"}
	}
	return FilterPair{A: f.narrowedTo(by, a), B: f.narrowedTo(by, b)}, nil
}

func (f Filter) narrowedTo(property, value string) Filter {
	parameters := EncodeQuery(f)
	if key, found := AttributeIn(property); found {
		parameters.Add("attr", key+"="+value)
	} else {
		parameters.Set(property, value)
	}
	return DecodeFilter(parameters)
}

// Unmatched counts the traces of a comparison that are in none of its pairs.
type Unmatched struct {
	A       int `json:"a" doc:"Traces of side a with no answer, or whose input has none on side b."`
	B       int `json:"b"`
	Repeats int `json:"repeats" doc:"Older traces of an input that was matched. Each input makes one pair."`
	InBoth  int `json:"in_both" doc:"Traces that both filters keep."`
}

// PairContent is what a pair is judged by, with nothing that tells which version gave which answer.
type PairContent struct {
	Input *Content `json:"input" doc:"What both traces were given; null if they were asked different things."`
	A     PairSide `json:"a"`
	B     PairSide `json:"b"`
}

// PairSide is one trace of a pair.
type PairSide struct {
	TraceID   string   `json:"trace_id"`
	Input     *Content `json:"input" doc:"What only this trace was given, before any shared input."`
	Output    *Content `json:"output"`
	Truncated bool     `json:"truncated"`
	Damaged   bool     `json:"damaged,omitzero" doc:"Set if content is left out because it is damaged on disk."`
	Media     []Media  `json:"media,omitzero" doc:"With media=link, what each media:ID stands for."`
}
