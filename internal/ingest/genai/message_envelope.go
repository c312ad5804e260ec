package genai

import "divergent/internal/domain"

// Where requests and responses keep their messages, and the system prompt beside them.
var (
	messageFields = []string{"messages", "contents", "input", "prompt", "output", "outputs", "message"}
	systemFields  = []string{"system", "instructions", "system_instruction", "systemInstruction"}
)

// callSettings are the fields of a request or response that a reader can do
// without. Beside any other, messages are only part of the app's own data.
var callSettings = []string{
	"model",
	"modelId",
	"tools",
	"tool_choice",
	"toolConfig",
	"temperature",
	"top_p",
	"max_tokens",
	"max_completion_tokens",
	"max_output_tokens",
	"stream",
	"stream_options",
	"response_format",
	"stop",
	"n",
	"seed",
	"inferenceConfig",
	"generationConfig",
	"id",
	"object",
	"created",
	"created_at",
	"status",
	"usage",
	"stopReason",
	"metrics",
}

// envelope reads the messages out of a whole request or response.
func (p parser) envelope(fields object) []domain.Message {
	if inner := langChainArguments(fields); inner != nil {
		fields = inner
	}
	if candidates := fields.get("choices", "candidates", "generations"); candidates.IsArray() {
		if p.expected || fields.has("model", "usage", "usageMetadata", "usage_metadata", "llmOutput", "llm_output") {
			return readCandidates(candidates, fields)
		}
	}
	var system []domain.Part
	keys := messageFields
	if p.role == domain.RoleAssistant {
		keys = []string{"output", "outputs", "message", "messages"} // a response may echo its request
	} else {
		system = requestSystem(fields)
	}
	body := fields.take(keys...)
	if !body.Exists() || !p.expected && fields.hasMore(callSettings...) {
		return nil
	}
	messages := p.messages(body)
	if len(messages) == 0 && p.expected && isString(body) &&
		(len(system) > 0 || !fields.hasMore(callSettings...) || fields.has("model")) {
		messages = []domain.Message{{Role: p.role, Parts: appendParts(nil, body)}}
	}
	if len(messages) == 0 {
		return nil
	}
	return withSystem(system, messages)
}

// requestSystem takes the system prompt out of a request.
func requestSystem(request object) []domain.Part {
	if prompt := request.take(systemFields...); prompt.Exists() {
		return systemParts(prompt)
	}
	return systemParts(fieldsOf(request.get("config")).get(systemFields...))
}

// readCandidates reads OpenAI's choices, Gemini's candidates, and LangChain's
// generations, which come in a list for each prompt. One odd entry spoils them all.
func readCandidates(list node, response object) (messages []domain.Message) {
	answer := parser{role: domain.RoleAssistant, expected: true}
	for batch := range items(list) {
		for candidate := range items(batch) {
			body := fieldsOf(candidate).get("message", "delta", "content", "text")
			message, ok := answer.message(body, fieldsOf(body))
			if isString(body) {
				message = domain.Message{Role: domain.RoleAssistant, Parts: appendParts(nil, body)}
			} else if !ok {
				return nil
			}
			message.Parts = cite(message.Parts, "citations", candidateSources(candidate, response))
			messages = append(messages, message)
		}
	}
	return messages
}
