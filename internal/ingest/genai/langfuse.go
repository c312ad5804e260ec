package genai

import (
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

const langfuseTraceName = "langfuse.trace.name"

// langfuse is the convention of Langfuse's SDKs.
var langfuse = convention{
	keys: factKeys{
		kindName:      {"langfuse.observation.type"},
		responseModel: {"langfuse.observation.model.name"},
		sessionID:     {"langfuse.session.id"},
		userID:        {"langfuse.user.id"},
		environment:   {"langfuse.environment"},
		traceName:     {langfuseTraceName},
		marker:        {langfuseLevel, langfuseUsage},
	},
	contentKeys: []string{
		"langfuse.observation.input", "langfuse.observation.output", "langfuse.trace.input", "langfuse.trace.output",
	},
	kind: kindNames{
		domain.KindGeneration: {"generation"},
		domain.KindTool:       {"tool"},
		domain.KindAgent:      {"agent"},
		domain.KindRetrieval:  {"retriever"},
		domain.KindSpan:       {"span", "chain", "event", "embedding", "evaluator", "guardrail"},
	}.reader(),
	amend: langfuseFacts,
	input: func(span source) *domain.Content {
		return span.inputOf(loose(first(span.Attributes, "langfuse.observation.input", "langfuse.trace.input")))
	},
	output: langfuseOutput,
}

const (
	langfuseLevel         = "langfuse.observation.level"
	langfuseUsage         = "langfuse.observation.usage_details"
	langfuseStatusMessage = "langfuse.observation.status_message"
)

func langfuseOutput(span source) *domain.Content {
	output := loose(first(span.Attributes, "langfuse.observation.output", "langfuse.trace.output"))
	if span.kind == domain.KindGeneration && isString(output) { // a streamed answer
		return spoken(domain.RoleAssistant, output)
	}
	return span.outputOf(output)
}

func langfuseFacts(span *otlp.Span, facts Facts) Facts {
	if strings.EqualFold(span.Attributes.Text(langfuseLevel), "ERROR") {
		facts.Status = domain.StatusError
	}
	// Langfuse's buckets don't overlap: cached and reasoning tokens are taken out of input and output.
	input := int64(unknown)
	output := int64(unknown)
	gjson.Parse(span.Attributes.Text(langfuseUsage)).ForEach(func(key, count node) bool {
		switch bucket := key.Str; {
		case strings.Contains(bucket, "total"):
		case strings.Contains(bucket, "input") || bucket == "prompt_tokens" || bucket == "promptTokens":
			input = addCounts(input, jsonCount(count))
		case strings.Contains(bucket, "output") || bucket == "completion_tokens" || bucket == "completionTokens":
			output = addCounts(output, jsonCount(count))
		}
		return input <= maxTokens && output <= maxTokens
	})
	if input != unknown || output != unknown {
		facts.InputTokens, facts.OutputTokens = input, output
	}
	return facts
}
