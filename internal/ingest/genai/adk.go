package genai

import (
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// googleADK is the convention of Google's Agent Development Kit, which sends Gemini's requests and responses whole.
var googleADK = convention{
	keys: factKeys{
		sessionID:    {"gcp.vertex.agent.session_id"},
		onTool:       {adkArguments, adkResult},
		onGeneration: {adkRequest},
	},
	contentKeys: []string{adkRequest, adkResponse, adkArguments, adkResult},
	amend:       adkUsage,
	input: func(span source) *domain.Content {
		if span.kind == domain.KindTool {
			return valueContent(loose(span.Attributes.Get(adkArguments)))
		}
		return messagesIn(adkValue(span, adkRequest), domain.RoleUser)
	},
	output: func(span source) *domain.Content {
		if span.kind == domain.KindTool {
			return valueContent(adkValue(span, adkResult))
		}
		return messagesIn(adkValue(span, adkResponse), domain.RoleAssistant)
	},
}

const (
	adkRequest   = "gcp.vertex.agent.llm_request"
	adkResponse  = "gcp.vertex.agent.llm_response"
	adkArguments = "gcp.vertex.agent.tool_call_args"
	adkResult    = "gcp.vertex.agent.tool_response"
)

// adkValue is absent for the {} that ADK sends when it has nothing, or content capture is off.
func adkValue(span source, key string) node {
	if value := loose(span.Attributes.Get(key)); !isEmpty(value) {
		return value
	}
	return node{}
}

// adkUsage counts from the response, since the span's own count of the output leaves out the model's thoughts.
func adkUsage(span *otlp.Span, facts Facts) Facts {
	usage := fieldsOf(fieldsOf(gjson.Parse(span.Attributes.Text(adkResponse))).get("usageMetadata", "usage_metadata"))
	prompt := jsonCount(usage.get("promptTokenCount", "prompt_token_count"))
	if prompt == unknown {
		return facts
	}
	toolPrompt := jsonCount(usage.get("toolUsePromptTokenCount", "tool_use_prompt_token_count"))
	answer := jsonCount(usage.get("candidatesTokenCount", "candidates_token_count"))
	total := jsonCount(usage.get("totalTokenCount", "total_token_count"))
	facts.InputTokens = addCounts(prompt, toolPrompt)
	facts.OutputTokens = restOfTotal(facts.InputTokens, max(facts.OutputTokens, answer), total)
	return facts
}

// adkMessage finds the message in the arguments of a run, in an event or in a model's response.
// Instrumentations that wrap ADK send these as a span's input and output.
func adkMessage(fields object) node {
	message := fields.get("new_message", "newMessage", "content")
	if !message.IsObject() || !message.Get("parts").IsArray() {
		return node{}
	}
	isRun := fields.has("new_message", "newMessage")
	isResponse := len(fields) == 1 ||
		fields.has("author", "partial", "finishReason", "finish_reason", "usageMetadata", "usage_metadata")
	if isRun || isResponse {
		return message
	}
	return node{}
}
