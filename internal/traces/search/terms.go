// Package search turns a trace's words and filter values into terms for one
// inverted index, the same on both engines. Any mix of filters is then one
// intersection. Terms are hashes, so the index holds none of a trace's text.
package search

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Field keeps apart equal text with different meanings. The numbers are stored.
type Field uint64

// The fields.
const (
	word Field = iota + 1
	Name
	Session
	User
	Environment
	Service
	Model
	Errors
	Version
	Tag
	attribute
)

// Terms collects the terms of a trace, or of a query.
type Terms struct {
	project int64
	hashes  []int64
}

// For starts a set of terms in one project.
func For(project int64) *Terms { return &Terms{project: project} }

// Add adds a field's whole value, unless it is empty. Names match in any letter case, and ids exactly.
func (t *Terms) Add(field Field, value string) {
	switch field {
	case Name, Environment, Service, Model, Version, Tag:
		value = Fold(value)
	}
	if value != "" {
		t.add(field, xxhash.Sum64String(value))
	}
}

// AddAttribute adds a key with its value. Both match exactly.
func (t *Terms) AddAttribute(key, value string) {
	t.add(attribute, bits.RotateLeft64(xxhash.Sum64String(key), 1)^xxhash.Sum64String(value))
}

// 60 bits make a false match about a one in 10^11 chance among ten million distinct terms.
func (t *Terms) add(field Field, hash uint64) {
	const odd = 0x9e3779b97f4a7c15
	t.hashes = append(t.hashes, int64((hash+(uint64(t.project)<<8|uint64(field))*odd)>>4))
}

// AddText adds the words of a trace's text.
func (t *Terms) AddText(text string) {
	t.hashes = slices.Grow(t.hashes, len(text)/4)
	eachToken(text, true, func(token string) { t.Add(word, token) })
}

// AddQuery adds the words that a text must have to match what someone typed.
func (t *Terms) AddQuery(text string) {
	before := len(t.hashes)
	eachToken(text, false, func(token string) { t.Add(word, token) })
	if len(t.hashes) == before {
		t.Add(word, strings.TrimSpace(text)) // punctuation alone is no trace's word, so it finds nothing
	}
}

// List returns the distinct terms, in the order they were first added.
func (t *Terms) List() []int64 {
	// Terms are already hashes, so a bare open-addressed table finds repeats far faster than sorting.
	seen := make([]int64, 2<<bits.Len(uint(len(t.hashes))))
	distinct := make([]int64, 0, len(t.hashes))
	for _, term := range t.hashes {
		slot := int(term) & (len(seen) - 1)
		for seen[slot] != 0 && seen[slot] != ^term {
			slot = (slot + 1) & (len(seen) - 1)
		}
		if seen[slot] == 0 {
			seen[slot] = ^term
			distinct = append(distinct, term)
		}
	}
	return distinct
}
