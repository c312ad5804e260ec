package export

import (
	"mime"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostNameCharacters leaves room in a file system's 255 bytes, at up to 3 bytes each.
const mostNameCharacters = 80

// Attachment is the Content-Disposition of a file that is named by some words. The last of them is never cut.
func Attachment(extension string, words ...string) string {
	last := len(words) - 1
	name := []rune(joinWords("divergent " + strings.Join(words[:last], " ")))
	ending := joinWords(words[last])
	name = name[:min(len(name), mostNameCharacters-len(ending))]
	file := string(name) + "-" + ending + "." + extension
	if len(file) == utf8.RuneCountInString(file) { // plain ASCII, which every client reads in quotes
		return `attachment; filename="` + file + `"`
	}
	return mime.FormatMediaType("attachment", map[string]string{"filename": file})
}

func joinWords(text string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(text, isGap), "-")
}
