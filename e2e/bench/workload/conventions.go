package workload

import (
	"fmt"
	"strings"
)

func tokens(messages ...message) (count int64) {
	for _, m := range messages {
		count += int64(4 + len(m.text)/4)
	}
	return count
}

func (m message) arguments() string { return `{"query":"` + m.text + `"}` }

// genAI follows OpenTelemetry's GenAI conventions, where messages are one JSON attribute.
type genAI struct{}

func (genAI) messages(messages ...message) string {
	written := make([]string, len(messages))
	for i, m := range messages {
		var part string
		switch {
		case m.role == "tool":
			part = `"type":"tool_call_response","id":"` + m.callID + `","response":"` + m.text + `"`
		case m.callID != "":
			part = `"type":"tool_call","id":"` + m.callID + `","name":"` + m.tool + `","arguments":` + m.arguments()
		case m.image != "":
			part = `"type":"blob","modality":"image","mime_type":"image/jpeg","content":"` + m.image + `"`
		default:
			part = `"type":"text","content":"` + m.text + `"`
		}
		written[i] = `{"role":"` + m.role + `","parts":[{` + part + `}]}`
	}
	return "[" + strings.Join(written, ",") + "]"
}

func (c genAI) agent(span Span, question, answer string) {
	span.put("gen_ai.operation.name", "invoke_agent", "gen_ai.agent.name", span.Of.Name,
		"gen_ai.input.messages", c.messages(message{role: "user", text: question}),
		"gen_ai.output.messages", c.messages(message{role: "assistant", text: answer}))
}

func (genAI) retrieval(span Span, query string, documents []string) {
	written := make([]string, len(documents))
	for i, text := range documents {
		written[i] = fmt.Sprintf(`{"id":"doc-%d","score":0.%d,"content":"%s"}`, len(text), 9-i, text)
	}
	span.put("gen_ai.operation.name", "retrieval", "gen_ai.retrieval.query.text", query, "gen_ai.retrieval.documents",
		"["+strings.Join(written, ",")+"]")
}

func (c genAI) chat(span Span, history []message, reply message) {
	span.put("gen_ai.operation.name", "chat", "gen_ai.provider.name", "openai", "gen_ai.request.model", span.Of.Model,
		"gen_ai.response.model", span.Of.Model, "gen_ai.response.id", "chatcmpl-"+span.SpanID().String(),
		"gen_ai.input.messages", c.messages(history...), "gen_ai.output.messages", c.messages(reply))
	span.Attributes().PutInt("gen_ai.usage.input_tokens", tokens(history...))
	span.Attributes().PutInt("gen_ai.usage.output_tokens", tokens(reply))
}

func (genAI) tool(span Span, call, result message) {
	span.put("gen_ai.operation.name", "execute_tool", "gen_ai.tool.name", call.tool, "gen_ai.tool.call.id", call.callID,
		"gen_ai.tool.call.arguments", call.arguments(), "gen_ai.tool.call.result", result.text)
}

// openInference spreads messages over numbered attributes.
type openInference struct{}

func (openInference) messages(span Span, list string, messages ...message) {
	for i, m := range messages {
		prefix := fmt.Sprintf("%s.%d.message.", list, i)
		span.put(prefix+"role", m.role)
		switch call := prefix + "tool_calls.0.tool_call."; {
		case m.role == "tool":
			span.put(prefix+"content", m.text, prefix+"tool_call_id", m.callID)
		case m.callID != "":
			span.put(call+"id", m.callID, call+"function.name", m.tool, call+"function.arguments", m.arguments())
		default:
			span.put(prefix+"content", m.text)
		}
	}
}

func (openInference) agent(span Span, question, answer string) {
	span.put("openinference.span.kind", "AGENT", "input.value", question, "output.value", answer)
}

func (openInference) retrieval(span Span, query string, documents []string) {
	span.put("openinference.span.kind", "RETRIEVER", "input.value", query)
	for i, text := range documents {
		prefix := fmt.Sprintf("retrieval.documents.%d.document.", i)
		span.put(prefix+"id", fmt.Sprint("doc-", len(text)), prefix+"content", text)
	}
}

func (c openInference) chat(span Span, history []message, reply message) {
	span.put("openinference.span.kind", "LLM", "llm.system", "openai", "llm.model_name", span.Of.Model,
		"llm.invocation_parameters", `{"temperature":0.2}`)
	c.messages(span, "llm.input_messages", history...)
	c.messages(span, "llm.output_messages", reply)
	span.Attributes().PutInt("llm.token_count.prompt", tokens(history...))
	span.Attributes().PutInt("llm.token_count.completion", tokens(reply))
}

func (openInference) tool(span Span, call, result message) {
	span.put("openinference.span.kind", "TOOL", "tool.name", call.tool,
		"input.value", call.arguments(), "input.mime_type", "application/json", "output.value", result.text)
}
