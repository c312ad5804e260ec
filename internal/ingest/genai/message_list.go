package genai

import (
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// Messages reads valid JSON that is meant to hold a conversation, in any provider's format. It is nil for anything else.
func Messages(json string) []domain.Message {
	return domain.OrZero(messagesIn(gjson.Parse(json), domain.RoleUser)).Messages
}
