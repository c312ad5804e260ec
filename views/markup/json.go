package markup

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// MaxJSONBytes is the longest JSON that is shown as a tree.
const MaxJSONBytes = 128 << 10

const (
	openDepth  = 4    // deeper than this starts folded
	maxDepth   = 24   // deeper than this is shown as text
	longString = 4000 // longer than this starts folded, so that the keys after it are in sight
)

// JSON renders valid JSON as a tree that folds, with every key and value. Numbers keep the digits they came with.
func JSON(raw string) string {
	if len(raw) > MaxJSONBytes {
		return `<div class="json">` + Plain(raw) + `</div>`
	}
	var out strings.Builder
	out.WriteString(`<div class="json" dir="ltr">`)
	if value := gjson.Parse(raw); value.IsObject() && countMembers(value) > 0 {
		writeMembers(&out, value, 0) // the outermost braces would only add a level
	} else {
		writeMember(&out, "", value, 0)
	}
	return out.String() + `</div>`
}

// Indent is JSON as someone would want it copied.
func Indent(raw string) string {
	if isTooDeep(raw) {
		return raw // it would be nearly all indentation
	}
	indented, err := jsontext.AppendFormat(nil, raw, domain.JSONOutput, jsontext.WithIndent("  "))
	if err != nil {
		return raw
	}
	return string(indented)
}

func isTooDeep(raw string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(raw), domain.JSONOutput)
	for decoder.StackDepth() <= maxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func countMembers(value gjson.Result) (count int) {
	if value.Type == gjson.JSON {
		for range value.ForEach {
			count++
		}
	}
	return count
}

func writeMembers(out *strings.Builder, value gjson.Result, depth int) {
	for key, member := range value.ForEach {
		label := fmt.Sprintf(`<span class="t-comment">%d</span> `, key.Int())
		if value.IsObject() {
			label = `<bdi class="t-name">` + visible(key.Str) + `</bdi>: `
		}
		writeMember(out, label, member, depth)
	}
}

func writeMember(out *strings.Builder, label string, value gjson.Result, depth int) {
	count := countMembers(value)
	switch {
	case count > 0 && depth < maxDepth:
		size := "[" + words.Count(count, "item") + "]"
		open := ""
		if value.IsObject() {
			size = "{" + words.Count(count, "key") + "}"
		}
		if depth < openDepth {
			open = " open"
		}
		fmt.Fprintf(out, `<details%s><summary>%s<span class="t-comment">%s</span></summary><div>`, open, label, size)
		writeMembers(out, value, depth+1)
		out.WriteString(`</div></details>`)
	case value.Type == gjson.String && len(value.Str) > longString:
		start := escape(Head(value.Str, 80))
		fmt.Fprintf(out, `<details class="long"><summary>%s<bdi class="t-string">%s…</bdi></summary>`, label, start)
		fmt.Fprintf(out, `<div class="t-string">%s</div></details>`, Plain(value.Str))
	case value.Type == gjson.String:
		fmt.Fprintf(out, `<div>%s<span class="t-string">"<bdi>%s</bdi>"</span></div>`, label, shortString(value.Str))
	default:
		fmt.Fprintf(out, `<div>%s<span class="t-number">%s</span></div>`, label, visible(value.Raw))
	}
}

// shortString is Plain without its blocks. A string in JSON often holds JSON, with escapes of its own.
func shortString(text string) string {
	w := &writer{source: text}
	if looksLikeData(text) {
		w.showUnescaped(len(text))
	} else {
		w.show(len(text))
	}
	return w.out.String()
}
