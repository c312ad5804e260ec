package reading

import (
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// message is a message as it is shown.
type message struct {
	role, name string
	parts      []*part
}

// part is a part of a message. A tool call carries its result.
type part struct {
	gjson.Result
	result *gjson.Result
}

func (p *part) kind() string { return p.Get("type").Str }

// arrange parses messages, and moves each tool result beside its call.
func arrange(a *allowance, sent []domain.Message) (messages []message, hidden int) {
	if !a.full && len(sent) > listedAtMost {
		hidden = len(sent) - listedAtMost
		sent = sent[hidden:] // the latest matter most
	}
	var waiting []*part
	for _, m := range sent {
		shown := message{role: m.Role, name: m.Name}
		for _, raw := range some(a, m.Parts) {
			p := &part{Result: gjson.ParseBytes(raw)}
			if p.kind() == "custom" && len(p.Map()) <= 2 {
				continue // only a marker of a provider's stream, with nothing in it
			}
			if at := callAnswered(waiting, p, m.Role); at >= 0 {
				waiting[at].result = new(p.Get(layout.Pick(p.kind() == domain.PartText, "content", "response")))
				waiting = slices.Delete(waiting, at, at+1)
				continue
			}
			if p.kind() == domain.PartToolCall {
				waiting = append(waiting[max(len(waiting)-listedAtMost, 0):], p)
			}
			shown.parts = append(shown.parts, p)
		}
		hidden += len(m.Parts) - len(some(a, m.Parts))
		if len(shown.parts) > 0 || len(m.Parts) == 0 {
			messages = append(messages, shown)
		}
	}
	return messages, hidden
}

// callAnswered finds the call that a part is the result of: by id or, where one side has none, if only one call waits.
func callAnswered(waiting []*part, p *part, role string) int {
	if p.kind() != domain.PartToolResponse && (p.kind() != domain.PartText || role != domain.RoleTool) {
		return -1
	}
	id := p.Get("id").String()
	if len(waiting) == 1 && (id == "" || waiting[0].Get("id").String() == "") {
		return 0
	}
	return slices.IndexFunc(waiting, func(call *part) bool { return id != "" && call.Get("id").String() == id })
}

// split separates a conversation's leading system prompt, and its first repeated messages, from the rest.
func split(messages []domain.Message, repeated int) (system, history, rest []domain.Message) {
	prompts := 0
	for prompts < len(messages) && domain.IsSystem(messages[prompts].Role) {
		prompts++
	}
	repeated = max(repeated, prompts)
	return messages[:prompts], messages[prompts:repeated], messages[repeated:]
}

// repeatedFrom counts the messages that a model call starts with and the one before it was given too.
func repeatedFrom(span, previous *domain.Span) (repeated int) {
	now := domain.OrZero(span.Input).Messages
	before := domain.OrZero(domain.OrZero(previous).Input).Messages
	same := func(a, b domain.Part) bool { return string(a) == string(b) }
	for repeated < min(len(now)-1, len(before)) && now[repeated].Role == before[repeated].Role &&
		slices.EqualFunc(now[repeated].Parts, before[repeated].Parts, same) {
		repeated++
	}
	return repeated
}
