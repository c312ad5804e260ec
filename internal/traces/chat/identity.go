package chat

import (
	"crypto/sha256"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// identity is the same for a message and its resent copy. It is a hash, so a long chat takes little memory.
type identity [sha256.Size]byte

// identityOf leaves out what apps drop when they resend a message: reasoning, citations and the space around text.
func identityOf(message domain.Message) identity {
	hash := sha256.New()
	hash.Write([]byte(message.Role + "\x00"))
	for _, part := range message.Parts {
		switch typeOf(part) {
		case domain.PartReasoning:
		case domain.PartText:
			text := gjson.GetBytes(part, "content").String()
			if message.Role == domain.RoleAssistant {
				_, text = genai.SplitThinking(text)
			}
			hash.Write([]byte(strings.TrimSpace(text)))
		default:
			hash.Write(part)
		}
	}
	return identity(hash.Sum(nil))
}

type identities map[identity]bool

func (set identities) add(messages []domain.Message) {
	for _, message := range messages {
		set[identityOf(message)] = true
	}
}

func (set identities) has(message domain.Message) bool { return set[identityOf(message)] }

func typeOf(part domain.Part) string { return gjson.GetBytes(part, "type").Str }

// said is a plain text as a message, so that it can be known when it comes back as one.
func said(role, text string) domain.Message {
	part, _ := json.Marshal(map[string]string{"type": domain.PartText, "content": text}) // strings always encode
	return domain.Message{Role: role, Parts: []domain.Part{part}}
}
