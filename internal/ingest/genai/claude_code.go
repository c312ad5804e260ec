package genai

import (
	"regexp"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// claudeCode is the convention of Claude Code, and of the Claude Agent SDK that runs it.
var claudeCode = convention{
	keys:        factKeys{kindName: {claudeType}},
	contentKeys: []string{"user_prompt", claudeContext, claudeAnswer, "user_system_prompt", "system_prompt_preview"},
	kind: kindNames{
		domain.KindGeneration: {"llm_request"},
		domain.KindTool:       {"tool"},
		domain.KindAgent:      {"interaction"},
	}.reader(),
	amend:  claudeFacts,
	input:  claudeInput,
	output: claudeOutput,
	system: func(span source) []domain.Part {
		return systemParts(claudeText(span.Attributes, "user_system_prompt", "system_prompt_preview"))
	},
}

const (
	claudeType        = "span.type"
	claudeContext     = "new_context" // this and the next are sent only with detailed tracing
	claudeAnswer      = "response.model_output"
	claudeAnswerEvent = "assistant_response" // a log record
	claudeWithheld    = "<REDACTED>"
)

// claudeFacts reads the model and the counts of versions that don't repeat them in OpenTelemetry's attributes.
func claudeFacts(span *otlp.Span, facts Facts) Facts {
	if facts.Kind != domain.KindGeneration {
		return facts
	}
	if facts.RequestModel == "" {
		facts.RequestModel = label(span.Attributes.Get("model"))
	}
	if facts.InputTokens == unknown && facts.OutputTokens == unknown {
		for _, key := range []string{"input_tokens", "cache_read_tokens", "cache_creation_tokens"} {
			facts.InputTokens = addCounts(facts.InputTokens, tokenCount(span.Attributes.Get(key)))
		}
		facts.OutputTokens = tokenCount(span.Attributes.Get("output_tokens"))
	}
	return facts
}

// claudeText is absent for the placeholder that is sent when content capture is off.
func claudeText(attributes otlp.Attributes, keys ...string) node {
	if words := verbatim(first(attributes, keys...)); words.Str != claudeWithheld {
		return words
	}
	return node{}
}

func claudeInput(span source) *domain.Content {
	switch span.kind {
	case domain.KindTool:
		return claudeArguments(span.Attributes)
	case domain.KindGeneration:
		return claudeMessages(text(span.Attributes.Get(claudeContext)))
	default:
		return spoken(domain.RoleUser, claudeText(span.Attributes, "user_prompt"))
	}
}

// claudeArguments are a tool's whole input where that is sent, or else the few that have attributes of their own.
func claudeArguments(attributes otlp.Attributes) *domain.Content {
	if input := afterHeading(attributes.Get("tool_input")); input.Exists() {
		return valueContent(input)
	}
	var arguments builder
	for _, key := range []string{"file_path", "full_command", "skill_name", "subagent_type"} {
		arguments = arguments.with(key, claudeText(attributes, key))
	}
	if arguments == nil {
		return nil
	}
	return valueContent(arguments.node())
}

func claudeOutput(span source) *domain.Content {
	switch span.kind {
	case domain.KindTool:
		return claudeResult(span)
	case domain.KindGeneration:
		return spoken(domain.RoleAssistant, claudeText(span.Attributes, claudeAnswer))
	default:
		return claudeAnswers(span.Events)
	}
}

func claudeResult(span source) *domain.Content {
	for _, event := range span.Events {
		if event.Name != "tool.output" {
			continue
		}
		if result := claudeText(event.Attributes, "output", "content", "diff"); result.Exists() {
			return valueContent(result)
		}
	}
	return valueContent(afterHeading(span.Attributes.Get(claudeContext)))
}

// claudeAnswers are what the assistant said during an interaction, less side calls such as the one for a title.
func claudeAnswers(events []otlp.Event) *domain.Content {
	var messages []domain.Message
	for _, event := range events {
		caller := event.Attributes.Text("query_source")
		isMain := caller == "" || caller == "sdk" || strings.HasPrefix(caller, "repl_main_thread")
		words := claudeText(event.Attributes, "response")
		if event.Name == claudeAnswerEvent && isMain && words.Exists() {
			messages = append(messages, domain.Message{Role: domain.RoleAssistant, Parts: appendParts(nil, words)})
		}
	}
	return messageContent(messages)
}

// claudeHeading is the line before each piece of new context, such as [USER] or [TOOL RESULT: toolu_1].
var claudeHeading = regexp.MustCompile(`(?:\A|\n\n---\n\n)\[(USER|TOOL INPUT|TOOL RESULT)(?:: ([^\]\n]*))?\]\n`)

func afterHeading(value otlp.Value) node {
	body := text(value)
	if heading := claudeHeading.FindStringIndex(body); heading != nil && heading[0] == 0 {
		body = body[heading[1]:]
	}
	if body == "" {
		return node{}
	}
	return structureOrText(body)
}

// claudeMessages reads what a model call was told that the call before it wasn't.
func claudeMessages(context string) *domain.Content {
	headings := claudeHeading.FindAllStringSubmatchIndex(context, -1)
	if len(headings) == 0 || headings[0][0] != 0 {
		return spoken(domain.RoleUser, literal(context))
	}
	messages := make([]domain.Message, len(headings))
	for i, heading := range headings {
		end := len(context)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		body := literal(context[heading[1]:end])
		messages[i] = domain.Message{Role: domain.RoleUser, Parts: appendParts(nil, body)}
		if idStart, idEnd := heading[4], heading[5]; idStart >= 0 {
			response := toolResponsePart(literal(context[idStart:idEnd]), body).done()
			messages[i] = domain.Message{Role: domain.RoleTool, Parts: []domain.Part{response}}
		}
	}
	return messageContent(messages)
}
