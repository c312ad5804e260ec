package genai

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// plumbingPrefixes start the attributes whose text is about the software, and not from the conversation.
var plumbingPrefixes = []string{
	"http.", "url.", "net.", "network.", "server.", "client.", "user_agent.", "rpc.", "db.", "peer.",
	"code.", "thread.", "process.", "host.", "os.", "service.", "telemetry.", "otel.", "exception.", "error.",
	"logfire.", "next.", "operation.name", "resource.name", "event.name", "span.",
	"gen_ai.request.", "gen_ai.response.", "gen_ai.agent.", "gen_ai.tool.", "gen_ai.evaluation.", "gen_ai.output.type",
	"llm.request.", "tool.description", "spring.ai.tool.definition.", "spring.ai.advisor.",
	"spring.ai.chat.client.advisors", "ai.request.headers.", "ai.settings.", "ai.prompt.tools",
	"llm.tools.", openInferenceParameters, pydanticParameters, "mlflow.chat.tools",
}

var (
	// prose matches two words in a row, or letters of a script that may put no spaces between its words.
	prose = regexp.MustCompile(`\pL[,.;:!?]? \pL|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]`)

	// talkingKey matches a key that says it holds part of a conversation, where even one word counts.
	talkingKey = regexp.MustCompile(
		`(?i)(^|[^a-z])(question|answer|prompt|completion|reply|response|query|input|output|message|text|content)s?$`)
)

// OtherText finds the text in a span's attributes and events that was not read as its input or its output.
func OtherText(span domain.Span) []domain.OtherText {
	wasRead := span.Input != nil || span.Output != nil
	var found []domain.OtherText
	add := func(key, label string, value node) {
		if words := textOf(key, value); words != "" {
			found = append(found, domain.OtherText{SpanID: span.ID, SpanName: span.Name, Key: label, Text: words})
		}
	}
	for _, attribute := range fieldsOf(nodeOf(span.Attributes)) {
		if !isUnderstood(attribute.key, span) {
			add(attribute.key, attribute.key, attribute.value)
		}
	}
	for _, event := range span.Events {
		if event.Name == "exception" || wasRead && IsEvent(event.Name) {
			continue
		}
		add("", event.Name, nodeOf(event.Body))
		for _, attribute := range fieldsOf(nodeOf(event.Attributes)) {
			if !isUnderstood(attribute.key, domain.Span{}) {
				add(attribute.key, event.Name+": "+attribute.key, attribute.value)
			}
		}
	}
	return found
}

// isUnderstood reports whether an attribute is known to hold no conversation, or was read as the span's content.
func isUnderstood(key string, span domain.Span) bool {
	rule, known := rules[key]
	isPlumbing := slices.ContainsFunc(
		plumbingPrefixes,
		func(prefix string) bool { return strings.HasPrefix(key, prefix) },
	)
	switch {
	case isPlumbing, known && rule.fact < onTool:
		return true
	case holdings[key] == holdsContent, isContent(key):
		return span.Input != nil || span.Output != nil
	default: // a key such as output is read only on some spans, and may hold the side that this one lacks
		return known && span.Input != nil && span.Output != nil
	}
}

// textOf is a value's text, or its JSON, if somebody may have said it.
func textOf(key string, value node) string {
	words := value.Str
	if value.Type == gjson.JSON {
		words = value.Raw
	}
	isPlaceholder := words == claudeWithheld || words == "{}" || words == "[]"
	if isPlaceholder || strings.TrimSpace(words) == "" || isDataURL(words) || isBase64(words) {
		return ""
	}
	if talkingKey.MatchString(key) && !startsAsJSON(words) || prose.MatchString(Unescaped(words)) {
		return words
	}
	return ""
}
