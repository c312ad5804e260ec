package traces

import (
	"math"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

func checkTraits(filter domain.Filter) error {
	if len(filter.Tag) > domain.MaxTraitFilters {
		return domain.Invalid("tag", "can be given up to %d times", domain.MaxTraitFilters)
	}
	if len(filter.Attr) > domain.MaxTraitFilters {
		return domain.Invalid("attr", "can be given up to %d times", domain.MaxTraitFilters)
	}
	if !domain.FitsTrait(filter.Version) {
		return domain.Invalid("version", "can be up to %d characters", domain.MaxTraitLength)
	}
	for _, tag := range filter.Tag {
		if !domain.FitsTrait(tag) {
			return domain.Invalid("tag", "can be up to %d characters", domain.MaxTraitLength)
		}
	}
	for _, attribute := range filter.Attr {
		if _, _, err := domain.ParseAttribute(attribute); err != nil {
			return err
		}
	}
	return nil
}

// addTraitTerms adds the terms of a filter that has passed checkTraits.
func addTraitTerms(terms *search.Terms, filter domain.Filter) {
	terms.Add(search.Version, domain.Label(strings.TrimSpace(filter.Version)))
	for _, tag := range filter.Tag {
		terms.Add(search.Tag, domain.Label(strings.TrimSpace(tag)))
	}
	for _, attribute := range filter.Attr {
		key, value, _ := domain.ParseAttribute(attribute)
		terms.AddAttribute(domain.Label(genai.TraitKey(key)), domain.Label(value))
	}
}

// narrowByStart keeps the traces that started from started_since up to started_until.
func (s *Selection) narrowByStart(tx *store.Tx, filter domain.Filter) error {
	from, to, err := filter.StartedRange(store.TimeOf(tx.Now))
	if err != nil || (from.IsZero() && to.IsZero()) {
		return err
	}
	started := allTraces(tx)
	started.sparse = "traces_by_start"
	started.isWide = true
	if !from.IsZero() {
		started.where.And(`s.start_ns >= ?`, nanoseconds(from))
	}
	if !to.IsZero() {
		s.startsBefore = new(nanoseconds(to))
		started.where.And(`s.start_ns < ?`, *s.startsBefore)
	}
	s.sources = append(s.sources, started)
	return nil
}

// nanoseconds is a moment as start_ns holds it. One outside that column's range becomes its nearer end.
func nanoseconds(moment time.Time) int64 {
	switch {
	case moment.Before(time.Unix(0, 0)):
		return 0
	case moment.After(time.Unix(0, math.MaxInt64)):
		return math.MaxInt64
	default:
		return moment.UnixNano()
	}
}
