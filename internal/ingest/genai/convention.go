// Package genai reads what instrumentation libraries say about a span: its kind,
// model and tokens, and its input and output in one shape whoever sent them.
//
// Each library's attributes are described by a convention, in a file of its own.
// The providers' message formats, which turn up inside any of them, are read by
// the parsers in the message_ and part_ files.
package genai

import (
	"math/bits"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// convention describes one library's attributes. Every field is optional.
type convention struct {
	// keys names the attributes that hold each fact, the most trusted first.
	keys factKeys
	// contentKeys names the attributes that hold its messages. If it names any, input, output, system and tools
	// run only on spans that have one of them or of keys, so that a convention costs other libraries' spans nothing.
	contentKeys []string
	// kind reads the value of a kindName attribute. Nothing leaves it to the next convention.
	kind func(name string) domain.SpanKind
	// amend supplies facts that take more than a look-up. It runs at ingest,
	// on spans that have one of keys.
	amend func(span *otlp.Span, facts Facts) Facts
	// input and output are nil when the span has none in this convention.
	input, output func(span source) *domain.Content
	// system finds a system prompt that is carried apart from the messages.
	system func(span source) []domain.Part
	// tools finds the tools on offer, where they are in none of the usual attributes.
	tools func(span source) []domain.Tool
}

// conventions are in order of trust. A vendor's word beats OpenTelemetry's
// attributes, which vendors fill in loosely beside their own. CrewAI's is first, since vendors copy its agent's
// settings as the input.
var conventions = []*convention{
	&crewAI, &langfuse, &langSmith, &mlflow, &openInference, &vercel, &liteLLM, &llamaIndex, &openLLMetry,
	&springAI, &otelAttributes, &mastra, &googleADK, &genkit, &pydanticAI, &claudeCode, &strands, &otelEvents,
	&liveKit, &general, &pipecat, &appMetadata, &openLIT,
}

// conventionSet has a bit for each convention, by its place in the list.
type conventionSet uint64

// each yields the set's conventions in order of trust.
func (s conventionSet) each(yield func(*convention) bool) {
	for rest := uint64(s); rest != 0; rest &= rest - 1 { // clears the lowest bit
		if !yield(conventions[bits.TrailingZeros64(rest)]) {
			return
		}
	}
}

// alwaysRead are the conventions that name no contentKeys.
var alwaysRead = func() (set conventionSet) {
	for place, convention := range conventions {
		if len(convention.contentKeys) == 0 {
			set |= 1 << place
		}
	}
	return set
}()

// source is a span whose kind is known.
type source struct {
	*otlp.Span
	kind    domain.SpanKind
	readers conventionSet // those that may find content in it
}

func (s source) hasScope(name string) bool { return s.Source != nil && s.Source.ScopeName == name }

// first returns the value of the first of these attributes that isn't empty.
func first(attributes otlp.Attributes, keys ...string) otlp.Value {
	for _, key := range keys {
		if value := attributes.Get(key); present(value) {
			return value
		}
	}
	return otlp.Value{}
}

func present(value otlp.Value) bool {
	if value.Kind == otlp.String || value.Kind == otlp.Bytes {
		return value.Text() != ""
	}
	return value.Kind != otlp.Null
}

// text is a value as valid UTF-8. Cleaning saw to that for all but bytes.
func text(value otlp.Value) string {
	if value.Kind == otlp.Bytes {
		return strings.ToValidUTF8(value.Text(), "\ufffd")
	}
	return value.Text()
}

// kindNames lists a library's names for each kind, in lower case.
type kindNames map[domain.SpanKind][]string

// reader looks a name up in any letter case, and with or without JSON's quotes.
func (k kindNames) reader() func(string) domain.SpanKind {
	kinds := map[string]domain.SpanKind{}
	for kind, names := range k {
		for _, name := range names {
			kinds[name], kinds[strings.ToUpper(name)] = kind, kind
		}
	}
	return func(name string) domain.SpanKind {
		name = strings.Trim(name, `"`)
		if kind, known := kinds[name]; known {
			return kind
		}
		return kinds[strings.ToLower(name)]
	}
}
