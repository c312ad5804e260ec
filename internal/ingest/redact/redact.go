// Package redact removes secrets from text before it is stored.
//
// A secret is known by its shape, such as a vendor's prefix, or by a credential's name before
// a value that looks like one. Redaction can't be undone, so words and code are left alone.
//
// It runs on every string of every span, so it uses no regular expressions.
// Each kind of secret has an anchor, a byte that is rare in ordinary text and
// that strings.IndexByte finds at memory speed. Only there is the text examined.
package redact

import (
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// stretch is the bytes from start up to end. An empty one holds no secret.
type stretch struct{ start, end int }

// finder examines the text around an anchor. Scanning goes on from the end of what it
// returns, so it reports how far it looked even when it found nothing: that keeps time linear.
type finder func(text string, at int) stretch

func nothingUpTo(end int) stretch { return stretch{end, end} }

// anchors are in order of the shortest text in which each can find anything.
var anchors = []struct {
	char     byte
	find     finder
	shortest int
}{
	{'@', findURLPassword, len("://:p@")},
	{':', findField, len("pwd:") + shortestPassword},
	{'=', findField, len("pwd=") + shortestPassword},
	{'-', findAtDash, len("--pwd ") + shortestPassword},
	{'B', findScheme, len("Basic YTpiYw==")},
	{'>', findElement, len("<pwd></") + shortestPassword},
	{'I', findToken, len("AKIA") + 16},
	{'J', findJWT, 20},
	{'_', findToken, len("whsec_") + 16},
	{'.', findAtDot, len("ya29.") + 20},
	{'~', findAtTilde, 37},
}

const maxPasses = 4

func findAtDash(text string, at int) stretch {
	switch {
	case strings.HasPrefix(text[at:], blockBegin):
		return findPrivateKey(text, at)
	case at > 0 && text[at-1] == ' ':
		return findFlag(text, at)
	default:
		return findToken(text, at)
	}
}

func findAtDot(text string, at int) stretch {
	switch rest := text[at+1:]; {
	case rest == "" || rest[0] == ' ':
		return stretch{}
	case strings.HasPrefix(rest, "com") || strings.HasPrefix(rest, "org"):
		return findWebhook(text, at)
	default:
		return findToken(text, at)
	}
}

func findAtTilde(text string, at int) stretch {
	if token := findToken(text, at); token.start < token.end {
		return token
	}
	return findAzureSecret(text, at)
}

// Text replaces each secret in text with Mark, and counts them. JSON stays
// valid, and text without a secret is returned as it is, with no allocation.
func Text(text string) (string, int) {
	total := 0
	// A secret that was run together with another may show only once that one is gone.
	for range maxPasses {
		secrets := findAll(text)
		if len(secrets) == 0 {
			break
		}
		var count int
		text, count = replace(text, secrets)
		total += count
	}
	return text, total
}

func findAll(text string) (secrets []stretch) {
	for i := range anchors {
		anchor := &anchors[i]
		if len(text) < anchor.shortest {
			break
		}
		for at := 0; at < len(text); {
			skipped := strings.IndexByte(text[at:], anchor.char)
			if skipped < 0 {
				break
			}
			at += skipped
			found := anchor.find(text, at)
			if found.start < found.end {
				secrets = append(secrets, found)
			}
			at = max(at+1, found.end)
		}
	}
	return secrets
}

// replace counts secrets that overlap as one.
func replace(text string, secrets []stretch) (string, int) {
	slices.SortFunc(secrets, func(a, b stretch) int { return a.start - b.start })
	var out strings.Builder
	out.Grow(len(text))
	done, count := 0, 0
	for _, secret := range secrets {
		if secret.start >= done {
			out.WriteString(text[done:secret.start])
			out.WriteString(Mark)
			count++
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String(), count
}
