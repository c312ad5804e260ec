package redact

import (
	"encoding/base64"
	"strings"
)

var bearerChars = alphabetOf(alnumChars + "-._~+/=")

// findScheme finds the credentials after the word Bearer or Basic.
func findScheme(text string, at int) stretch {
	if at+1 == len(text) || text[at+1] != 'e' && text[at+1] != 'a' {
		return findToken(text, at)
	}
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "Bearer "):
		start := spaces.skip(text, at+len("Bearer "))
		token := strings.TrimRight(text[start:bearerChars.skip(text, start)], ".")
		if len(token) >= 16 && alnum.longestRun(token) >= 8 && key.coversBare(token) {
			return stretch{start, start + len(token)}
		}
	case strings.HasPrefix(rest, "Basic "):
		start := spaces.skip(text, at+len("Basic "))
		if end := base64Std.skip(text, start); isUserAndPassword(text[start:end]) {
			return stretch{start, end}
		}
	}
	return stretch{}
}

// isUserAndPassword reports whether base64 starts with printable text that holds a colon.
func isUserAndPassword(encoded string) bool {
	const sample = 256
	if len(encoded) < 8 {
		return false
	}
	var in, out [sample]byte
	length, err := base64.RawStdEncoding.Decode(out[:], in[:copy(in[:], strings.TrimRight(encoded, "="))])
	colon := false
	for _, c := range out[:length] {
		if c < ' ' || c > '~' {
			return false
		}
		colon = colon || c == ':'
	}
	return err == nil && colon
}

var userChars = alphabetOf(alnumChars + "-._~%!$&'()*+,;=:^#?{}<>|")

// findURLPassword finds the password in scheme://user:password@host.
func findURLPassword(text string, at int) stretch {
	start := userChars.skipBack(text, at)
	if !strings.HasSuffix(text[:start], "://") && !strings.HasSuffix(text[:start], `:\/\/`) {
		return stretch{}
	}
	end := userInfoEnd(text, at)
	user, secret, _ := strings.Cut(text[start:end], ":")
	port := digits.skip(secret, 0)
	afterPort := port > 0 && port < len(secret) && strings.ContainsAny(secret[port:port+1], "?#,;'")
	if afterPort || strings.ContainsAny(user, "?#") || !isUsersPassword(secret) {
		return nothingUpTo(end)
	}
	return stretch{end - len(secret), end}
}

// userInfoEnd passes over each @ that should have been escaped, in the user's name or the password.
func userInfoEnd(text string, at int) int {
	for {
		next := userChars.skip(text, at+1)
		if !strings.HasPrefix(text[next:], "@") || strings.ContainsAny(text[at:next], "?,;'") {
			return at
		}
		at = next
	}
}

// isUsersPassword judges what follows "user:", where anything is a password but a stand-in for one.
func isUsersPassword(value string) bool {
	isStandIn := readsAsName(value) && isAboutPasswords(value)
	return !isStandIn && !isPlaceholder(value)
}

var schemes = wordSetOf("bearer basic token apikey key bot digest negotiate ntlm oauth ssws")

// afterScheme passes over the word that starts an Authorization header's value, if it is there.
// What follows that word is a key, and not the number of a payment's authorization.
func (s Secrecy) afterScheme(text string, from int) (int, Secrecy) {
	end := letters.skip(text, from)
	for _, gap := range []string{" ", "%20"} {
		if strings.HasPrefix(text[end:], gap) && schemes.has(text[from:end]) {
			return end + len(gap), max(s, key)
		}
	}
	return from, s
}

// webhooks are the addresses whose path is all that it takes to post to them.
var webhooks = []struct{ host, path string }{
	{"hooks.slack.com", "/"},
	{"hooks.zapier.com", "/hooks/"},
	{"discord.com", "/api/webhooks/"},
	{"discordapp.com", "/api/webhooks/"},
	{"office.com", "/webhookb2/"},
	{"api.telegram.org", "/bot"},
}

var webhookChars = alphabetOf(alnumChars + "-_/@:")

// findWebhook finds the secret part of a webhook's address, given the last dot of its host.
func findWebhook(text string, dot int) stretch {
	hostEnd := dot + len(".com")
	for _, webhook := range webhooks {
		if !strings.HasSuffix(text[:hostEnd], webhook.host) {
			continue
		}
		end := webhookChars.skip(text, hostEnd)
		for strings.HasPrefix(text[backslash.skip(text, end):], "/") { // some JSON escapes its slashes
			end = webhookChars.skip(text, backslash.skip(text, end))
		}
		path := unescape(text[hostEnd:end])
		if !strings.HasPrefix(path, webhook.path) || !digits.occursIn(path) || isPlaceholder(path) {
			return nothingUpTo(end)
		}
		return stretch{backslash.skip(text, hostEnd) + len("/"), end}
	}
	return stretch{}
}
