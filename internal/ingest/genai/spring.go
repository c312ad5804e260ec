package genai

import (
	"strings"

	"divergent/internal/domain"
)

// springAI covers what Spring AI adds to otelAttributes: its tools, its vector stores and its chat client.
var springAI = convention{
	keys: factKeys{
		kindName:    {"spring.ai.kind"},
		sessionID:   {"spring.ai.chat.client.conversation.id"},
		onTool:      {springToolName},
		onRetrieval: {springQuery},
		marker:      {springPrompts, springCompletions},
	},
	contentKeys: []string{springArguments, springResult, springQuery, springDocuments, springQuestion, springSystem},
	kind:        kindNames{domain.KindAgent: {"chat_client"}}.reader(),
	input:       springInput,
	output:      springOutput,
	system:      func(span source) []domain.Part { return systemParts(verbatim(span.Attributes.Get(springSystem))) },
}

const (
	springToolName    = "spring.ai.tool.definition.name"
	springArguments   = "spring.ai.tool.call.arguments"
	springResult      = "spring.ai.tool.call.result"
	springQuery       = "db.vector.query.content"
	springDocuments   = "db.vector.query.response.documents"
	springQuestion    = "spring.ai.chat.client.user.text"
	springSystem      = "spring.ai.chat.client.system.text"
	springPrompts     = "gen_ai.prompt"
	springCompletions = "gen_ai.completion"
)

func springInput(span source) *domain.Content {
	if span.kind == domain.KindTool {
		return valueContent(decoded(span.Attributes.Get(springArguments)))
	}
	switch prompts := springTexts(span, springPrompts); len(prompts) {
	case 0:
		return valueContent(verbatim(first(span.Attributes, springQuery, springQuestion)))
	case 1:
		return eachSpoken(domain.RoleUser, prompts)
	default:
		return eachSpoken("prompt", prompts) // who said which isn't sent
	}
}

func springOutput(span source) *domain.Content {
	if span.kind == domain.KindTool {
		return valueContent(decoded(span.Attributes.Get(springResult)))
	}
	if completions := springTexts(span, springCompletions); len(completions) > 0 {
		return eachSpoken(domain.RoleAssistant, completions)
	}
	return documentContent(loose(span.Attributes.Get(springDocuments)))
}

// springTexts reads a list of messages' texts. It looks like JSON, but Spring AI escapes nothing in it.
func springTexts(span source, key string) []string {
	if !span.hasScope("org.springframework.boot") {
		return nil
	}
	list, opens := strings.CutPrefix(text(span.Attributes.Get(key)), `["`)
	list, closes := strings.CutSuffix(list, `"]`)
	if !opens || !closes {
		return nil
	}
	return strings.Split(list, `", "`)
}

// eachSpoken makes a message of each text that isn't empty.
func eachSpoken(role string, texts []string) *domain.Content {
	var messages []domain.Message
	for _, words := range texts {
		if words != "" {
			messages = append(messages, domain.Message{Role: role, Parts: appendParts(nil, literal(words))})
		}
	}
	return messageContent(messages)
}
