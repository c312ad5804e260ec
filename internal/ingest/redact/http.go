package redact

import (
	"encoding/base64"
	"strings"
)

var bearerChars = alphabetOf(alnumChars + "-._~+/=")

// findScheme finds the credentials after the word Bearer or Basic.
func findScheme(text string, at int) stretch {
	if at+1 == len(text) || text[at+1] != 'e' && text[at+1] != 'a' {
		return stretch{}
	}
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "Bearer "):
		start := spaces.skip(text, at+len("Bearer "))
		token := strings.TrimRight(text[start:bearerChars.skip(text, start)], ".")
		if len(token) >= 16 && alnum.longestRun(token) >= 8 && looksGenerated(token) {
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
	end := at
	// An @ that should have been escaped, in the user's name or the password.
	for next := userChars.skip(text, end+1); strings.HasPrefix(text[next:], "@") && !strings.ContainsAny(text[end:next], "?,;'"); {
		end = next
		next = userChars.skip(text, next+1)
	}
	user, password, _ := strings.Cut(text[start:end], ":")
	port := digits.skip(password, 0)
	afterPort := port > 0 && port < len(password) && strings.ContainsAny(password[port:port+1], "?#,;'")
	if isPlaceholder(password) || afterPort || strings.ContainsAny(user, "?#") {
		return nothingUpTo(end)
	}
	return stretch{end - len(password), end}
}
