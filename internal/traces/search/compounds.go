package search

import "strings"

// A compound is a word such as getOrderStatus or INV20931A, which can also be found by its parts.
const (
	maxCompoundBytes = 64
	minPartBytes     = 3
	maxJoinedParts   = 4 // in a compound with no more, neighbouring parts count together too: OrderStatus
	minHashBytes     = 8
)

// mayBeCompound is the quick test that spares most words a closer look.
func (s *scanner) mayBeCompound() bool { return s.classes&(upper|digit) != 0 && s.classes != digit }

// eachPart visits the parts of the scanner's word, by their offsets in it.
func (s *scanner) eachPart(visit func(from, to int)) {
	spelled := s.text[s.start:s.end]
	if len(spelled) > maxCompoundBytes || len(spelled) != len(s.word) {
		return
	}
	var room [maxCompoundBytes + 1]uint8
	edges := room[:1]
	for at := 1; at < len(spelled); at++ {
		if startsPart(spelled, at) {
			edges = append(edges, uint8(at))
		}
	}
	edges = append(edges, uint8(len(spelled)))
	parts := len(edges) - 1
	if parts == 1 || isHash(spelled) {
		return
	}
	mostJoined := 1
	if parts <= maxJoinedParts {
		mostJoined = parts - 1
	}
	for first := range parts {
		for last := first + 1; last <= min(first+mostJoined, parts); last++ {
			if edges[last]-edges[first] >= minPartBytes {
				visit(int(edges[first]), int(edges[last]))
			}
		}
	}
}

func startsPart(word string, at int) bool {
	before, here := asciiClasses[word[at-1]], asciiClasses[word[at]]
	switch {
	case (before == digit) != (here == digit):
		return true
	case here != upper:
		return false
	case before == upper: // the E of HTTPError
		return at+1 < len(word) && asciiClasses[word[at+1]] == lower
	default:
		return before == lower
	}
}

// isHash keeps 404 from being found in 9f3a404c.
func isHash(word string) bool {
	return len(word) >= minHashBytes && strings.Trim(word, "0123456789abcdef") == ""
}
