package domain

import "encoding/json"

// MaxContentBytes is the most that a span's input, or its output, takes as JSON.
const MaxContentBytes = 8 << 20

// Content is a span's input or output: messages, or any other value.
type Content struct {
	Messages []Message       `json:"messages,omitzero"`
	Value    json.RawMessage `json:"value,omitzero"`
	Tools    []Tool          `json:"tools,omitzero" doc:"On an input, the tools that the model could call."`
}

// Tool is a tool on offer to a model: {name, description, parameters}, with any other fields as they came.
type Tool = json.RawMessage

// Message is one turn of a conversation.
type Message struct {
	Role  string `json:"role"`
	Name  string `json:"name,omitzero"`
	Parts []Part `json:"parts"`
}

// Part is a piece of a message: a JSON object in one of the shapes of
// OpenTelemetry's GenAI conventions, or, if it wasn't understood, as it came.
//
//	text                {type, content, annotations or citations (as the provider wrote them)}
//	reasoning           {type, content, encrypted}
//	tool_call           {type, id, name, arguments}
//	tool_call_response  {type, id, response, is_error}
//	blob                {type, modality, mime_type, content (base64)}
//	uri                 {type, modality, mime_type, uri}
//	file                {type, modality, mime_type, file_id}
type Part = json.RawMessage

// The roles that the product gives a meaning to. Others are kept as sent.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// IsSystem says whether a role is that of a system prompt, which OpenAI also calls developer.
func IsSystem(role string) bool { return role == RoleSystem || role == "developer" }

// The types of part that the product gives a meaning to.
const (
	PartText         = "text"
	PartReasoning    = "reasoning"
	PartToolCall     = "tool_call"
	PartToolResponse = "tool_call_response"
	PartBlob         = "blob"
	PartURI          = "uri"
	PartFile         = "file"
)
