package traces

import (
	"strings"
	"unicode/utf8"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// narrowByWords keeps the traces that have the words of q in their spans, or in a remark.
func (s *Selection) narrowByWords(tx *store.Tx, filter domain.Filter) error {
	if utf8.RuneCountInString(filter.Q) > domain.MaxQueryLength {
		return domain.Invalid("q", "can be up to %d characters", domain.MaxQueryLength)
	}
	if filter.QIn != "" && filter.QIn != domain.OwnText {
		return domain.Invalid("q_in", "must be own, or left out to search the whole trace")
	}
	if strings.TrimSpace(filter.Q) == "" {
		return nil
	}
	wording, err := ReadWording(tx.Project, "q", filter.Q)
	if err != nil {
		return err
	}
	terms := search.For(tx.Project)
	terms.AddQuery(filter.Q)
	s.words = new(termSource(tx, terms.List()))
	if filter.QIn != domain.OwnText {
		s.remarks = searchRemarks(tx, wording)
	}
	return nil
}
