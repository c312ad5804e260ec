package domain

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// Limits on a trace's traits: the versions, tags and attributes that it can be found by.
const (
	MaxTraits       = 128
	MaxTraitLength  = 200 // of a key, and of a value
	MaxTraitFilters = 20
)

// FitsTrait reports whether a key or a value is short enough to find a trace by.
func FitsTrait(text string) bool {
	if len(text) <= MaxTraitLength {
		return true
	}
	return len(text) <= utf8.UTFMax*MaxTraitLength && utf8.RuneCountInString(text) <= MaxTraitLength
}

// Texts are the values of a filter that can be repeated. In JSON, one may stand for a list of one.
type Texts []string

// UnmarshalJSON reads a string or a list of strings.
func (t *Texts) UnmarshalJSON(data []byte) error {
	var one *string
	if json.Unmarshal(data, &one) == nil && one != nil {
		*t = Texts{*one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// ParseAttribute reads a filter of the form KEY=VALUE.
func ParseAttribute(text string) (key, value string, err error) {
	key, value, _ = strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	value = strings.TrimSpace(value)
	if key == "" || value == "" {
		return "", "", Invalid("attr", "%q must be a key, = and a value, like tenant=acme", Clip(text, 80))
	}
	if !FitsTrait(key) || !FitsTrait(value) {
		return "", "", Invalid("attr", "can have a key and a value of up to %d characters each", MaxTraitLength)
	}
	return key, value, nil
}

// ImportKey is the resource attribute that says which file a trace came from.
const ImportKey = "divergent.import"
