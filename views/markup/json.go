package markup

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// MaxJSONBytes is the longest JSON that is shown as a tree.
const MaxJSONBytes = 128 << 10

const (
	openDepth  = 4  // deeper than this starts folded
	maxDepth   = 24 // deeper than this is shown as text
	longString = 600
)

// JSON renders valid JSON as a tree that folds. Numbers keep the digits they came with.
func JSON(raw string) string {
	if len(raw) > MaxJSONBytes {
		return `<div class="json">` + Plain(raw) + `</div>`
	}
	var out strings.Builder
	out.WriteString(`<div class="json" dir="ltr">`)
	if value := gjson.Parse(raw); value.IsObject() && hasMembers(value) {
		writeMembers(&out, value, 0) // the outermost braces would only add a level
	} else {
		writeMember(&out, "", value, 0)
	}
	return out.String() + `</div>`
}

// Indent is JSON as someone would want it copied.
func Indent(raw string) string {
	for decoder := jsontext.NewDecoder(strings.NewReader(raw), domain.JSONOutput); ; {
		if _, err := decoder.ReadToken(); err != nil {
			break
		} else if decoder.StackDepth() > maxDepth {
			return raw // it would be nearly all indentation
		}
	}
	indented, err := jsontext.AppendFormat(nil, raw, domain.JSONOutput, jsontext.WithIndent("  "))
	if err != nil {
		return raw
	}
	return string(indented)
}

func hasMembers(value gjson.Result) (found bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, _ gjson.Result) bool {
			found = true
			return false
		})
	}
	return found
}

func writeMembers(out *strings.Builder, value gjson.Result, depth int) (count int) {
	value.ForEach(func(key, member gjson.Result) bool {
		label := `<span class="t-comment">` + fmt.Sprint(count) + `</span> `
		if value.IsObject() {
			label = `<span class="t-name">` + escape(key.Str) + `</span>: `
		}
		writeMember(out, label, member, depth)
		count++
		return true
	})
	return count
}

func writeMember(out *strings.Builder, label string, value gjson.Result, depth int) {
	switch {
	case hasMembers(value) && depth < maxDepth:
		var members strings.Builder
		size := fmt.Sprintf("[%d]", writeMembers(&members, value, depth+1))
		if value.IsObject() {
			size = "{" + strings.Trim(size, "[]") + "}"
		}
		open := ""
		if depth < openDepth {
			open = " open"
		}
		out.WriteString(
			`<details` + open + `><summary>` + label + `<span class="t-comment">` + size + `</span></summary><div>` + members.String() + `</div></details>`,
		)
	case value.Type == gjson.String && len(value.Str) > longString:
		out.WriteString(
			`<details class="long"><summary>` + label + `<bdi class="t-string">` + escape(
				Head(value.Str, 80),
			) + `…</bdi></summary><div class="t-string">` + Plain(
				value.Str,
			) + `</div></details>`,
		)
	case value.Type == gjson.String:
		out.WriteString(`<div>` + label + `<bdi class="t-string">&#34;` + escape(value.Str) + `&#34;</bdi></div>`)
	default:
		out.WriteString(`<div>` + label + `<span class="t-number">` + escape(value.Raw) + `</span></div>`)
	}
}
