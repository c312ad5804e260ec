package traces

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// matchIn gives, by key, the passage that the selection's search found in each of some traces that it keeps.
func (s *Selection) matchIn(tx *store.Tx, rows []*Row) map[int64]*domain.Match {
	if s.words == nil {
		return nil
	}
	matches := s.words.matchesIn(tx, rows)
	if s.remarks == nil {
		return matches
	}
	var unmatched []int64
	for _, row := range rows {
		if matches[row.Key] == nil {
			unmatched = append(unmatched, row.Key)
		}
	}
	inRemarks := s.remarks.matchesIn(tx, unmatched)
	for _, row := range rows {
		inRemarks[row.Key] = cmp.Or(matches[row.Key], inRemarks[row.Key])
	}
	return inRemarks
}

// Matches gives, by session id, the passage that the search found in the first turn that has one.
func (s *SessionSelection) Matches(tx *store.Tx, sessions []*Session) map[string]*domain.TurnMatch {
	at := slices.IndexFunc(s.wanted, func(turns *Selection) bool { return turns.words != nil })
	if at < 0 {
		return nil
	}
	search := s.wanted[at]
	kept := keptTurns(tx, search, sessions)
	var firstKept []int64
	for _, session := range sessions {
		if at := slices.IndexFunc(session.Turns, kept); at >= 0 {
			firstKept = append(firstKept, session.Turns[at].Key)
		}
	}
	turns := WithKeys(tx, firstKept)
	inTurn := search.matchIn(tx, turns)
	matches := map[string]*domain.TurnMatch{}
	for _, turn := range turns {
		if match := inTurn[turn.Key]; match != nil {
			matches[turn.Session.Value] = &domain.TurnMatch{TraceID: turn.HexID(), Match: *match}
		}
	}
	return matches
}
