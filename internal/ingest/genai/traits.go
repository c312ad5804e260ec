package genai

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// TraitKind says what a trait is. The numbers are stored. A trace with too many traits keeps the lowest.
type TraitKind byte

// The kinds of trait.
const (
	Version      TraitKind = iota + 1
	Tag                    // has no key, and nor has a version
	Attribute              // of a resource or of the root span
	StepMetadata           // a library's metadata on another span
)

// Trait is something short that an app says about a whole trace. Its strings may point into the encoded span.
type Trait struct {
	Kind       TraitKind
	Key, Value string
}

// IsAttribute reports whether the filter attr finds the trait.
func (t Trait) IsAttribute() bool { return t.Kind >= Attribute }

// holding is what a well-known attribute holds.
type holding uint8

const (
	holdsVersion holding = iota + 1
	holdsTags
	holdsMetadata // as one object
	holdsContent
)

var holdings = withContentKeys(map[string]holding{
	"service.version":  holdsVersion,
	"langfuse.release": holdsVersion,

	"tags":                       holdsTags,
	"tag.tags":                   holdsTags,
	"langfuse.trace.tags":        holdsTags,
	"langfuse.tags":              holdsTags,
	"langsmith.span.tags":        holdsTags,
	"ai.telemetry.metadata.tags": holdsTags,
	"mastra.tags":                holdsTags,
	"logfire.tags":               holdsTags,

	"metadata":                      holdsMetadata,
	"langfuse.trace.metadata":       holdsMetadata,
	"langfuse.observation.metadata": holdsMetadata,
	"logfire.metadata":              holdsMetadata,
})

func withContentKeys(known map[string]holding) map[string]holding {
	for _, convention := range conventions {
		for _, key := range convention.contentKeys {
			known[key] = holdsContent
		}
	}
	return known
}

// contentPrefixes start the attributes that hold a root span's messages, which would crowd out its traits.
var contentPrefixes = []string{
	"input.value", "input.mime_type", "output.value", "output.mime_type",
	"llm.input_messages.", "llm.output_messages.", "llm.prompts", "llm.tools.", "llm.request.functions.",
	"retrieval.documents.", "embedding.embeddings.",
	"gen_ai.input.", "gen_ai.output.messages", "gen_ai.system_instructions", "gen_ai.completion",
	"gen_ai.tool.definitions", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result",
	"ai.prompt", "ai.response.text", "ai.response.object", "ai.response.toolCalls",
	"traceloop.entity.input", "traceloop.entity.output",
	"mastra.agent_run.input", "mastra.agent_run.output", "mastra.workflow_run.input", "mastra.workflow_run.output",
}

// maxMetadataBytes bounds the text that is parsed for metadata or tags.
const maxMetadataBytes = 16 << 10

// ResourceTraits gives each trait of a resource to take.
func ResourceTraits(resource otlp.Attributes, take func(Trait)) {
	traitReader{Attribute, take}.read(resource)
}

// SpanTraits gives each trait of a span to take: any attribute of a root, and the metadata of the others.
func SpanTraits(span *otlp.Span, take func(Trait)) {
	kind := StepMetadata
	if span.ParentID == (otlp.SpanID{}) {
		kind = Attribute
	}
	traitReader{kind, take}.read(span.Attributes)
}

// TraitKey is an attribute's key without the prefix under which a library keeps an app's metadata.
func TraitKey(key string) string {
	for _, prefix := range traitPrefixes {
		if name, found := strings.CutPrefix(key, prefix); found {
			return name
		}
	}
	return key
}

var traitPrefixes = slices.Concat(metadataPrefixes, []string{
	"langfuse.trace.metadata.", "langfuse.observation.metadata.", "mlflow.traceTag.", "metadata.",
})

type traitReader struct {
	kind TraitKind // of the attributes that it finds
	take func(Trait)
}

func (r traitReader) read(attributes otlp.Attributes) {
	for i := range attributes {
		key, value := attributes[i].Key, attributes[i].Value
		if r.kind == StepMetadata && (strings.HasPrefix(key, "gen_ai.") || strings.HasPrefix(key, "llm.")) {
			continue // as most are, which spares ingest the look-ups below
		}
		switch holdings[key] {
		case holdsVersion:
			r.offer(Version, "", label(value))
			r.readValue(key, value)
		case holdsTags:
			r.readTags(value)
		case holdsContent:
		case holdsMetadata:
			r.readMetadata(value)
		default:
			name := TraitKey(key)
			isMetadata := len(name) < len(key)
			if isMetadata || (r.kind == Attribute && !isContent(key)) {
				r.readValue(name, value)
			}
		}
	}
}

func isContent(key string) bool {
	if rest, found := strings.CutPrefix(key, "gen_ai.prompt"); found {
		return rest != ".name" && rest != ".version"
	}
	return slices.ContainsFunc(contentPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// readValue takes a list as each of its items.
func (r traitReader) readValue(key string, value otlp.Value) {
	if value.Kind != otlp.Array {
		r.offer(r.kind, key, label(value))
		return
	}
	for item := range value.Items() {
		r.offer(r.kind, key, label(item))
	}
}

// readTags reads a list, a list as JSON text, or text with commas.
func (r traitReader) readTags(value otlp.Value) {
	tags := text(value)
	switch {
	case len(tags) > maxMetadataBytes:
	case startsAsJSON(tags):
		for _, tag := range gjson.Parse(tags).Array() {
			r.offer(Tag, "", scalarText(tag))
		}
	default:
		for tag := range strings.SplitSeq(tags, ",") {
			r.offer(Tag, "", tag)
		}
	}
}

func (r traitReader) readMetadata(value otlp.Value) {
	metadata := text(value)
	if len(metadata) > maxMetadataBytes {
		return
	}
	gjson.Parse(metadata).ForEach(func(key, field node) bool {
		if key.Str == "" {
			return true
		}
		if !field.IsArray() {
			r.offer(r.kind, key.Str, scalarText(field))
			return true
		}
		for _, item := range field.Array() {
			r.offer(r.kind, key.Str, scalarText(item))
		}
		return true
	})
}

// scalarText is nothing for null, a list or an object.
func scalarText(value node) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null, gjson.JSON:
		return ""
	default:
		return value.Raw
	}
}

func (r traitReader) offer(kind TraitKind, key, value string) {
	value = strings.TrimSpace(value)
	if value != "" && domain.FitsTrait(key) && domain.FitsTrait(value) {
		r.take(Trait{kind, key, value})
	}
}
