package figures

import (
	"slices"

	"divergent/internal/domain"
)

// Count says which scores one of the figures counted. It is a domain.Counted, with authors as ids.
type Count struct {
	By, Against, Rival  string
	Value, AgainstValue *domain.ScoreTest
	Right               string
	Period              Period
	Keeps               func(Target) bool
}

// CountedItem is an item behind a count.
type CountedItem struct {
	Target
	place int
}

// Counted lists the items that have a score in a count, newest first, and says how many such scores they have.
func (s *Study) Counted(count Count) (items []CountedItem, scores int) {
	for place, each := range slices.Backward(s.items) {
		if !count.Keeps(s.target(each)) || !count.Period.Holds(s.timeOf(place)) {
			continue
		}
		before := scores
		for _, m := range s.marks[each.start:each.end] {
			if s.isCounted(count, each, m) {
				scores++
			}
		}
		if scores > before {
			items = append(items, CountedItem{s.target(each), place})
		}
	}
	return items, scores
}

// ValuesOf gives an item's final label, and every author's value for it.
func (s *Study) ValuesOf(counted CountedItem, count Count) (final domain.Value, marks []domain.CountedMark) {
	each := s.items[counted.place]
	for _, m := range s.marks[each.start:each.end] {
		marks = append(marks, domain.CountedMark{
			Author: *s.authors[m.author], Value: s.scale.value(m.code), Counted: s.isCounted(count, each, m),
		})
	}
	if each.final != noCode {
		final = s.scale.value(each.final)
	}
	return final, marks
}

func (s *Study) isCounted(count Count, each item, m mark) bool {
	if !s.isBy(m, count.By) || !s.passes(m.code, count.Value) || !s.hasCounterpart(count, each, m) {
		return false
	}
	if count.Rival == "" {
		return true
	}
	rival := s.markBy(each, s.authorWithID(count.Rival))
	if rival == nil || count.Right == "" {
		return rival != nil
	}
	return each.final != noCode && s.whoIsRight(each, m, rival[0]) == count.Right
}

func (s *Study) hasCounterpart(count Count, each item, own mark) bool {
	others := count.Against
	switch count.Against {
	case "":
		return true
	case domain.AgainstFinal:
		return each.final != noCode && s.passes(s.labelFor(each, own.code), count.AgainstValue)
	case domain.AgainstRuling:
		return each.ruled && s.passes(each.final, count.AgainstValue)
	case domain.AgainstPeers:
		if !s.isInAlpha(own) {
			return false
		}
		others = domain.People
	}
	return slices.ContainsFunc(s.marks[each.start:each.end], func(other mark) bool {
		isLeftOut := count.Against == domain.AgainstPeers && !s.isInAlpha(other)
		return other != own && !isLeftOut && s.isBy(other, others) && s.passes(other.code, count.AgainstValue)
	})
}

func (s *Study) isInAlpha(m mark) bool {
	return s.subject.Level != domain.Ordinal || s.scale.hasRank(m.code)
}

// isBy takes an author's id, people, machines, or nothing for anyone.
func (s *Study) isBy(m mark, who string) bool {
	switch who {
	case "":
		return true
	case domain.People:
		return s.isPerson(m.author)
	case domain.Machines:
		return !s.isPerson(m.author)
	default:
		return s.authors[m.author].ID == who
	}
}

func (s *Study) passes(code int32, test *domain.ScoreTest) bool {
	return test == nil || test.Passes(s.scale.value(code))
}
