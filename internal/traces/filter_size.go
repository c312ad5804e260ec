package traces

import (
	"divergent/internal/domain"
	"divergent/internal/store"
)

// narrowBySize keeps the traces that took at least min_duration, and used at least min_tokens.
func (s *Selection) narrowBySize(tx *store.Tx, filter domain.Filter) error {
	duration, err := filter.LeastDuration()
	if err != nil {
		return err
	}
	tokens, err := filter.LeastTokens()
	if err != nil {
		return err
	}
	s.narrowToAtLeast(tx, measures[domain.ByDuration], duration.Microseconds())
	s.narrowToAtLeast(tx, measures[domain.ByTokens], tokens)
	return nil
}

func (s *Selection) narrowToAtLeast(tx *store.Tx, by measure, least int64) {
	if least == 0 {
		return
	}
	large := allTraces(tx)
	large.sparse = by.index
	large.isWide = true
	large.where.And(by.ofTrace+` >= ?`, least)
	s.sources = append(s.sources, large)
}
