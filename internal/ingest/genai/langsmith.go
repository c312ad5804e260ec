package genai

import (
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// langSmith is the convention of LangSmith's OpenTelemetry exporter. Its whole requests
// and responses are in gen_ai.prompt and gen_ai.completion, which otelAttributes reads.
// langsmith.trace.session_name and session_id name the project, so they aren't read.
var langSmith = convention{
	keys: factKeys{
		kindName: {"langsmith.span.kind"},
		marker:   {langSmithModel, langSmithUsage},
	},
	kind: kindNames{
		domain.KindGeneration: {"llm"},
		domain.KindTool:       {"tool"},
		domain.KindRetrieval:  {"retriever"},
		domain.KindSpan:       {"chain", "prompt", "parser", "embedding"},
	}.reader(),
	amend:  langSmithFacts,
	output: langSmithOutput,
}

const (
	langSmithModel = "langsmith.metadata.ls_model_name"
	langSmithUsage = "langsmith.metadata.usage_metadata"
)

// langSmithFacts falls back on metadata. Children inherit that, so only a generation's is its own.
func langSmithFacts(span *otlp.Span, facts Facts) Facts {
	if facts.Kind != domain.KindGeneration {
		return facts
	}
	if facts.RequestModel == "" {
		facts.RequestModel = label(span.Attributes.Get(langSmithModel))
	}
	if facts.InputTokens == unknown && facts.OutputTokens == unknown {
		usage := gjson.Parse(span.Attributes.Text(langSmithUsage))
		facts.InputTokens = jsonCount(usage.Get("input_tokens"))
		facts.OutputTokens = outputInTotal(facts.InputTokens, usage)
	}
	return facts
}

// langSmithOutput removes the object that LangSmith wraps around a result that isn't one.
func langSmithOutput(span source) *domain.Content {
	if span.kind == domain.KindGeneration || !present(span.Attributes.Get("langsmith.span.kind")) {
		return nil
	}
	output := loose(span.Attributes.Get("gen_ai.completion"))
	if wrapper := fieldsOf(output); len(wrapper) == 1 && wrapper.has("output", "outputs") {
		output = wrapper[0].value
	}
	return span.outputOf(output)
}
