package genai

import (
	"sort"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
)

// The least that is worth keeping of something, in bytes of JSON. When not
// everything can have this much, the last things are dropped.
const (
	leastValue    = 32
	leastTextPart = 48
	leastPart     = 160 // room for a call's id and name
)

const (
	maxCutLabel = 100 // characters of a role or a name
	maxCutDepth = 12  // each level reads its content again, so deeper JSON is cut as text
)

// Cut shortens content until its JSON takes at most maxBytes. The longest strings
// give way first, so that every message is kept if it can be. Content that fits is
// returned as it is, and is never changed. Nothing is shorter than {}.
func Cut(content *domain.Content, maxBytes int) (cut *domain.Content, truncated bool) {
	if content == nil || encodedSize(content) <= maxBytes {
		return content, false
	}
	compact := compacted(content)
	if encodedSize(compact) <= maxBytes {
		return content, false
	}
	cut = &domain.Content{}
	if size := toolsSize(compact.Tools); size <= maxBytes/4 { // what was said matters more than the tools on offer
		cut.Tools = compact.Tools
		maxBytes -= size
	}
	switch {
	case len(compact.Messages) > 0:
		cut.Messages = cutMessages(compact.Messages, maxBytes-len(`{"messages":[]}`))
	case maxBytes >= len(`{"value":""}`) && compact.Value != nil:
		cut.Value = appendCut(nil, asString(compact.Value), maxBytes-len(`{"value":}`), 0)
	}
	return cut, true
}

func toolsSize(tools []domain.Tool) (size int) {
	if tools != nil {
		size = len(`,"tools":[]`) + max(len(tools)-1, 0)
	}
	for _, tool := range tools {
		size += len(tool)
	}
	return size
}

// encodedSize is exact for compact content, and too high for any other.
func encodedSize(content *domain.Content) int {
	size := len(`{}`) + toolsSize(content.Tools)
	if content.Value != nil {
		size += len(`"value":`) + len(content.Value)
	}
	if content.Messages != nil {
		size += len(`"messages":[]`) + max(len(content.Messages)-1, 0) + min(len(content.Value), 1)
	}
	for _, message := range content.Messages {
		size += frameSize(message) + max(len(message.Parts)-1, 0)
		for _, part := range message.Parts {
			size += len(part)
		}
	}
	return size
}

// frameSize is what a message takes without its parts.
func frameSize(message domain.Message) int {
	var scratch [64]byte
	size := len(`{"role":,"parts":[]}`) + len(appendQuoted(scratch[:0], message.Role))
	if message.Name != "" {
		size += len(`,"name":`) + len(appendQuoted(scratch[:0], message.Name))
	}
	return size
}

// compacted is a copy with its JSON as it will be written: no spaces, and no needless escapes.
func compacted(content *domain.Content) *domain.Content {
	compact := func(raw []byte) []byte {
		formatted, err := jsontext.AppendFormat(make([]byte, 0, len(raw)), raw)
		if err != nil {
			return appendQuoted(nil, string(raw))
		}
		return formatted
	}
	var copied domain.Content
	if content.Value != nil {
		copied.Value = compact(content.Value)
	}
	for _, tool := range content.Tools {
		copied.Tools = append(copied.Tools, compact(tool))
	}
	for _, message := range content.Messages {
		parts := make([]domain.Part, len(message.Parts))
		for i, part := range message.Parts {
			parts[i] = compact(part)
		}
		message.Parts = parts
		copied.Messages = append(copied.Messages, message)
	}
	return &copied
}

// ration shares bytes among things: the small keep all they need, and the large get equal amounts.
type ration struct {
	spare  int // what is left once every claim has its least
	claims []claim
}

type claim struct{ size, least int }

// admit sets aside a fixed cost and the least of one more thing. If that is too
// much, the thing makes do with what is left, down to floor.
func (r *ration) admit(fixed, size, least, floor int) bool {
	least = min(least, size, r.spare-fixed)
	if least < min(floor, size) {
		return false
	}
	r.spare -= fixed + least
	r.claims = append(r.claims, claim{size, least})
	return true
}

