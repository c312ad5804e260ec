package chat

import (
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// WithoutCalls takes tool calls and their results out of messages, where they are shown as steps already.
// A call with no result stays, since it may be all that the model answered.
func WithoutCalls(messages []domain.Message, isShown func(tool string) bool) (kept []domain.Message) {
	called := map[string]bool{}
	removed := map[string]bool{}
	for _, message := range messages {
		for _, part := range message.Parts {
			id := callID(part)
			if typeOf(part) == domain.PartToolCall {
				called[id] = id != "" && isShown(gjson.GetBytes(part, "name").Str)
			} else if called[id] {
				removed[id] = true
			}
		}
	}
	for _, message := range messages {
		wasEmpty := len(message.Parts) == 0
		message.Parts = slices.DeleteFunc(slices.Clone(message.Parts), func(part domain.Part) bool {
			return removed[callID(part)]
		})
		if len(message.Parts) > 0 || wasEmpty {
			kept = append(kept, message)
		}
	}
	return kept
}

// callID is empty for a part that is neither a tool call nor its result.
func callID(part domain.Part) string {
	if !isToolPart(part) {
		return ""
	}
	return gjson.GetBytes(part, "id").String()
}

func isToolPart(part domain.Part) bool {
	return typeOf(part) == domain.PartToolCall || typeOf(part) == domain.PartToolResponse
}

func usesTools(message domain.Message) bool {
	return message.Role == domain.RoleTool || slices.ContainsFunc(message.Parts, isToolPart)
}
