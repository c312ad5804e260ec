// Package search turns a trace's words and filter values into terms, and reads and matches queries.
// Terms are hashes, so no index holds a trace's text.
package search

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Field keeps apart equal text with different meanings. The numbers are stored.
type Field uint64

// The fields.
const (
	formatOneWord Field = iota + 1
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

// Terms collects the filter values of a trace, or of a filter. Any mix of them is then one intersection.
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
	t.hashes = append(t.hashes, int64((hash+(uint64(t.project)<<8|uint64(field))*odd)>>4))
}

// List returns the distinct terms, in order.
func (t *Terms) List() []int64 {
	slices.Sort(t.hashes)
	return slices.Compact(t.hashes)
}

// FormatOneTerms are the terms that storage format 1 gave a trace with the query's words. It had none for a prefix.
func (q Query) FormatOneTerms(project int64) []int64 {
	terms := For(project)
	for _, clause := range q.clauses {
		if clause.isPrefix {
			return nil
		}
		for _, word := range clause.words {
			terms.Add(formatOneWord, word.text)
		}
	}
	return terms.List()
}
