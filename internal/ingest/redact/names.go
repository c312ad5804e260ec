package redact

import "strings"

// Secrecy is what a name tells about its value. A name alone is seldom enough: a story has a secret, and a
// payment an authorization. It only decides how much like a credential the value has to look.
type Secrecy uint8

const (
	// Ordinary is a name that says nothing of secrets.
	Ordinary Secrecy = iota
	doubtful         // a secret if it is long and random: a token may be a piece of a word
	cookie           // a secret if it is a name=value pair, and not a biscuit
	key              // made by a machine, so a secret unless it reads as words
	password         // chosen by a person, so it may be words
	header           // a header that carries credentials and nothing else
)

// ending is the last words of a name, in lower case without separators.
type ending struct {
	words   string
	secrecy Secrecy
}

// knownEndings are tried in order, so exceptions come first.
var knownEndings = []struct {
	secrecy Secrecy
	words   string
}{
	{Ordinary, `pagetoken nexttoken paginationtoken continuationtoken continuetoken cursortoken synctoken resumetoken
		idempotencytoken requesttoken changetoken priorauthorization oldpwd clienttoken locktoken updatetoken
		forwardtoken backwardtoken importtoken exporttoken creationtoken actiontoken`},
	{key, `forgotpassword resetpassword changepassword showpassword hidepassword haspassword invalidpassword`},
	{password, `password pgpassword passwd passphrase pwd dbpass smtppass mailpass redispass adminpass userpass sshpass`},
	{key, `secret apikey secretkey secretkeybase accesskey privatekey subscriptionkey accountkey masterkey signingkey
		encryptionkey authkey appkey adminkey servicekey rolekey licensekey clientkeydata apitoken accesstoken
		refreshtoken authtoken idtoken sessiontoken securitytoken bearertoken bottoken privatetoken oauthtoken
		csrftoken xsrftoken githubtoken hftoken authorizationheader`},
	{cookie, `cookie cookies`},
	{doubtful, `token auth authorization credential credentials`},
}

// endings are listed under their last two letters, which rules out most names at once.
var endings = func() (index [26][26][]ending) {
	for _, group := range knownEndings {
		for words := range strings.FieldsSeq(group.words) {
			before := words[len(words)-2] - 'a'
			last := words[len(words)-1] - 'a'
			index[before][last] = append(index[before][last], ending{words, group.secrecy})
		}
	}
	return index
}()

// OfAttribute is what an attribute's key tells about the text under it.
func OfAttribute(name string) Secrecy {
	secrecy := secrecyOf(name)
	switch {
	case secrecy == Ordinary:
		return Ordinary
	case isHeader(name):
		return header
	case secrecy == key && strings.Contains(name, "."):
		return password // a program's own setting, such as openai.api_key, and not a field of some content
	default:
		return secrecy
	}
}

func isHeader(name string) bool {
	return strings.Contains(name, ".header.") || strings.Contains(name, ".headers.") ||
		strings.HasPrefix(name, "rpc.grpc.request.metadata.")
}

// secrecyOf judges the name at the end of text.
func secrecyOf(text string) Secrecy {
	if len(text) < len("pwd") || !letters[text[len(text)-1]] || !letters[text[len(text)-2]] {
		return Ordinary
	}
	before := toLower(text[len(text)-2]) - 'a'
	last := toLower(text[len(text)-1]) - 'a'
	for _, ending := range endings[before][last] {
		if endsInWords(text, ending.words) {
			return ending.secrecy
		}
	}
	switch {
	case strings.HasSuffix(text, "_PASS"):
		return key
	case strings.HasSuffix(text, "_KEY") && !endsInAny(text, harmlessKeys), strings.HasSuffix(text, "_PAT"):
		return doubtful
	default:
		return Ordinary
	}
}

// An environment variable such as STRIPE_KEY is usually a secret. These aren't.
var harmlessKeys = strings.Fields(`publickey pubkey publishablekey sitekey gpgkey cachekey idempotencykey primarykey
	partitionkey objectkey`)

// isSigningParameter knows the names that are secrets in a URL's query, and ordinary anywhere else.
func isSigningParameter(name string) bool {
	return name == "key" || name == "sig" || name == "hmac" || endsInWords(name, "signature")
}

func endsInAny(text string, endings []string) bool {
	for _, words := range endings {
		if endsInWords(text, words) {
			return true
		}
	}
	return false
}

var nameSeparators = alphabetOf("_-. ")

// endsInWords matches api_key, API-KEY, apiKey, api.key and "API key" alike.
func endsInWords(text, words string) bool {
	at := len(text)
	for i := len(words) - 1; i >= 0; i-- {
		if at > 0 && nameSeparators[text[at-1]] {
			at--
		}
		if at == 0 || toLower(text[at-1]) != words[i] {
			return false
		}
		at--
	}
	startsHump := at > 0 && upper[text[at]] && !upper[text[at-1]]
	return startsHump || startsWord(text, at, letters)
}

func toLower(c byte) byte {
	if upper[c] {
		return c + 'a' - 'A'
	}
	return c
}
