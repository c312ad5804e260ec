package search_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/testkit"
	"divergent/internal/traces/search"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func finds(query, text string) bool {
	wanted := search.For(1)
	held := search.For(1)
	wanted.AddQuery(query)
	held.AddText(text)
	return len(wanted.List()) > 0 &&
		!slices.ContainsFunc(wanted.List(), func(term int64) bool { return !slices.Contains(held.List(), term) })
}

func TestAnyWordOfATextFindsItInEitherCase(t *testing.T) {
	word := rapid.StringMatching(`[a-zA-Z0-9ßäİıα-ωА-я]{1,6}|[一-龥ぁ-ゖ가-힣]{1,6}`)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 20).Draw(t, "words")
		text := strings.Join(words,
			rapid.SampledFrom([]string{" ", ", ", "\n", "—", "。", "\x00", "\xff"}).Draw(t, "between"))
		for _, word := range words {
			if !finds(strings.ToUpper(word), text) || !finds(strings.ToLower(word), text) {
				t.Fatalf("%q doesn't find %q", word, text)
			}
		}
	})
}

func TestAnyPartOfAnUnspacedTextFindsIt(t *testing.T) {
	text := []rune("明日の東京タワーは晴れ")
	for start := range text {
		for end := start + 1; end <= len(text); end++ {
			if !finds(string(text[start:end]), "GPT"+string(text)+"4") {
				t.Errorf("%q is not found", string(text[start:end]))
			}
		}
	}
	if finds("京東", string(text)) {
		t.Error("characters in another order are found")
	}
}

func TestOrgsAndFieldsShareNoTerms(t *testing.T) {
	seen := map[int64]bool{}
	for org := range int64(50) {
		terms := search.For(org)
		terms.AddText("same")
		for field := search.Name; field <= search.Errors; field++ {
			terms.Add(field, "same")
		}
		for _, term := range terms.List() {
			seen[term] = true
		}
	}
	if len(seen) != 50*8 {
		t.Fatalf("%d distinct terms, want %d", len(seen), 50*8)
	}
}
