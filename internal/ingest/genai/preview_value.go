package genai

import (
	"slices"
	"strings"

	"divergent/internal/domain"
)

// Where apps usually keep a question and an answer, the likeliest first.
var (
	questionKeys = []string{
		"question", "query", "user_input", "user_message", "user_query", "userMessage", "messages", "input", "inputs",
		"prompt", "message", "text", "content", "task", "request", "args", "kwargs",
	}
	answerKeys = []string{
		"answer", "final_answer", "final_output", "finalOutput", "output", "outputs", "response", "reply", "result",
		"completion", "messages", "message", "text", "content",
	}
)

// taskKeys say what to do with the question beside them. "instructions" isn't one: that is a
// system prompt, which two releases may word differently for the same question.
var taskKeys = []string{"instruction", "task"}

// asideKeys are the fields beside an answer that repeat what it was made from, and say nothing of how it went.
var asideKeys = []string{
	"question", "query", "input", "inputs", "prompt", "context", "documents", "source_documents", "sources",
	"chat_history", "history", "intermediate_steps", "toolCalls", "usage", "model", "id",
}

// questionIn picks the obvious question out of an app's own data.
func questionIn(value node, depth int) string {
	if plain, ok := plainText(value, depth); ok {
		return plain
	}
	if depth > maxWrappers {
		return outline(value)
	}
	if found := lastQuestion(nestedMessages(value, domain.RoleUser, depth)); found != "" {
		return found
	}
	if only, ok := onlyItem(value); ok {
		return questionIn(only, depth+1)
	}
	fields := fieldsOf(value)
	if named := fields.get("kwargs"); fieldsOf(named).find(questionKeys) != nil && !isEmpty(fields.get("args")) {
		return questionIn(named, depth+1) // the positional arguments are then self, and the like
	}
	for _, key := range questionKeys {
		if inner := fields.get(key); !isEmpty(inner) {
			if found := questionIn(inner, depth+1); found != "" {
				return withTask(fields, key, found)
			}
		}
	}
	return outline(value)
}

// withTask puts before a question what is to be done with it, without which two requests would read as one.
func withTask(fields object, questionKey, question string) string {
	if questionKey == "messages" { // beside a chat, an instruction is its system prompt
		return question
	}
	var parts []string
	for _, key := range taskKeys {
		if task := fields.get(key); key != questionKey && isString(task) && !isEmpty(task) {
			parts = append(parts, key+": "+outline(task))
		}
	}
	if len(parts) == 0 {
		return question
	}
	return strings.Join(append(parts, questionKey+": "+question), ", ")
}

// IsAllAsked reports whether the Question of a JSON object leaves out none of its fields.
func IsAllAsked(object []byte) bool {
	value := nodeOf(object)
	return len(fieldsOf(value)) == 1 || questionIn(value, 0) == outline(value)
}

// answerIn picks the answer out of an app's own data only if nothing beside it could
// change its meaning. Otherwise the keys stay, so that a failure can't read as a success.
func answerIn(value node, depth int) string {
	if plain, ok := plainText(value, depth); ok {
		return withoutThinking(plain)
	}
	if depth > maxWrappers {
		return outline(value)
	}
	if messages := nestedMessages(value, domain.RoleAssistant, depth); len(messages) > 0 {
		return lastAnswer(messages)
	}
	if only, ok := onlyItem(value); ok {
		return answerIn(only, depth+1)
	}
	fields := fieldsOf(value)
	key := firstFilled(fields, answerKeys)
	if key == "" {
		return outline(value)
	}
	answer := fields.take(key)
	isChat := key == "messages" && len(nestedMessages(answer, domain.RoleAssistant, depth+1)) > 0
	if !fields.hasMore(asideKeys...) || isChat && firstFilled(fields, []string{"error", "errors"}) == "" {
		return answerIn(answer, depth+1)
	}
	var telling builder
	for _, field := range fields {
		if field.key != "messages" && !slices.Contains(asideKeys, field.key) || field.taken && !isChat {
			telling = telling.with(field.key, field.value)
		}
	}
	return outline(telling.node())
}

// plainText is a string that is worth reading, as a file's base64 isn't.
func plainText(value node, depth int) (string, bool) {
	return value.Str, isString(value) && !isDataURL(value.Str) && (depth == 0 || !isBase64(value.Str))
}

// nestedMessages looks for a chat below the top of a value. The top was tried when the content was read.
func nestedMessages(value node, role string, depth int) []domain.Message {
	if depth == 0 {
		return nil
	}
	return parser{role: role}.messages(value)
}

func onlyItem(value node) (node, bool) {
	if !value.IsArray() || value.Get("#").Int() != 1 {
		return node{}, false
	}
	return value.Get("0"), true
}

// firstFilled is the first of these keys whose field isn't empty.
func firstFilled(fields object, keys []string) string {
	for _, key := range keys {
		if !isEmpty(fields.get(key)) {
			return key
		}
	}
	return ""
}

// Outline writes JSON on one line for a person: every key and value, without the quotes or any file's base64.
func Outline(value []byte) string { return outline(nodeOf(value)) }

func outline(value node) string {
	var out strings.Builder
	if isEmpty(value) || !value.IsObject() && !value.IsArray() {
		writeOutline(&out, value, 0)
	} else {
		writeMembers(&out, value, 0)
	}
	return out.String()
}

func writeOutline(out *strings.Builder, value node, depth int) {
	switch {
	case isString(value) && (isDataURL(value.Str) || isBase64(value.Str)):
		out.WriteString("…")
	case isString(value) && (value.Str != "" || depth == 0):
		out.WriteString(Unescaped(value.Str))
	case (value.IsObject() || value.IsArray()) && depth < maxCutDepth:
		out.WriteByte(value.Raw[0])
		writeMembers(out, value, depth)
		out.WriteByte(value.Raw[len(value.Raw)-1])
	default:
		out.WriteString(value.Raw)
	}
}

func writeMembers(out *strings.Builder, value node, depth int) {
	separator := ""
	value.ForEach(func(key, member node) bool {
		out.WriteString(separator)
		separator = ", "
		if value.IsObject() {
			out.WriteString(key.Str + ": ")
		}
		writeOutline(out, member, depth+1)
		return true
	})
}
