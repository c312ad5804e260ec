package format_test

import (
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/testkit"
)

func TestAnyTitleGivesAValidName(t *testing.T) {
	for title, want := range map[string]string{
		"Answer Relevance": "answer_relevance", "Qualité (1–5)?": "qualite_1_5", "Tone.v2": "Tone.v2",
	} {
		testkit.Equal(t, title, format.ScoreName(title), want)
	}
	testkit.Equal(t, "two titles sharing a name", format.ScoreName("正确性") == format.ScoreName("相关性"), false)
	rapid.Check(t, func(t *rapid.T) {
		if err := domain.CheckScoreName("name", format.ScoreName(rapid.StringN(1, 100, -1).Draw(t, "title"))); err != nil {
			t.Fatal(err)
		}
	})
}
