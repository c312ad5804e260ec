package genai

import "divergent/internal/domain"

// ChatIn finds the chat inside an app's own data, such as a LangGraph state, and returns the other fields apart.
// It returns no messages for any other value.
func ChatIn(value []byte) (messages []domain.Message, rest []byte) {
	fields := fieldsOf(nodeOf(value))
	list := fields.take("messages")
	if !list.IsArray() {
		return nil, nil
	}
	content := messageContent(parser{}.messages(list))
	if content == nil {
		return nil, nil
	}
	var others builder
	for _, field := range fields {
		if !field.taken {
			others = others.with(field.key, field.value)
		}
	}
	if others == nil {
		return content.Messages, nil
	}
	return content.Messages, others.done()
}
