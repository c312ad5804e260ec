package reading

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/views/markup"
)

// message is a message as it is shown.
type message struct {
	role, name string
	parts      []*part
}

// part is a part of a message. A tool call carries its result.
type part struct {
	gjson.Result
	result *part
}

func (p *part) kind() string { return p.Get("type").Str }

// label names a part that has no view of its own.
func (p *part) label() string {
	return gist(cmp.Or(p.kind(), "Unrecognised part") + " " + p.Get("kind").Str + p.Get("mime_type").Str)
}

// isMarker reports whether the part only marks a place in a provider's stream, with nothing in it.
func (p *part) isMarker() bool { return p.kind() == "custom" && len(p.Map()) <= 2 }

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
			if p.isMarker() {
				continue
			}
			if at := callAnswered(waiting, p, m.Role); at >= 0 {
				waiting[at].result = p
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
	isResult := p.kind() == domain.PartToolResponse || p.kind() == domain.PartText && role == domain.RoleTool
	if !isResult {
		return -1
	}
	id := p.Get("id").String()
	if len(waiting) == 1 && (id == "" || waiting[0].Get("id").String() == "") {
		return 0
	}
	return slices.IndexFunc(waiting, func(call *part) bool { return id != "" && call.Get("id").String() == id })
}

var outerTags = regexp.MustCompile(`^\s*<\w+>|</\w+>\s*$`)

// withoutTags is reasoning without the tags around it.
func withoutTags(thinking string) string {
	return outerTags.ReplaceAllString(markup.Head(thinking, leastBytes), "")
}
