package genai

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// llamaIndex reads LlamaIndex's own objects, which OpenLLMetry sends whole as a task's input and output.
var llamaIndex = convention{input: llamaIndexInput, output: llamaIndexOutput}

const llamaIndexScope = "@traceloop/instrumentation-llamaindex"

// isLlamaIndexRetriever goes by the span's name, since every step is sent as a task.
func isLlamaIndexRetriever(span source) bool {
	return strings.HasSuffix(span.Name, "retriever.retrieve") && span.hasScope(llamaIndexScope)
}

func llamaIndexFacts(span *otlp.Span, facts Facts) Facts {
	if isLlamaIndexRetriever(source{Span: span}) {
		facts.Kind = domain.KindRetrieval
	}
	return facts
}

// llamaIndexInput is the query, where a step was given nothing else.
func llamaIndexInput(span source) *domain.Content {
	if !span.hasScope(llamaIndexScope) {
		return nil
	}
	call := fieldsOf(decoded(span.Attributes.Get("traceloop.entity.input")))
	query, _ := onlyItem(call.get("args"))
	if named := fieldsOf(call.get("kwargs")); len(named) > 0 {
		query = named.take("query", "message")
		if named.hasMore("stream") {
			return nil
		}
	}
	if !isString(query) {
		return nil
	}
	return valueContent(query)
}

// llamaIndexOutput is a retriever's documents, or an engine's answer without the documents that it repeats.
func llamaIndexOutput(span source) *domain.Content {
	if !span.hasScope(llamaIndexScope) {
		return nil
	}
	output := decoded(span.Attributes.Get("traceloop.entity.output"))
	if isLlamaIndexRetriever(span) {
		return documentContent(output)
	}
	return messageContent(parser{}.messages(fieldsOf(output).get("message")))
}
