package genai

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// toolListKeys are the attributes in which libraries list the tools that a model may call.
var toolListKeys = []string{"gen_ai.tool.definitions", "gen_ai.agent.tools", "ai.prompt.tools", "mlflow.chat.tools"}

// toolSettingKeys are the attributes that hold a request's settings, with the tools among them.
var toolSettingKeys = []string{openInferenceParameters, "langfuse.observation.model.parameters", "input.value"}

// toolNameKeys are the attributes that name the tool on a tool's span.
var toolNameKeys = []string{
	"gen_ai.tool.name", "ai.toolCall.name", liveKitToolName, pipecatToolName, springToolName, "tool_name",
}

// ToolName finds the tool's name among its span's attributes, given as JSON.
func ToolName(attributes []byte) string {
	return fieldsOf(nodeOf(attributes)).get(toolNameKeys...).Str
}

// toolsOnOffer reads the tools that a span lists apart from its messages.
func toolsOnOffer(attributes otlp.Attributes) []domain.Tool {
	tools := appendTools(nil, loose(first(attributes, toolListKeys...)))
	if len(tools) > 0 {
		return tools
	}
	for _, tool := range indexed(attributes, "llm.tools.") {
		tools = appendTools(tools, loose(tool.Get("tool.json_schema")))
	}
	for _, function := range indexed(attributes, "llm.request.functions.") {
		tool := builder(nil).
			with("name", verbatim(function.Get("name"))).
			with("description", verbatim(function.Get("description"))).
			with("parameters", loose(first(function, "parameters", "arguments", "input_schema")))
		tools = append(tools, tool.done())
	}
	return tools
}

// toolsInSettings reads the tools of a model call whose messages came in attributes of their own.
func toolsInSettings(attributes otlp.Attributes) []domain.Tool {
	for _, key := range toolSettingKeys {
		if tools := requestTools(fieldsOf(loose(attributes.Get(key)))); len(tools) > 0 {
			return tools
		}
	}
	return nil
}

// requestTools reads the tools of a whole request, in any provider's format.
func requestTools(request object) []domain.Tool {
	if list := request.get("tools", "functions"); list.Exists() {
		return appendTools(nil, list)
	}
	return appendTools(nil, fieldsOf(request.get("toolConfig", "config")).get("tools"))
}

func appendTools(tools []domain.Tool, list node) []domain.Tool {
	for item := range items(list) {
		if isString(item) {
			item = structureOrText(item.Str) // the AI SDK encodes each tool by itself
		}
		declarations := fieldsOf(item).get("functionDeclarations", "function_declarations")
		if !declarations.IsArray() {
			tools = append(tools, readTool(item))
			continue
		}
		for declaration := range items(declarations) {
			tools = append(tools, readTool(declaration))
		}
	}
	return tools
}

func readTool(item node) domain.Tool {
	if !item.IsObject() {
		return builder(nil).with("name", asText(item)).done()
	}
	fields := fieldsOf(item)
	if inner := fieldsOf(fields.get("function", "custom", "toolSpec")); inner != nil {
		fields = inner
	}
	name := fields.take("name", "type") // a provider's own tool may have only a type
	if fields.get("type").Str == "function" {
		fields.take("type")
	}
	return builder(nil).
		with("name", name).
		with("description", fields.take("description")).
		with("parameters", fields.take("parameters", "input_schema", "inputSchema", "parameters_json_schema")).
		withRest(fields).
		done()
}
