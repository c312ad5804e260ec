package redact

import "strings"

const (
	dashes     = "-----"
	blockBegin = dashes + "BEGIN "
	blockEnd   = dashes + "END "

	shortestLine = 20  // of base64, in a key's body
	longestGap   = 16  // between two lines: line ends, their escapes, indentation
	longestLead  = 100 // before the first line, where an encrypted key has headers
)

var labelChars = alphabetOf(upperChars + digitChars + " ")

// findPrivateKey finds a PEM block. Its line ends may be escaped any number of times, and its end may be missing.
func findPrivateKey(text string, at int) stretch {
	labelEnd := labelChars.skip(text, at+len(blockBegin))
	if !strings.Contains(text[at:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(text[labelEnd:], dashes) {
		return stretch{}
	}
	from := labelEnd + len(dashes)
	body, _, _ := strings.Cut(text[from:], dashes)
	if base64Std.longestRun(body) < shortestLine {
		return nothingUpTo(labelEnd) // an example with the key left out
	}
	// Nothing past a quote is taken: it may end a JSON string.
	if quote := strings.IndexByte(body, '"'); quote >= 0 {
		body = body[:quote]
	} else if closing := from + len(body); strings.HasPrefix(text[closing:], blockEnd) {
		end := labelChars.skip(text, closing+len(blockEnd))
		if strings.HasPrefix(text[end:], dashes) {
			end += len(dashes)
		}
		return stretch{at, end}
	}
	if length := keyMaterial(body); length > 0 {
		return stretch{at, from + length}
	}
	return nothingUpTo(labelEnd) // only a mention of the header
}

// keyMaterial is how much of an unterminated block is the key, rather than prose that follows it.
func keyMaterial(body string) (length int) {
	gap, words := longestLead, 0
	for at := 0; at < len(body) && at-length <= gap; {
		end := base64Std.skip(body, at)
		switch {
		case body[at] == '\\':
			at = skipEscape(body, at)
		case end == at:
			at++
		case end-at >= shortestLine:
			length = end
			at = end
			words = 0
			if !strings.Contains(body[:min(end, longestLead)], "DEK-Info") || end > longestLead {
				gap = longestGap
			}
		case words == 0 && isLastLine(body, end):
			return end
		default:
			at = end
			words++
		}
	}
	return length
}

// isLastLine reports whether the short line that ends at end has padding, or was cut short.
func isLastLine(body string, end int) bool {
	following := body[end:min(len(body), end+longestGap)]
	return body[end-1] == '=' || strings.Trim(following, "\\.\r\n ") == ""
}

func skipEscape(text string, at int) int {
	at = backslash.skip(text, at)
	switch {
	case at == len(text) || !strings.Contains(escapeLetters, text[at:at+1]):
		return at
	case text[at] == 'u':
		return hex.skip(text[:min(len(text), at+len("u0000"))], at+1)
	default:
		return at + 1
	}
}
