package rollup

import (
	"cmp"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/traces/search"
)

// Traits are a trace's versions, tags and attributes: the first domain.MaxTraits, in the order of compareTraits.
type Traits []genai.Trait

func compareTraits(a, b genai.Trait) int {
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	if a.Key != b.Key {
		return strings.Compare(a.Key, b.Key)
	}
	return strings.Compare(a.Value, b.Value)
}

// TraitGatherer collects the traits of some spans of one trace.
type TraitGatherer struct {
	Traits Traits
	source *otlp.Source // of the span before, which the next usually shares
}

// Add takes in one span.
func (g *TraitGatherer) Add(span *otlp.Span) {
	if span.Source != nil && span.Source != g.source {
		g.source = span.Source
		genai.ResourceTraits(span.Source.Resource, g.Traits.add)
	}
	genai.SpanTraits(span, g.Traits.add)
}

func (t *Traits) find(trait genai.Trait) (at int, found bool) {
	return slices.BinarySearchFunc(*t, trait, compareTraits)
}

// add changes the list in place.
func (t *Traits) add(trait genai.Trait) {
	trait.Key = domain.Label(trait.Key)
	trait.Value = domain.Label(trait.Value)
	// Steps inherit the root's metadata. It is kept once, as the root's.
	switch trait.Kind {
	case genai.StepMetadata:
		if _, found := t.find(genai.Trait{Kind: genai.Attribute, Key: trait.Key, Value: trait.Value}); found {
			return
		}
	case genai.Attribute:
		if at, found := t.find(genai.Trait{Kind: genai.StepMetadata, Key: trait.Key, Value: trait.Value}); found {
			*t = slices.Delete(*t, at, at+1)
		}
	}
	at, found := t.find(trait)
	if found || at >= domain.MaxTraits {
		return
	}
	*t = slices.Insert(*t, at, trait)
	*t = (*t)[:min(len(*t), domain.MaxTraits)]
}

// merged has the traits of both lists, and changes neither.
func (t Traits) merged(other Traits) Traits {
	if len(t) == 0 {
		return other
	}
	all := slices.Clone(t)
	for _, trait := range other {
		all.add(trait)
	}
	return all
}

// Attribute is the value of an attribute. Of several, it is the root's or a resource's, and then the first by alphabet.
func (t Traits) Attribute(key string) (value string, found bool) {
	at := slices.IndexFunc(t, func(trait genai.Trait) bool { return trait.IsAttribute() && trait.Key == key })
	if at < 0 {
		return "", false
	}
	return t[at].Value, true
}

func (t Traits) addTerms(terms *search.Terms) {
	for _, trait := range t {
		switch trait.Kind {
		case genai.Version:
			terms.Add(search.Version, trait.Value)
		case genai.Tag:
			terms.Add(search.Tag, trait.Value)
		default:
			terms.AddAttribute(trait.Key, trait.Value)
		}
	}
}

// Encode writes the traits to be stored: for each, its kind as a byte, and its key and value, each ended by NUL.
func (t Traits) Encode() []byte {
	size := 0
	for _, trait := range t {
		size += len(trait.Key) + len(trait.Value) + 3
	}
	encoded := make([]byte, 0, size)
	for _, trait := range t {
		encoded = append(encoded, byte(trait.Kind))
		encoded = append(append(encoded, trait.Key...), 0)
		encoded = append(append(encoded, trait.Value...), 0)
	}
	return encoded
}

// DecodeTraits undoes Encode.
func DecodeTraits(encoded []byte) Traits {
	if len(encoded) == 0 {
		return nil
	}
	rest := string(encoded)
	traits := make(Traits, 0, strings.Count(rest, "\x00")/2)
	for rest != "" {
		trait := genai.Trait{Kind: genai.TraitKind(rest[0])}
		trait.Key, rest, _ = strings.Cut(rest[1:], "\x00")
		trait.Value, rest, _ = strings.Cut(rest, "\x00")
		traits = append(traits, trait)
	}
	return traits
}
