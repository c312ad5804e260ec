package redact

import "strings"

// findField finds the value after a credential's name and a colon or an equals
// sign: in JSON, escaped JSON, Python's dictionaries, headers, queries and settings.
func findField(text string, at int) stretch {
	nameEnd := spaces.skipBack(text, at)
	quote := byte(0)
	escapes := 0
	if nameEnd > 0 && (text[nameEnd-1] == '"' || text[nameEnd-1] == '\'') {
		quote = text[nameEnd-1]
		escapes = nameEnd - 1 - backslash.skipBack(text, nameEnd-1)
		nameEnd -= 1 + escapes
	}
	secrecy := secrecyOf(text[:nameEnd])
	if secrecy == ordinary {
		return stretch{}
	}
	var value stretch
	if quote == 0 || text[at] == '=' {
		value = settingValue(text, spaces.skip(text, at+1), secrecy)
	} else {
		from := whitespace.skip(text, at+1)
		// A header is often a list of one. A list under "password" is a schema's, or a form's errors.
		if strings.HasPrefix(text[from:], "[") && !endsIn(text[:nameEnd], "password") {
			from = whitespace.skip(text, from+1)
		}
		value = quotedValue(text, from, quote, escapes)
	}
	found := text[value.start:value.end]
	switch {
	case isPlaceholder(found) || strings.HasSuffix(found, " "+Mark),
		secrecy == cookie && !strings.Contains(found, "="),
		secrecy == doubtful && (len(found) < 20 || strings.Contains(found, " ") || !looksGenerated(found)):
		return stretch{}
	}
	return value
}

var whitespace = alphabetOf(" \t\r\n")

// quotedValue is the inside of the string at from, which is quoted as its key was.
// Objects are passed over, so a schema that declares a password is left alone.
func quotedValue(text string, from int, quote byte, escapes int) stretch {
	opening := backslash.skip(text, from)
	if opening == len(text) || text[opening] != quote || opening-from != escapes {
		return stretch{}
	}
	start := opening + 1
	for at := start; at < len(text); at++ {
		if text[at] != '"' && text[at] != quote && text[at] != '\n' {
			continue
		}
		// Each round of escaping turns n backslashes before a quote into 2n+1.
		run := at - backslash.skipBack(text, at)
		switch {
		case text[at] != quote: // the end of the line, or of the JSON string that this is in
			return stretch{start, at - run}
		case run%(2*escapes+2) == escapes:
			return stretch{start, at - escapes}
		case run%(escapes+1) != escapes || run%2 == 0: // cut short, and an outer string ends here
			return stretch{start, at - run}
		}
	}
	return stretch{start, len(text)}
}

var (
	settingChars = alphabetOf(alnumChars + "-._~+/!@#$%^*?|")
	cookieChars  = alphabetOf(alnumChars + "-._~+/!@#$%^*?|=:&")
	padding      = alphabetOf("=")
)

// settingValue is the word at from. Prose and source code also put words after
// "password:" and "api_key=", so it has to look generated.
func settingValue(text string, from int, secrecy secrecy) stretch {
	if quote := backslash.skip(text, from); quote < len(text) && (text[quote] == '"' || text[quote] == '\'') {
		from = quote + 1
	}
	if secrecy == cookie {
		return cookiesAt(text, from)
	}
	end := settingChars.skip(text, from)
	if scheme := text[from:end]; strings.HasPrefix(text[end:], " ") && isScheme(scheme) {
		from = end + 1
		end = settingChars.skip(text, from)
	}
	value := strings.TrimRight(text[from:end], ".")
	isCode := end < len(text) && (text[end] == '(' || text[end] == '[') ||
		strings.HasPrefix(value, "$") && !strings.Contains(value[1:], "$")
	if len(value) < 6 || isCode || !looksGenerated(value) {
		return stretch{}
	}
	return stretch{from, padding.skip(text, from+len(value))}
}

func isScheme(word string) bool {
	return strings.EqualFold(word, "Bearer") || strings.EqualFold(word, "Basic") || strings.EqualFold(word, "Token")
}

// cookiesAt is a header's list of name=value pairs.
func cookiesAt(text string, from int) stretch {
	end := from
	for next := from; ; next = end + len("; ") {
		nameEnd := urlSafe.skip(text, next)
		if nameEnd == next || !strings.HasPrefix(text[nameEnd:], "=") {
			break
		}
		end = cookieChars.skip(text, nameEnd)
		if !strings.HasPrefix(text[end:], "; ") {
			break
		}
	}
	return stretch{from, end}
}
