package sample

import (
	"fmt"

	"divergent/internal/domain"
)

// openInference writes OpenInference's conventions. The apps that deal only in text and documents use it.
type openInference struct{}

const openInferenceKind = "openinference.span.kind"

func (openInference) describeRoot(root span, _ *app, _ string, question message, answer *message) {
	root.set(openInferenceKind, "CHAIN")
	root.set("input.value", question.text())
	if answer != nil {
		root.set("output.value", answer.text())
	}
}

func (openInference) describeModelCall(s span, call modelCall) {
	setMessages := func(key string, messages ...message) {
		for i, m := range messages {
			s.set(fmt.Sprintf("%s.%d.message.role", key, i), m.Role)
			s.set(fmt.Sprintf("%s.%d.message.content", key, i), m.text())
		}
	}
	s.set(openInferenceKind, "LLM")
	s.set("llm.provider", call.model.Provider)
	s.set("llm.model_name", call.model.Name)
	s.set("llm.invocation_parameters", `{"temperature":0.2,"max_tokens":1024}`)
	setMessages("llm.input_messages", append([]message{say(domain.RoleSystem, "", call.app.System)}, call.input...)...)
	if call.output != nil {
		setMessages("llm.output_messages", *call.output)
		s.set("llm.token_count.prompt", call.inputTokens)
		s.set("llm.token_count.completion", call.outputTokens)
		s.set("llm.token_count.total", call.inputTokens+call.outputTokens)
	}
}

func describeEmbedding(s span, text string, tokenCount int) {
	s.set(openInferenceKind, "EMBEDDING")
	s.set("embedding.model_name", "text-embedding-3-small")
	s.set("input.value", text)
	s.set("llm.token_count.prompt", tokenCount)
}

func describeSearch(s span, query string, documents []string, a *app, noise dice) {
	s.set(openInferenceKind, "RETRIEVER")
	s.set("input.value", query)
	thousandths := 920
	for i, id := range documents {
		thousandths -= 30 + noise.IntN(110)
		prefix := fmt.Sprintf("retrieval.documents.%d.document.", i)
		s.set(prefix+"id", id)
		s.set(prefix+"content", a.Documents[id])
		s.set(prefix+"score", float64(thousandths)/1000)
	}
}
