package genai

import (
	"cmp"
	"strings"

	"divergent/internal/domain"
)

// langChainRoles maps the classes of message, and their type tags, to roles.
var langChainRoles = map[string]string{
	"SystemMessage": domain.RoleSystem, "system": domain.RoleSystem,
	"HumanMessage": domain.RoleUser, "human": domain.RoleUser,
	"AIMessage": domain.RoleAssistant, "ai": domain.RoleAssistant,
	"ToolMessage": domain.RoleTool, "tool": domain.RoleTool,
	"FunctionMessage": "function",
}

// langChainArguments is what a serialised LangChain object was made from, or nil.
func langChainArguments(fields object) object {
	if !fields.has("lc") {
		return nil
	}
	return fieldsOf(fields.get("kwargs"))
}

// langChainMessage finds the role and fields of a message that was serialised
// as a constructor call, or dumped with a type tag. The role is empty for anything else.
func langChainMessage(fields object) (role string, inner object) {
	class := fields.get("type").Str
	inner = langChainArguments(fields)
	if inner != nil {
		for name := range items(fields.get("id")) {
			class = name.Str
		}
		role = inner.get("role").Str
	} else {
		inner = fieldsOf(fields.get("data"))
	}
	if inner == nil {
		inner = fields
	}
	if !inner.has("content") {
		return "", nil
	}
	return cmp.Or(langChainRoles[strings.TrimSuffix(class, "Chunk")], role), inner
}

// langChainPair reads the shorthand ["user", "text"].
func langChainPair(array node) (domain.Message, bool) {
	role := roles[array.Get("0").Str]
	if role == "" || array.Get("#").Int() != 2 {
		return domain.Message{}, false
	}
	return domain.Message{Role: role, Parts: appendParts(nil, array.Get("1"))}, true
}
