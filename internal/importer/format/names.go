package format

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"divergent/internal/domain"
)

// ScoreName makes a valid name of any text: "Answer Relevance" gives answer_relevance. A valid name stays as it is.
func ScoreName(title string) string {
	if title == "" || domain.CheckScoreName("name", title) == nil {
		return title
	}
	const longestStem = 55 // leaves room for a hash
	isLossy := false
	spelled := strings.Map(func(letter rune) rune {
		switch {
		case unicode.Is(unicode.Mn, letter):
			return -1 // an accent
		case !unicode.IsLetter(letter) && !unicode.IsDigit(letter) && !unicode.Is(unicode.So, letter):
			return ' '
		case letter > unicode.MaxASCII:
			isLossy = true
			return ' '
		default:
			return letter
		}
	}, norm.NFKD.String(strings.ToLower(title)))
	stem := strings.Join(strings.Fields(spelled), "_")
	if stem != "" && len(stem) <= longestStem && !isLossy {
		return stem
	}
	// Titles in another script, or that differ only near their end, must not share a name.
	hash := sha256.Sum256([]byte(norm.NFC.String(title)))
	if stem == "" {
		stem = "score"
	}
	return stem[:min(len(stem), longestStem)] + "_" + hex.EncodeToString(hash[:4])
}
