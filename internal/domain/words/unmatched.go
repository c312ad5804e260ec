package words

import (
	"fmt"
	"strings"

	"divergent/internal/domain"
)

// Unmatched says in whole sentences which traces of a comparison are in no pair.
func Unmatched(left domain.Unmatched) string {
	sentences := []string{
		fmt.Sprintf("No match was found for %s of A and %s of B.", Count(left.A, "trace"), Number(left.B)),
	}
	if left.Repeats > 0 {
		sentences = append(sentences,
			fmt.Sprintf("Left out, since an input makes one pair: %s.", Count(left.Repeats, "repeat")))
	}
	if left.InBoth > 0 {
		sentences = append(sentences, fmt.Sprintf("Left out for being on both sides: %s.", Count(left.InBoth, "trace")))
	}
	return strings.Join(sentences, " ")
}
