package redact

import (
	"strconv"
	"strings"
)

const (
	shortestPassword = 6
	shortestRandom   = 16
	// sampleBytes is as much of a value as is judged, which keeps time linear.
	sampleBytes = 200
)

// Covers reports whether all of a value under a name of this secrecy is a secret.
func (s Secrecy) Covers(value string) bool {
	switch s {
	case Ordinary:
		return false
	case header:
		return value != "" && value != Mark
	default:
		value = value[:min(len(value), sampleBytes)]
		start, secrecy := s.afterScheme(value, 0)
		return secrecy.coversLiteral(value[start:])
	}
}

// coversLiteral judges a value that is known to be data, as one in quotes is.
func (s Secrecy) coversLiteral(value string) bool {
	value = unescape(value)
	switch {
	case s == cookie:
		return cookiesAt(value, 0).end > 0 && !strings.Contains(value, Mark) && !isAboutPasswords(value)
	case !couldBeSecret(value):
		return false
	case strings.Contains(value, " "):
		return s == password && isPassphrase(value)
	default:
		return s.looksMadeUp(value) || s == password && isPlainPassword(value)
	}
}

// coversBare judges a value without quotes, which may as well be code or the next word of a sentence.
func (s Secrecy) coversBare(value string) bool {
	value = unescape(value)
	return couldBeSecret(value) && !isCode(value) && !isConstant(value) && s.looksMadeUp(value)
}

func couldBeSecret(value string) bool {
	return len(value) >= shortestPassword && alnum.occursIn(value) && !isPlaceholder(value) && !isLocation(value)
}

// looksMadeUp tells a secret from words and from the names that programmers give to things.
func (s Secrecy) looksMadeUp(value string) bool {
	switch {
	case s == doubtful:
		return looksRandom(value) && !readsAsName(value) && !isWalletAddress(value)
	case isHexNumber(value):
		return false
	case !letters.occursIn(value):
		return digits.skip(value, 0) == len(value) && (s == password || len(value) >= shortestRandom)
	default:
		return !readsAsName(value) || hasSymbolInWord(value)
	}
}

// looksRandom reports whether a long value keeps changing between digits, capitals and small letters.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		before, c := value[i-1], value[i]
		if alnum[before] && alnum[c] && (digits[before] != digits[c] || lower[before] && upper[c]) {
			changes++
		}
	}
	return len(value) >= shortestRandom && changes >= len(value)/8+1
}

var symbols = alphabetOf("!@#$%^&*")

// hasSymbolInWord finds the symbol in P@ssword.
func hasSymbolInWord(value string) bool {
	for i := 1; i < len(value)-1; i++ {
		if symbols[value[i]] && alnum[value[i-1]] && alnum[value[i+1]] {
			return true
		}
	}
	return false
}

func isHexNumber(value string) bool {
	return strings.HasPrefix(value, "0x") && len(value) <= len("0x")+16 && hex.skip(value, 2) == len(value)
}

// isWalletAddress recognises the public address by which a blockchain's token is known.
func isWalletAddress(value string) bool {
	return strings.HasPrefix(value, "0x") && len(value) == len("0x")+40
}

// isPlaceholder recognises what stands in for a secret in templates and masked output.
func isPlaceholder(value string) bool {
	if value == "" {
		return true
	}
	for _, sign := range []string{Mark, "${", "$(", "{{", "#{", "<%", "***", "...", "…", "xxxx", "XXXX"} {
		if strings.Contains(value, sign) {
			return true
		}
	}
	inside := value[1:max(len(value)-1, 1)]
	switch first, last := value[0], value[len(value)-1]; first {
	case '<':
		return last == '>'
	case '{', '[':
		return (last == '}' || last == ']') && !looksRandom(inside) && !hasSymbolInWord(inside)
	case '$':
		return isVariable(value[1:])
	case '%':
		return len(value) == len("%s") || strings.HasPrefix(value, "%(") || last == '%' && isVariable(inside)
	default:
		return false
	}
}

func isVariable(name string) bool {
	inCapitals := name != "" && upper[name[0]] && constantChars.skip(name, 0) == len(name)
	return inCapitals || readsAsName(name) && !hasSymbolInWord(name)
}

// isLocation recognises a path or a URL, which says where a secret is kept.
func isLocation(value string) bool {
	if strings.Contains(value, "://") || strings.HasPrefix(value, "arn:") {
		return true
	}
	for _, start := range []string{"/", "./", "../", "~/", "projects/", "C:"} {
		if strings.HasPrefix(value, start) {
			return strings.Contains(value, ".") || !looksRandom(value)
		}
	}
	return false
}

var (
	pathChars       = alphabetOf(alnumChars + "_.:?->")
	openingBrackets = alphabetOf("([{<")
	escapedSpaces   = alphabetOf("nrt")
)

// isCode recognises a call, an index or a generic type: sha256sum(input), []byte(text), Option<Key>.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "*&!")
	head := pathChars.skip(value, 0)
	if head == len(value) || !openingBrackets[value[head]] {
		return false
	}
	if head == 0 {
		return !hasSymbolInWord(value)
	}
	closing := strings.IndexByte(value, ')')
	if closing > head && closing+1 < len(value) && alnum[value[closing+1]] {
		return false // code has no letter or digit straight after a call
	}
	name := value[:head]
	return readsAsName(name) || strings.ContainsAny(name, "._") || lower.longestRun(name) >= 5
}

// isConstant recognises a name such as NL80211_ATTR_KEY, whatever digits it has.
func isConstant(value string) bool {
	name := value[strings.LastIndexByte(value, '.')+1:]
	return constantChars.skip(name, 0) == len(name) && strings.Contains(name, "_") && !looksRandom(name)
}

// unescape undoes JSON's escapes, however many rounds of them, well enough to judge a value by.
func unescape(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	var plain strings.Builder
	for at := 0; at < len(value); at++ {
		if value[at] != '\\' {
			plain.WriteByte(value[at])
			continue
		}
		rest := value[at+1:]
		if len(rest) >= len("u0000") && rest[0] == 'u' && hex.skip(rest[:5], 1) == 5 {
			code, _ := strconv.ParseUint(rest[1:5], 16, 16) // it is hex
			plain.WriteRune(rune(code))
			at += len("u0000")
		} else if rest != "" && escapedSpaces[rest[0]] {
			plain.WriteByte(' ')
			at++
		}
	}
	return plain.String()
}
