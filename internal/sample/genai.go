package sample

import (
	"maps"
	"slices"

	"divergent/internal/domain"
)

// genAI writes OpenTelemetry's GenAI conventions. The apps with tools use it.
type genAI struct{}

func (genAI) describeRoot(root span, a *app, sessionID string, question message, answer *message) {
	root.set("gen_ai.operation.name", "invoke_agent")
	root.set("gen_ai.agent.name", a.Root)
	root.set("gen_ai.conversation.id", sessionID)
	root.set("gen_ai.input.messages", toJSON([]message{question}))
	if answer != nil {
		root.set("gen_ai.output.messages", toJSON([]message{*answer}))
	}
}

func (genAI) describeModelCall(s span, call modelCall) {
	s.set("gen_ai.operation.name", "chat")
	s.set("gen_ai.provider.name", call.model.Provider)
	s.set("gen_ai.request.model", call.model.Name)
	s.set("gen_ai.request.max_tokens", 2048)
	s.set("gen_ai.system_instructions", toJSON(say(domain.RoleSystem, "", call.app.System).Parts))
	s.set("gen_ai.tool.definitions", toolDefinitions(call.app))
	s.set("gen_ai.input.messages", toJSON(call.input))
	if call.output != nil {
		s.set("gen_ai.response.model", call.model.Name)
		s.set("gen_ai.output.messages", toJSON([]message{*call.output}))
		s.set("gen_ai.usage.input_tokens", call.inputTokens)
		s.set("gen_ai.usage.output_tokens", call.outputTokens)
	}
}

func toolDefinitions(a *app) string {
	type definition struct {
		Type        string `json:"type"`
		Name        string `json:"name"`
		Description string `json:"description"`
	}
	var definitions []definition
	for _, name := range slices.Sorted(maps.Keys(a.Tools)) {
		definitions = append(definitions, definition{"function", name, a.Tools[name].Description})
	}
	return toJSON(definitions)
}

func describeTool(s span, call part, t tool) {
	s.set("gen_ai.operation.name", "execute_tool")
	s.set("gen_ai.tool.name", call.Name)
	s.set("gen_ai.tool.description", t.Description)
	s.set("gen_ai.tool.call.id", call.ID)
	s.set("gen_ai.tool.call.arguments", call.Arguments)
}
