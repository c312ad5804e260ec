package genai

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// liveKit is the convention of LiveKit Agents. Recent versions moved what people say from lk.NAME to lk.pii.NAME.
var liveKit = convention{
	keys: factKeys{
		sessionID:    liveKitKeys("room_name"),
		userID:       liveKitKeys("participant_identity"),
		onTool:       {liveKitToolName},
		onGeneration: {"lk.llm_metrics"},
		marker:       {liveKitSpeech},
	},
	contentKeys: liveKitKeys(
		"user_input", "user_transcript", "instructions", "chat_ctx", "input_text",
		"response.text", "response.function_calls", "function_tool.arguments", "function_tool.output",
	),
	amend:  liveKitFacts,
	input:  liveKitInput,
	output: liveKitOutput,
	system: func(span source) []domain.Part {
		return systemParts(verbatim(liveKitValue(span, "instructions")))
	},
}

const (
	liveKitToolName = "lk.function_tool.name"
	liveKitSpeech   = "lk.speech_id"
)

func liveKitKeys(names ...string) (keys []string) {
	for _, name := range names {
		keys = append(keys, "lk.pii."+name, "lk."+name)
	}
	return keys
}

func liveKitValue(span source, names ...string) otlp.Value {
	return first(span.Attributes, liveKitKeys(names...)...)
}

func liveKitFacts(span *otlp.Span, facts Facts) Facts {
	if span.Attributes.Text("lk.function_tool.is_error") == "true" {
		facts.Status = domain.StatusError
	}
	// A trace is a whole call, and a turn often has an answer without its question. As an agent's, the last
	// turn's answer would be shown under the call's first question. The model calls inside the turns have both.
	if facts.Kind == domain.KindAgent && present(span.Attributes.Get(liveKitSpeech)) {
		facts.Kind = domain.KindSpan
	}
	return facts
}

func liveKitInput(span source) *domain.Content {
	if span.kind == domain.KindTool {
		return valueContent(loose(liveKitValue(span, "function_tool.arguments")))
	}
	if history := liveKitHistory(loose(liveKitValue(span, "chat_ctx"))); history != nil {
		return history
	}
	return spoken(domain.RoleUser, verbatim(liveKitValue(span, "user_input", "user_transcript")))
}

// liveKitHistory reads a chat context, less the items that only note a change of agent or of its settings.
func liveKitHistory(context node) *domain.Content {
	var kept [][]byte
	for item := range items(fieldsOf(context).get("items")) {
		if !strings.HasPrefix(item.Get("type").Str, "agent_") {
			kept = append(kept, asBytes(item.Raw))
		}
	}
	return messagesIn(nodeOf(listContent(kept).Value), domain.RoleUser)
}

func liveKitOutput(span source) *domain.Content {
	if span.kind == domain.KindTool {
		return valueContent(loose(liveKitValue(span, "function_tool.output")))
	}
	// input_text is what speech is made from, so it is the agent that says it.
	parts := appendParts(nil, verbatim(liveKitValue(span, "response.text", "input_text")))
	for call := range items(loose(liveKitValue(span, "response.function_calls"))) {
		fields := fieldsOf(call)
		id := fields.get("call_id", "callId")
		parts = append(parts, toolCallPart(id, fields.get("name"), fields.get("arguments", "args")).done())
	}
	return said(domain.RoleAssistant, parts)
}
