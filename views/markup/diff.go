package markup

import (
	"regexp"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A word, or any one other character. Scripts without spaces change a character at a time.
var diffToken = regexp.MustCompile(`(?s)[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{N}\p{M}]+|.`)

var diffTags = map[diffmatchpatch.Operation]string{
	diffmatchpatch.DiffDelete: "del",
	diffmatchpatch.DiffInsert: "ins",
	diffmatchpatch.DiffEqual:  "span",
}

// Diff shows how one text became another, word by word.
func Diff(before, after string) string {
	// The library compares runes, so each distinct word stands in as one, from above the surrogates.
	const firstStandIn = 0x20000
	var words []string
	standIns := map[string]rune{}
	encode := func(text string) (runes []rune) {
		for _, word := range diffToken.FindAllString(text, -1) {
			if _, known := standIns[word]; !known {
				standIns[word] = firstStandIn + rune(len(words))
				words = append(words, word)
			}
			runes = append(runes, standIns[word])
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 200 * time.Millisecond // after which the diff is coarser, and still right
	var out strings.Builder
	for _, change := range differ.DiffCleanupSemantic(differ.DiffMainRunes(encode(before), encode(after), false)) {
		tag := diffTags[change.Type]
		out.WriteString("<" + tag + ">")
		for _, standIn := range change.Text {
			out.WriteString(escape(words[standIn-firstStandIn]))
		}
		out.WriteString("</" + tag + ">")
	}
	return `<div class="diff" dir="auto">` + out.String() + `</div>`
}
