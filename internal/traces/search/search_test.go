package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/traces/search"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// finds also checks that the index and the text agree.
func finds(t testkit.Failer, typed, text string) bool {
	t.Helper()
	query, err := search.Parse(typed)
	if err != nil || query.IsEmpty() {
		return false
	}
	var words search.Gatherer
	words.Add(text)
	terms := words.Take()
	needs, isSure := query.Needs(false)
	isUnmet := func(need search.Need) bool { return !slices.ContainsFunc(need, terms.HasTermIn) }
	inIndex := !slices.ContainsFunc(needs, isUnmet)
	_, inText := query.Find(text)
	if inText && !inIndex {
		t.Fatalf("the index misses %q in %q", typed, text)
	}
	if isSure && inIndex && !inText {
		t.Fatalf("the index is sure of %q in %q", typed, text)
	}
	return inText
}

func TestWhatAQueryFinds(t *testing.T) {
	const text = "My refunds for INV20931A never came; getOrderStatus threw HTTPTimeoutError on order 88-1042 " +
		"(trace 9f3a404c77). Two policies, three boxes. Meine Rechnungsnummer, Straße. أين طلبي بالبريد ﾊﾟｽﾜｰﾄﾞ 🎉"
	for _, typed := range []string{
		"refund", "REFUNDS", "refun*", "Rechnung*", "20931", "inv20931a", "Timeout", "timeouterror", "OrderStatus",
		"http", "88-1042", "#88-1042.", "policy box", `"never came"`, `“never came”`, `"never came`, `"never cam*"`,
		"came never", "strasse", "البريد", "パスワード", "🎉", "**refunds**", "9f3a404c77",
	} {
		if !finds(t, typed, text) {
			t.Errorf("%s finds nothing", typed)
		}
	}
	for _, typed := range []string{
		"refun", `"refund"`, "fund", "1042-88", "88-104", `"came never"`, `"my never"`, "404", "ord", "refund absent",
		"refus*", "?!", `""`, "**refun**",
	} {
		if finds(t, typed, text) {
			t.Errorf("%s finds the text", typed)
		}
	}
}

func TestAWordIsFoundWhateverIsJoinedToItsFront(t *testing.T) {
	for text, queries := range map[string][]string{
		`{'note': 'held\nimpounded\xa0today'}`:                 {"impounded", "today", `"held impounded"`},
		`Result: {"a": "\u5927\u96ea caf\u00e9 \ud83c\udf89"}`: {"大雪", "café", "🎉"},
		`C:\new\users\table \ud83c \u12 \`:                     {"new", "users", "table"},
		"ובבית ולהזמנה כשהלקוח":                                {"בית", "הזמנה", "לקוח"},
		"وبالطلب وللعميل":                                      {"طلب", "الطلب", "عميل", "العميل"},
	} {
		for _, typed := range queries {
			if !finds(t, typed, text) {
				t.Errorf("%s doesn't find %s", typed, text)
			}
		}
	}
}

func TestAShortPrefixIsRefused(t *testing.T) {
	_, err := search.Parse("order re*")
	testkit.Equal(t, "error", err, search.ErrShortPrefix)
}

func TestAPassageIsTheTextAsItWasWritten(t *testing.T) {
	query := testkit.Must(search.Parse(`"file two"`))(t)
	passage, _ := query.Find("x² … the ﬁle\n\ttwo, ½ done")
	testkit.Equal(t, "passage", passage, domain.Match{Before: "x² … the ", Text: "ﬁle two", After: ", ½ done"})
}

func TestAnyWordOrPhraseOfATextFindsItInEitherCase(t *testing.T) {
	word := rapid.StringMatching(`[a-zA-Z0-9ßäİıα-ωА-я]{1,12}|[一-龥ぁ-ゖ가-힣]{1,6}`)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 20).Draw(t, "words")
		between := rapid.SampledFrom([]string{" ", ", ", "\n", "—", "。", "\x00", "\xff"}).Draw(t, "between")
		text := strings.Join(words, between)
		for i, word := range words {
			phrase := `"` + strings.Join(words[i:min(i+3, len(words))], " ") + `"`
			for _, typed := range []string{strings.ToUpper(word), strings.ToLower(word), phrase} {
				if !finds(t, typed, text) {
					t.Fatalf("%q doesn't find %q", typed, text)
				}
			}
		}
	})
}

func TestTheIndexRulesOutNearlyEveryTextWithTwoCommonWordsApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	needs, _ := testkit.Must(search.Parse(`"of my"`))(t).Needs(false)
	var words search.Gatherer
	toRead := 0
	for range 2000 {
		text := []byte("my")
		for range 1000 {
			text = fmt.Append(text, " w", random.IntN(1000))
		}
		words.Add(string(text) + " of")
		terms := words.Take()
		if !slices.ContainsFunc(needs, func(need search.Need) bool { return !slices.ContainsFunc(need, terms.HasTermIn) }) {
			toRead++
		}
	}
	testkit.Equal(t, "at most 1 in 200 has to be read", toRead <= 10, true)
}

func FuzzTheIndexAgreesWithTheText(f *testing.F) {
	f.Add(`"a b" ab* Ab1`, "a b abc xAb1 ﬁ 東京")
	f.Add(`"a b"`, `a\nb \ud83c\udf89 \x`)
	f.Fuzz(func(t *testing.T, typed, text string) { finds(t, typed, text) })
}

func TestAnyPartOfAnUnspacedTextFindsIt(t *testing.T) {
	text := []rune("明日の東京タワーは晴れ")
	for start := range text {
		for end := start + 1; end <= len(text); end++ {
			if !finds(t, string(text[start:end]), "GPT"+string(text)+"4") {
				t.Errorf("%q is not found", string(text[start:end]))
			}
		}
	}
	for _, typed := range []string{"京東", "明日東京"} {
		if finds(t, typed, string(text)) {
			t.Errorf("%s is found", typed)
		}
	}
}

func TestProjectsAndFieldsShareNoTerms(t *testing.T) {
	seen := map[int64]bool{}
	for project := range int64(50) {
		terms := search.For(project)
		for field := search.Name; field <= search.Errors; field++ {
			terms.Add(field, "same")
		}
		for _, term := range terms.List() {
			seen[term] = true
		}
	}
	testkit.Equal(t, "distinct terms", len(seen), 50*7)
}
