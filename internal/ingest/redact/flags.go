package redact

import "strings"

// findFlag finds the secret on a command line: after a flag such as --password, or curl's --user.
func findFlag(text string, dash int) stretch {
	nameEnd := urlSafe.skip(text, dash)
	if !strings.HasPrefix(text[nameEnd:], " ") {
		return stretch{}
	}
	name := text[dash:nameEnd]
	if name == "-u" || name == "--user" || name == "--proxy-user" {
		return findCurlPassword(text, nameEnd+1)
	}
	flag := field{secrecy: secrecyOf(name), isVariable: true}
	if flag.secrecy == Ordinary || !strings.HasPrefix(name, "--") {
		return stretch{}
	}
	return flag.secretAt(text, nameEnd+1, false)
}

var curlUserChars = alphabetOf(alnumChars + "-_.@/+${}")

// findCurlPassword finds what follows the colon in user:password. To other programs, such as docker, that is a group.
func findCurlPassword(text string, from int) stretch {
	if !strings.Contains(text[max(from-2*sampleBytes, 0):from], "curl") {
		return stretch{}
	}
	opening := backslash.skip(text, from)
	isQuoted := opensString(text, from)
	user := from
	if isQuoted {
		user = opening + 1
	}
	colon := curlUserChars.skip(text, user)
	if colon == user || !strings.HasPrefix(text[colon:], ":") {
		return stretch{}
	}
	secret := stretch{colon + 1, field{isVariable: true}.bareEnd(text, colon+1)}
	if isQuoted {
		secret.end = quotedEnd(text, secret.start, text[opening], opening-from)
	}
	if !isUsersPassword(text[secret.start:secret.end]) {
		return nothingUpTo(secret.end)
	}
	return secret
}
