package rollup

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

func TestTraitsAreBoundedAndTheSameInAnyOrder(t *testing.T) {
	kinds := []genai.TraitKind{genai.Version, genai.Tag, genai.Attribute, genai.StepMetadata}
	rapid.Check(t, func(t *rapid.T) {
		var sent, whole, merged, part Traits
		for i := range rapid.IntRange(1, 3*domain.MaxTraits).Draw(t, "traits") {
			trait := genai.Trait{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Key: "k", Value: fmt.Sprint(i / 2)}
			sent = append(sent, trait)
			whole.add(trait)
		}
		for _, trait := range rapid.Permutation(sent).Draw(t, "order") {
			part.add(trait)
			if rapid.Bool().Draw(t, "ends a request") {
				merged = DecodeTraits(merged.merged(part).Encode())
				part = nil
			}
		}
		merged = merged.merged(part)
		if !slices.Equal(merged, whole) || len(whole) > domain.MaxTraits {
			t.Fatalf("got %v, want %v", merged, whole)
		}
	})
}
