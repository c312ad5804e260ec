package redact

import "strings"

// secrecy says what a name tells about its value.
type secrecy uint8

const (
	ordinary secrecy = iota
	doubtful         // a secret only if the value looks like one: a token may be a piece of a word
	cookie           // a secret if the value is a cookie's, and not a biscuit's
	credential
)

// ending is the last words of a name, in lower case without separators.
type ending struct {
	words   string
	secrecy secrecy
	alone   bool // no other word comes before it: prior_authorization is no credential
}

var endings = func() (byLastLetter [26][]ending) {
	add := func(like ending, names ...string) {
		for _, name := range names {
			like.words = name
			last := name[len(name)-1] - 'a'
			byLastLetter[last] = append(byLastLetter[last], like)
		}
	}
	add(
		ending{secrecy: credential},
		"password",
		"pgpassword",
		"passwd",
		"passphrase",
		"secret",
		"apikey",
		"secretkey",
		"accesskey",
		"privatekey",
		"subscriptionkey",
		"accountkey",
		"masterkey",
		"signingkey",
		"encryptionkey",
		"apitoken",
		"accesstoken",
		"refreshtoken",
		"authtoken",
		"idtoken",
		"sessiontoken",
		"securitytoken",
		"bearertoken",
		"bottoken",
		"privatetoken",
		"oauthtoken",
		"csrftoken",
		"xsrftoken",
		"githubtoken",
		"hftoken",
		"proxyauthorization",
		"httpauthorization",
		"headerauthorization",
		"authorizationheader",
		"xauthorization",
	)
	add(ending{secrecy: credential, alone: true}, "authorization")
	add(ending{secrecy: cookie}, "cookie", "cookies")
	add(ending{secrecy: doubtful, alone: true}, "token", "auth", "xtoken")
	return byLastLetter
}()

// IsCredential reports whether the value under this attribute key is a secret, whatever it looks like.
func IsCredential(key string) bool {
	switch secrecyOf(key) {
	case credential:
		return true
	case cookie:
		name := key[strings.LastIndexByte(key, '.')+1:]
		return len(name) <= len("set-cookie") || isHeader(key)
	default:
		return (endsIn(key, "token") || endsIn(key, "auth")) && isHeader(key)
	}
}

func endsIn(text, word string) bool {
	return len(text) >= len(word) && strings.EqualFold(text[len(text)-len(word):], word)
}

func isHeader(key string) bool {
	return strings.Contains(key, ".header.") || strings.Contains(key, ".headers.") ||
		strings.HasPrefix(key, "rpc.grpc.request.metadata.")
}

// secrecyOf judges the name at the end of text.
func secrecyOf(text string) secrecy {
	if len(text) < len("auth") || !letters[text[len(text)-1]] {
		return ordinary
	}
	before := toLower(text[len(text)-2])
	for _, ending := range endings[toLower(text[len(text)-1])-'a'] {
		if ending.words[len(ending.words)-2] == before && ending.ends(text) {
			return ending.secrecy
		}
	}
	return ordinary
}

// ends matches api_key, API-KEY, apiKey and api.key alike.
func (e ending) ends(text string) bool {
	at := len(text)
	for i := len(e.words) - 1; i >= 0; i-- {
		if at > 0 && (text[at-1] == '_' || text[at-1] == '-' || text[at-1] == '.') {
			at--
		}
		if at == 0 || toLower(text[at-1]) != e.words[i] {
			return false
		}
		at--
	}
	if e.alone {
		return startsWord(text, at, urlSafe)
	}
	return startsWord(text, at, letters) || at > 0 && upper[text[at]] && !upper[text[at-1]]
}

func toLower(c byte) byte {
	if upper[c] {
		return c + 'a' - 'A'
	}
	return c
}
