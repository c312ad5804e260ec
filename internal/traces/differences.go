package traces

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/store"
)

const valuesPerDifference = 50

// Differences lists the values, commonest first, of each property in which
// some traces differ. A property is version, model, environment, name or attr:KEY.
func Differences(rows []*Row) map[string][]string {
	uses := map[string]map[string]int{}
	count := func(property, value string) {
		if uses[property] == nil {
			uses[property] = map[string]int{}
		}
		uses[property][value]++
	}
	for _, trace := range rows {
		count("name", trace.Name.Value)
		count("environment", trace.Environment.Value)
		for _, model := range trace.Models {
			count("model", model)
		}
		for _, trait := range trace.Traits {
			if trait.Kind == genai.Version {
				count("version", trait.Value)
			} else if trait.IsAttribute() {
				count(domain.AttributePrefix+trait.Key, trait.Value)
			}
		}
	}
	differences := map[string][]string{}
	for property, values := range uses {
		delete(values, "")
		if len(values) > 1 {
			differences[property], _ = store.Page(mostUsed(values), valuesPerDifference)
		}
	}
	return differences
}
