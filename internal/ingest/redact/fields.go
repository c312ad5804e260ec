package redact

import "strings"

// field is a name that has been read backwards from the sign that follows it.
type field struct {
	secrecy    Secrecy
	isQuoted   bool
	isVariable bool // in capitals, as the environment's are
	inQuery    bool
}

var (
	nameClosers    = alphabetOf(" \t*`]") // as in **Password**: and env["PASSWORD"] =
	stringPrefixes = alphabetOf("bru@")   // as in b"bytes"
	quotes         = alphabetOf(`"'`)
	whitespace     = alphabetOf(" \t\r\n")
)

// findField finds the value after a credential's name and a colon or an equals sign: in JSON,
// escaped JSON, source code, Markdown, headers, queries and settings.
func findField(text string, at int) stretch {
	name := fieldBefore(text, at)
	if name.secrecy == Ordinary {
		return stretch{}
	}
	from := valueStart(text, at)
	if name.isQuoted && text[at] == ':' {
		from = whitespace.skip(text, from)
		// A header is often a list of one. A list under "password" is a schema's, or a form's errors.
		if strings.HasPrefix(text[from:], "[") && name.secrecy != password {
			from = whitespace.skip(text, from+1)
		}
		return quotedSecret(text, from, name.secrecy) // a mark in place of a bare number wouldn't be JSON
	}
	isAssignment := name.isVariable && text[at] == '=' && from == at+1
	return name.secretAt(text, from, isAssignment || name.inQuery)
}

func fieldBefore(text string, sign int) field {
	end := nameClosers.skipBack(text, sign)
	isQuoted := end > 0 && quotes[text[end-1]]
	if isQuoted {
		end = backslash.skipBack(text, end-1)
	}
	if text[sign] == '=' {
		end = withoutType(text, end)
	}
	end = withoutStage(text, end)
	if end < len("sig") || !letters[text[end-1]] {
		return field{}
	}
	secrecy := secrecyOf(text[:end])
	if secrecy == Ordinary && toLower(text[end-1]) == 'e' && endsInWords(text[:end], "value") {
		secrecy = secrecyOf(text[:previousValueEnd(text, end-len("value"))])
	}
	if secrecy == Ordinary && text[sign] != '=' {
		return field{}
	}
	start := urlSafe.skipBack(text, end)
	if isInResourceName(text, start) {
		return field{}
	}
	inQuery := start > 0 && (text[start-1] == '?' || text[start-1] == '&') ||
		strings.HasPrefix(text[start:], "u0026") || strings.HasSuffix(text[:start], "&amp;")
	if secrecy == Ordinary && inQuery && isSigningParameter(strings.TrimPrefix(text[start:end], "u0026")) {
		secrecy = doubtful
	}
	return field{secrecy: secrecy, isQuoted: isQuoted, isVariable: upper[text[end-1]], inQuery: inQuery}
}

// withoutType moves a name's end back over the type in password: str = "...".
func withoutType(text string, end int) int {
	for _, declared := range []string{": str", ": string", ": String", ": &str", " string"} {
		if strings.HasSuffix(text[:end], declared) {
			return end - len(declared)
		}
	}
	return end
}

var stages = wordSetOf("1 2 3 4 5 6 7 8 9 prod production staging dev test local old new")

// withoutStage moves a name's end back over the last word of DB_PASSWORD_PROD or API_KEY_2.
func withoutStage(text string, end int) int {
	start := upperAlnum.skipBack(text, end)
	if start < end && strings.HasSuffix(text[:start], "_") && stages.has(text[start:end]) {
		return start - len("_")
	}
	return end
}

// isInResourceName recognises the last word of AWS::IAM::AccessKey, and the secret: in an ARN.
func isInResourceName(text string, start int) bool {
	return strings.HasSuffix(text[:start], "::") ||
		strings.HasSuffix(text[:start], ":") && strings.HasPrefix(text[start:], "secret:")
}

var betweenFields = alphabetOf(" \t\r\n,\"'\\")

// previousValueEnd steps back from the field "value" to the name that it goes with, as in
// {"name": "DB_PASSWORD", "value": ...} and the same in YAML or XML.
func previousValueEnd(text string, at int) int {
	for {
		at = betweenFields.skipBack(text, at)
		if !strings.HasSuffix(text[:at], `\n`) && !strings.HasSuffix(text[:at], `\r`) {
			return at
		}
		at -= len(`\n`)
	}
}

// valueStart skips the rest of a sign such as := or =>, and the end of Markdown's emphasis.
func valueStart(text string, sign int) int {
	from := sign + 1
	for _, rest := range []string{"=", ">", "** ", "* ", "__ "} {
		if strings.HasPrefix(text[from:], rest) {
			from += len(rest)
		}
	}
	return spaces.skip(text, from)
}

// secretAt finds the field's value, in quotes or not, if it is a secret. isLiteral says that it can't be code.
func (f field) secretAt(text string, from int, isLiteral bool) stretch {
	if opensString(text, from) {
		return quotedSecret(text, from, f.secrecy)
	}
	if from < len(text) && stringPrefixes[text[from]] && opensString(text, from+1) {
		return quotedSecret(text, from+1, f.secrecy)
	}
	if f.secrecy == cookie {
		return cookiesAt(text, from)
	}
	from, f.secrecy = f.secrecy.afterScheme(text, backticks.skip(text, from))
	sample := text[:min(len(text), from+sampleBytes)]
	value := text[from:f.bareEnd(sample, from)]
	if f.secrecy.coversBare(value) || isLiteral && !isCode(value) && f.secrecy.coversLiteral(value) {
		return stretch{from, f.bareEnd(text, from)}
	}
	return stretch{}
}

// findElement finds the secret in <password>...</password>.
func findElement(text string, at int) stretch {
	secrecy := secrecyOf(text[:at])
	if secrecy == Ordinary || !strings.HasSuffix(text[:urlSafe.skipBack(text, at)], "<") {
		return stretch{}
	}
	sample := text[at+1 : min(len(text), at+1+sampleBytes)]
	value, _, isClosed := strings.Cut(sample, "</")
	if !isClosed || strings.ContainsAny(value, "\"<\n") || !secrecy.coversLiteral(value) {
		return stretch{}
	}
	return stretch{at + 1, at + 1 + len(value)}
}

var cookieChars = alphabetOf(alnumChars + "-._~+/!@#$%^*?|=:&")

// cookiesAt is a header's list of name=value pairs.
func cookiesAt(text string, from int) stretch {
	end := from
	for next := from; ; next = end + len("; ") {
		nameEnd := cookieNameChars.skip(text, next)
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
