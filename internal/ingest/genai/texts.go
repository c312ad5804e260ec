package genai

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// EachText visits what a search covers of a span: its error, input, output and name. System
// prompts, the tools on offer and the bytes of files are left out. It stops if visit returns false.
func EachText(span *otlp.Span, visit func(where domain.MatchPlace, text string) bool) {
	texts := textVisitor{visit: visit, where: domain.InError}
	texts.errors(span)
	standard, kind := isStandard(span)
	for i := range sides {
		texts.where = sides[i].where
		if !standard || !texts.standardSide(span.Attributes, kind, &sides[i]) {
			texts.content(span, sides[i].read)
		}
	}
	texts.where = domain.InName
	texts.offer(span.Name)
	texts.offer(text(span.Attributes.Get(langfuseTraceName)))
}

type textVisitor struct {
	visit     func(domain.MatchPlace, string) bool
	where     domain.MatchPlace
	isStopped bool
}

func (v *textVisitor) offer(text string) {
	if text != "" && !v.isStopped {
		v.isStopped = !v.visit(v.where, text)
	}
}

func (v *textVisitor) errors(span *otlp.Span) {
	v.offer(span.StatusMessage)
	for _, attribute := range span.Attributes {
		switch attribute.Key {
		case langfuseStatusMessage, "error.message", "exception.message", "error.type":
			v.offer(text(attribute.Value))
		}
	}
	for _, event := range span.Events {
		v.offer(text(event.Attributes.Get("exception.type")))
		v.offer(text(event.Attributes.Get("exception.message")))
	}
}

func (v *textVisitor) content(span *otlp.Span, read func(*otlp.Span) *domain.Content) {
	if v.isStopped {
		return
	}
	content := read(span)
	if content == nil {
		return
	}
	if content.Messages == nil {
		v.value(nodeOf(content.Value))
	}
	for _, message := range content.Messages {
		if domain.IsSystem(message.Role) {
			continue
		}
		for _, part := range message.Parts {
			v.part(nodeOf(part))
		}
	}
}

func (v *textVisitor) part(part node) {
	if !part.IsObject() {
		v.value(part)
		return
	}
	eachMember(part.Raw, func(key string, field node) bool {
		if !isLabel(key) {
			v.value(field)
		}
		return !v.isStopped
	})
}

// isLabel reports whether a field of a message or of a part describes it, and isn't what it says.
func isLabel(field string) bool {
	switch field {
	case "role", "type", "modality", "mime_type", "encrypted", "encrypted_content", "is_error", "score":
		return true
	}
	return false
}

func (v *textVisitor) value(value node) {
	switch {
	case isNull(value):
	case !isString(value):
		v.offer(readable(value.Raw, 0))
	case startsAsJSON(value.Str):
		v.offer(readable(value.Str, 0))
	case !isFile(value.Str):
		v.offer(value.Str)
	}
}

// Readable is text with the JSON strings in it unescaped, as a search reads them.
func Readable(text string) string { return readable(text, 0) }

func isFile(text string) bool { return isBase64(text) || isDataURL(text) }

// readable is JSON with its strings as they read, and without files. The JSON may be cut short, or not be JSON at all.
func readable(json string, depth int) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		start, end := nextString(json, at)
		if start == len(json) {
			break
		}
		at = min(end+1, len(json))
		inside := json[start:end]
		if !isFile(inside) && !strings.Contains(inside, `\`) {
			continue
		}
		out.WriteString(json[done:start])
		done = end
		switch unescaped := unquoted(inside); {
		case isFile(unescaped):
		case startsAsJSON(unescaped) && depth < maxWrappers:
			out.WriteString(readable(unescaped, depth+1))
		default:
			out.WriteString(unescaped)
		}
	}
	if done == 0 {
		return json
	}
	return out.String() + json[done:]
}

// nextString finds what is between the next two quotes. Both offsets are the text's length if there are none.
func nextString(json string, from int) (start, end int) {
	opening := strings.IndexByte(json[from:], '"')
	if opening < 0 {
		return len(json), len(json)
	}
	start = from + opening + 1
	return start, closingQuote(json, start)
}
