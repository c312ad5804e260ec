package views

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/genai"
	"divergent/views/markup"
)

// Reading is something to read: one span, or else a trace's conversation.
type Reading struct {
	TraceID        string
	Span, Previous *domain.Span // Previous is the model call before Span
	Conversation   domain.Conversation
	Steps          []domain.Span
	MoreSteps      int
	IsTurn         bool // of a session, where the turns before it are already on the page
	Full           bool
}

func (r Reading) spanID() string { return domain.OrZero(r.Span).ID }

func (r Reading) answer() string {
	if r.Span != nil {
		return genai.Answer(r.Span.Output)
	}
	return genai.Answer(r.Conversation.Output)
}

// What a reading shows before it is asked for in full, so that a huge one can't freeze the tab.
const (
	pageBytes    = 400 << 10
	textBytes    = 24 << 10
	leastBytes   = 2 << 10 // of a text that comes after the page's share is spent, such as the answer
	imageBytes   = 2 << 20
	listedAtMost = 200 // messages, parts, documents, attributes or events
	clampedBytes = 1500
)

// allowance is what is left of that.
type allowance struct {
	fullURL string
	full    bool
	bytes   int
}

func (r Reading) allowance() *allowance {
	return &allowance{fullURL: URL("/traces/"+r.TraceID+"/reading", nil, "span", r.spanID(), "full", "true"), full: r.Full, bytes: pageBytes}
}

// take returns as much of a text as may be shown.
func (a *allowance) take(text string, limit int) string {
	if !a.full {
		text = markup.Head(text, max(min(limit, a.bytes), leastBytes))
	}
	a.bytes -= len(text)
	return text
}

// rich reports whether there is room for Markdown and JSON trees, which cost far more than their text.
func (a *allowance) rich() bool { return a.bytes > -4*pageBytes }

func some[T any](a *allowance, items []T) []T {
	if a.full {
		return items
	}
	return items[:min(len(items), listedAtMost)]
}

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
			if at := callAnswered(waiting, p, m.Role); at >= 0 {
				waiting[at].result = new(p.Get(pick(p.kind() == domain.PartText, "content", "response")))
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

func isSystem(role string) bool { return role == domain.RoleSystem || role == "developer" }

// split separates a conversation's leading system prompt, and its first repeated messages, from the rest.
func split(messages []domain.Message, repeated int) (system, history, rest []domain.Message) {
	prompts := 0
	for prompts < len(messages) && isSystem(messages[prompts].Role) {
		prompts++
	}
	repeated = max(repeated, prompts)
	return messages[:prompts], messages[prompts:repeated], messages[repeated:]
}

// repeatedFrom counts the messages that a model call starts with and the one before it was given too.
func repeatedFrom(span, previous *domain.Span) (repeated int) {
	now, before := domain.OrZero(span.Input).Messages, domain.OrZero(domain.OrZero(previous).Input).Messages
	same := func(a, b domain.Part) bool { return string(a) == string(b) }
	for repeated < min(len(now)-1, len(before)) && now[repeated].Role == before[repeated].Role &&
		slices.EqualFunc(now[repeated].Parts, before[repeated].Parts, same) {
		repeated++
	}
	return repeated
}

// beforeQuestion counts the messages that come before what the user last asked.
func beforeQuestion(content *domain.Content) int {
	for i, m := range slices.Backward(domain.OrZero(content).Messages) {
		asks := func(raw domain.Part) bool { return gjson.GetBytes(raw, "type").Str != domain.PartToolResponse }
		if m.Role == domain.RoleUser && slices.ContainsFunc(m.Parts, asks) {
			return i
		}
	}
	return 0
}

// finalAnswer leaves out of an agent's output the tool calls that its steps already show.
func finalAnswer(r Reading) *domain.Content {
	messages := domain.OrZero(r.Conversation.Output).Messages
	if len(r.Steps) == 0 || len(messages) == 0 {
		return r.Conversation.Output
	}
	last := messages[len(messages)-1]
	for i, raw := range slices.Backward(last.Parts) {
		if gjson.GetBytes(raw, "type").Str == domain.PartToolResponse && i < len(last.Parts)-1 {
			last.Parts = last.Parts[i+1:]
			return &domain.Content{Messages: []domain.Message{last}}
		}
	}
	return r.Conversation.Output
}

// unwrapped is the JSON inside a string, if that is what the string holds.
func unwrapped(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && len(text) < markup.MaxJSONBytes && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
}

// soleText finds the one string that a value merely wraps, as in {"question": "…"} or [{"type": "text", "text": "…"}].
func soleText(value gjson.Result) (label string, text gjson.Result, found bool) {
	if value.IsArray() && value.Get("#").Int() == 1 && value.Get("0.type").Str == domain.PartText && value.Get("0.text").Type == gjson.String {
		return "", value.Get("0.text"), true
	}
	members := 0
	if value.IsObject() {
		value.ForEach(func(key, member gjson.Result) bool {
			members, label, text = members+1, key.Str, member
			return members < 2
		})
	}
	return label, text, members == 1 && text.Type == gjson.String && strings.Contains(text.Str, " ")
}

// documents returns a retrieval's results, if that is what a value holds.
func documents(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	all := value.Array()
	for _, document := range all {
		for key := range document.Map() {
			if !slices.Contains([]string{"content", "id", "score", "metadata"}, key) {
				return nil
			}
		}
		if document.Get("content").Type != gjson.String {
			return nil
		}
	}
	return all
}

func documentTitle(document gjson.Result) string {
	for _, path := range []string{"metadata.title", "metadata.source", "metadata.doc_uri", "id"} {
		if title := document.Get(path).String(); title != "" {
			return title
		}
	}
	return ""
}

// gist is one line of a span's content.
func gist(text string) string { return strings.Join(strings.Fields(markup.Head(text, 240)), " ") }

func stepOutcome(step domain.Span) string {
	if step.Status == domain.StatusError {
		return gist(pick(step.StatusMessage != nil, domain.OrZero(step.StatusMessage), "failed"))
	}
	if found := documents(gjson.ParseBytes(domain.OrZero(step.Output).Value)); len(found) > 0 {
		return plural(len(found), "document")
	}
	return gist(genai.Answer(step.Output))
}

// attribute is one entry of a JSON object.
type attribute struct {
	key   string
	value gjson.Result
}

func attributesOf(object []byte) (all []attribute) {
	gjson.ParseBytes(object).ForEach(func(key, value gjson.Result) bool {
		all = append(all, attribute{key.Str, value})
		return true
	})
	return all
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value, domain.JSONOutput) // it came from JSON
	return string(encoded)
}

func fromJSON(raw []byte, value any) bool { return json.Unmarshal(raw, value) == nil }
