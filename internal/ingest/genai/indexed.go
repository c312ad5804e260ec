package genai

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"divergent/internal/ingest/otlp"
)

// indexed regroups a list that was flattened into attributes named prefix + "N.rest".
// It returns each element's attributes under their rest, in the order of N.
// Only the order of the indexes matters, so gaps and huge ones cost nothing.
func indexed(attributes otlp.Attributes, prefix string) []otlp.Attributes {
	type entry struct {
		index    uint64
		position int
		rest     string
	}
	var entries []entry
	for position := range attributes {
		if key, ok := strings.CutPrefix(attributes[position].Key, prefix); ok {
			digits, rest, _ := strings.Cut(key, ".")
			if index, err := strconv.ParseUint(digits, 10, 64); err == nil {
				entries = append(entries, entry{index, position, rest})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.index, b.index), a.position-b.position) })
	var elements []otlp.Attributes
	flat := make(otlp.Attributes, len(entries))
	start := 0
	for i, entry := range entries {
		flat[i] = otlp.Attribute{Key: entry.rest, Value: attributes[entry.position].Value}
		if i+1 == len(entries) || entries[i+1].index != entry.index {
			elements = append(elements, flat[start:i+1])
			start = i + 1
		}
	}
	return elements
}
