package genai

// Search reads every span at ingest, and most spans follow OpenTelemetry's or OpenInference's conventions. Their
// texts are taken from the attributes where they lie, which is several times faster than building their messages.

import (
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// side is where the standard conventions keep a span's input, or its output.
type side struct {
	where     domain.MatchPlace
	flattened []string // prefixes of numbered attributes
	messages  string
	values    []string
	general   string // which may hold a whole request, with its system prompt
	read      func(*otlp.Span) *domain.Content
}

var sides = [...]side{
	{
		where:     domain.InInput,
		flattened: []string{"llm.input_messages."},
		messages:  otelInputMessages,
		values:    []string{"gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text"},
		general:   "input.value",
		read:      Prompt,
	},
	{
		where:     domain.InOutput,
		flattened: []string{"llm.output_messages.", "retrieval.documents."},
		messages:  otelOutputMessages,
		values:    []string{"gen_ai.tool.call.result", "gen_ai.retrieval.documents"},
		general:   "output.value",
		read:      Output,
	},
}

var standardConventions = func() (set conventionSet) {
	for _, standard := range []*convention{&otelAttributes, &openInference, &general, &appMetadata} {
		set |= 1 << slices.Index(conventions, standard)
	}
	return set
}()

// isStandard reports whether no other convention has a say in a span, and the SDK's cap has cost it nothing.
func isStandard(span *otlp.Span) (standard bool, kind domain.SpanKind) {
	var found findings
	found.gather(span.Attributes)
	return found.conventions&^standardConventions == 0 && span.DroppedAttributes == 0, found.kind()
}

// standardSide offers the texts of one side of a standard span, and reports whether it was in a form that it knows.
func (v *textVisitor) standardSide(attributes otlp.Attributes, kind domain.SpanKind, of *side) bool {
	for _, prefix := range of.flattened {
		if v.flattened(attributes, prefix) {
			return true
		}
	}
	if messages := attributes.Get(of.messages); present(messages) {
		return kind != domain.KindTool && v.messages(text(messages))
	}
	if value := first(attributes, of.values...); present(value) {
		v.attribute(value)
		return true
	}
	value := attributes.Get(of.general)
	if !present(value) || (kind != domain.KindTool && mayBeJSON(text(value))) {
		return false
	}
	v.attribute(value)
	return true
}

func mayBeJSON(text string) bool { return startsAsJSON(text) || strings.HasPrefix(text, `"`) }

func (v *textVisitor) attribute(value otlp.Value) {
	if said := text(value); mayBeJSON(said) {
		v.offer(readable(said, 0))
	} else if !isFile(said) {
		v.offer(said)
	}
}

// flattened reports whether there were any attributes with the prefix.
func (v *textVisitor) flattened(attributes otlp.Attributes, prefix string) (found bool) {
	const role = "message.role"
	var systemPrefixes []string
	for i := range attributes {
		key := attributes[i].Key
		if strings.HasSuffix(key, role) && domain.IsSystem(attributes[i].Value.Text()) {
			systemPrefixes = append(systemPrefixes, strings.TrimSuffix(key, role))
		}
	}
	for i := range attributes {
		key := attributes[i].Key
		if !strings.HasPrefix(key, prefix) {
			continue
		}
		found = true
		isOfSystem := slices.ContainsFunc(systemPrefixes, func(start string) bool { return strings.HasPrefix(key, start) })
		if !isOfSystem && !isLabel(key[strings.LastIndexByte(key, '.')+1:]) {
			v.attribute(attributes[i].Value)
		}
	}
	return found
}

// messages reads a list in which each has a role and parts. At anything else it stops, and reports false.
func (v *textVisitor) messages(json string) (understood bool) {
	if !strings.HasPrefix(json, "[") {
		return false
	}
	eachMember(json, func(_ string, message node) bool {
		var role, parts node
		others := 0
		eachMember(message.Raw, func(key string, field node) bool {
			switch key {
			case "role":
				role = field
			case "parts":
				parts = field
			case "name", "finish_reason":
			default:
				others++
			}
			return true
		})
		understood = message.IsObject() && isString(role) && parts.IsArray() && others == 0
		if understood && !domain.IsSystem(role.Str) {
			eachMember(parts.Raw, func(_ string, part node) bool {
				v.part(part)
				return !v.isStopped
			})
		}
		return understood && !v.isStopped
	})
	return understood
}
