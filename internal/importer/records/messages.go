package records

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// roles maps what chat logs and data sets call a speaker, folded, to the product's word.
var roles = map[string]string{
	"system": domain.RoleSystem, "developer": domain.RoleSystem,
	"user": domain.RoleUser, "human": domain.RoleUser, "customer": domain.RoleUser, "prompter": domain.RoleUser,
	"client": domain.RoleUser, "visitor": domain.RoleUser,
	"assistant": domain.RoleAssistant, "ai": domain.RoleAssistant, "gpt": domain.RoleAssistant,
	"bot": domain.RoleAssistant, "chatbot": domain.RoleAssistant, "agent": domain.RoleAssistant,
	"model": domain.RoleAssistant, "chatgpt": domain.RoleAssistant,
	"tool": domain.RoleTool, "function": domain.RoleTool, "observation": domain.RoleTool,
}

func roleNamed(name string) string { return cmp.Or(roles[fold(name)], name) }

// memberOf is the first of an object's members that has one of some names.
func memberOf(object value, names []string) value {
	for _, name := range names {
		if found := object.Get(name); found.Exists() {
			return found
		}
	}
	return value{}
}

func isMessageList(found value) bool {
	if !found.IsArray() {
		return false
	}
	first := found.Get("0")
	speaker := cmp.Or(memberOf(first, roleNames).Str, first.Get("type").Str, first.Get("0").Str)
	return roles[fold(speaker)] != "" && speaker != "function" // which is also the type of a tool, and of a call
}

// readMessages reads a conversation in any provider's format, as ShareGPT has it, or as text. It is nil for anything else.
func readMessages(found value) []domain.Message {
	found = structured(found)
	if found.Type == gjson.String {
		return readTranscript(found.Str)
	}
	if !found.IsArray() {
		return genai.Messages(found.Raw)
	}
	var respelled []string
	for _, message := range found.Array() {
		respelled = append(respelled, respell(message))
	}
	return genai.Messages("[" + strings.Join(respelled, ",") + "]")
}

// respell writes a message like {"from": "gpt", "value": "Hi"} with a role and content.
func respell(message value) string {
	speaker := memberOf(message, roleNames).Str
	if speaker == "" {
		return message.Raw
	}
	role := roleNamed(speaker)
	hasBody := memberOf(message, []string{"content", "parts", "tool_calls"}).Exists()
	if hasBody && message.Get("role").Str == role || message.Get("role").Str == "function" {
		return message.Raw
	}
	members := []string{`"role":` + quote(role)}
	if body := memberOf(message, contentNames); body.Exists() {
		members = append(members, `"content":`+body.Raw)
	}
	message.ForEach(func(key, inside value) bool {
		if !slices.Contains(roleNames, key.Str) && !slices.Contains(contentNames, key.Str) {
			members = append(members, key.Raw+":"+inside.Raw)
		}
		return true
	})
	return objectOf(members)
}

var startsSpeech = regexp.MustCompile(`(?im)^ *(system|user|human|customer|assistant|ai|agent|bot): *`)

// readTranscript reads lines like "User: Hello".
func readTranscript(text string) (messages []domain.Message) {
	starts := startsSpeech.FindAllStringSubmatchIndex(text, -1)
	if len(starts) == 0 || !isBlank(text[:starts[0][0]]) {
		return nil
	}
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		speaker := text[start[2]:start[3]]
		messages = append(messages, textMessage(roleNamed(speaker), strings.TrimSpace(text[start[1]:end])))
	}
	return messages
}

func textMessage(role, text string) domain.Message {
	return domain.Message{Role: role, Parts: []domain.Part{[]byte(`{"type":"text","content":` + quote(text) + `}`)}}
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // what isn't UTF-8 is replaced
	return string(quoted)
}

func typeOf(part domain.Part) string { return gjson.GetBytes(part, "type").Str }

// asks holds for a user's own words. Some providers also send a tool's result as the user's.
func asks(message domain.Message) bool {
	isResult := func(part domain.Part) bool { return typeOf(part) == domain.PartToolResponse }
	return message.Role == domain.RoleUser && !slices.ContainsFunc(message.Parts, isResult)
}