// level is the most that any one thing can have.
func (r *ration) level() int {
	return sort.Search(r.spare+leastPart+1, func(level int) bool {
		extra := 0
		for _, claim := range r.claims {
			extra += claim.at(level) - claim.least
		}
		return extra > r.spare
	}) - 1
}

func (c claim) at(level int) int { return min(c.size, max(c.least, level)) }

// cutMessages changes the messages that it is given.
func cutMessages(messages []domain.Message, budget int) (kept []domain.Message) {
	shares := ration{spare: budget}
	for i, message := range messages {
		message.Role = domain.Clip(message.Role, maxCutLabel)
		message.Name = domain.Clip(message.Name, maxCutLabel)
		frame := frameSize(message) + min(i, 1)
		if frame > shares.spare {
			break
		}
		shares.spare -= frame
		admitted := 0
		for _, part := range message.Parts {
			least := leastPart
			if kind := partType(part); kind == domain.PartText || kind == domain.PartReasoning {
				least = leastTextPart
			}
			if !shares.admit(min(admitted, 1), len(part), least, leastTextPart) {
				break
			}
			admitted++
		}
		whole := admitted == len(message.Parts)
		message.Parts = message.Parts[:admitted]
		if whole || admitted > 0 {
			kept = append(kept, message)
		}
		if !whole {
			break
		}
	}
	level := shares.level()
	claims := shares.claims
	for _, message := range kept {
		for i, part := range message.Parts {
			if allowed := claims[0].at(level); allowed < len(part) {
				message.Parts[i] = appendCut(nil, asString(part), allowed, 0)
			}
			claims = claims[1:]
		}
	}
	return kept
}

// appendCut writes as much of a compact JSON value as fits in budget, which is at least 2.
func appendCut(dst []byte, raw string, budget, depth int) []byte {
	switch {
	case len(raw) <= budget:
		return append(dst, raw...)
	case raw[0] == '"':
		return appendCutString(dst, raw, budget)
	case raw[0] != '{' && raw[0] != '[' || depth == maxCutDepth:
		return appendCutString(dst, literal(raw[:min(len(raw), budget+utf8.UTFMax)]).Raw, budget)
	}
	type member struct{ key, value string }
	var members []member
	shares := ration{spare: budget - len("{}")}
	nodeOf(asBytes(raw)).ForEach(func(key, value node) bool {
		fixed := min(len(members), 1)
		if raw[0] == '{' {
			fixed += len(key.Raw) + len(":")
		}
		admitted := shares.admit(fixed, len(value.Raw), leastValue, len(`"..."`))
		if admitted {
			members = append(members, member{key.Raw, value.Raw})
		}
		return admitted
	})
	level := shares.level()
	dst = append(dst, raw[0])
	for i, member := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		if raw[0] == '{' {
			dst = append(append(dst, member.key...), ':')
		}
		dst = appendCut(dst, member.value, shares.claims[i].at(level), depth+1)
	}
	return append(dst, raw[len(raw)-1])
}

// appendCutString stops between characters, and between escapes.
func appendCutString(dst []byte, quoted string, budget int) []byte {
	body := quoted[1 : len(quoted)-1]
	limit := min(len(body), (budget-len(`""`))&^3) // in fours, so that base64 can still be decoded
	end := 0
	for end < limit {
		width := 1
		switch {
		case body[end] >= utf8.RuneSelf:
			_, width = utf8.DecodeRuneInString(body[end:])
		case body[end] == '\\' && body[end+1] == 'u':
			width = len(`\u0000`)
		case body[end] == '\\':
			width = len(`\n`)
		}
		if end+width > limit {
			break
		}
		end += width
	}
	return append(append(dst, quoted[:1+end]...), '"')
}
