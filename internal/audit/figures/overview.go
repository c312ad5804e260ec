package figures

import (
	"slices"
	"time"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// Overview is how the values are spread, and how they moved.
func (s *Study) Overview() domain.Overview {
	bins := s.bin()
	overview := domain.Overview{Subject: s.subject, Bins: bins.bins, Trend: []domain.TrendPeriod{}}
	if len(s.items) == 0 {
		return overview
	}
	overview.People = s.summarise(s.byPeople, bins)
	overview.Machines = s.summarise(s.byMachines, bins)

	counts := make([]int32, s.scale.size())
	summariseItems := func(items []item, marksOf func(item) []mark) domain.Summary {
		clear(counts)
		for _, item := range items {
			for _, m := range marksOf(item) {
				counts[m.code]++
			}
		}
		return s.summarise(counts, bins)
	}
	byTime := func(a, b item) int { return s.timeOf(a).Compare(s.timeOf(b)) }
	rest := s.items
	if !slices.IsSortedFunc(rest, byTime) {
		rest = slices.SortedStableFunc(slices.Values(rest), byTime)
	}
	const monthDayByDay = 31
	bounds := domain.PeriodBounds(s.timeOf(rest[0]), s.timeOf(rest[len(rest)-1]), monthDayByDay)
	for i, until := range bounds[1:] {
		within := 0
		for within < len(rest) && s.timeOf(rest[within]).Before(until) {
			within++
		}
		overview.Trend = append(overview.Trend, domain.TrendPeriod{
			Since:    bounds[i],
			Until:    until,
			People:   summariseItems(rest[:within], s.people),
			Machines: summariseItems(rest[:within], s.machines),
		})
		rest = rest[within:]
	}
	return overview
}

func (s *Study) timeOf(each item) time.Time {
	if s.receivedAt == nil {
		return time.UnixMicro(each.trace)
	}
	return time.UnixMicro(s.receivedAt(each.trace))
}

// summarise takes how many scores have each code. For labels, the mean is the first bin's share.
func (s *Study) summarise(counts []int32, bins binning) domain.Summary {
	var scores, inFirstBin int
	for code, count := range counts {
		scores += int(count)
		if bins.ofCode[code] == 0 {
			inFirstBin += int(count)
		}
	}
	if s.scale.numeric {
		return domain.Summary{N: scores, Mean: stats.MeanOfCounts(s.scale.points, counts)}
	}
	return domain.Summary{N: scores, Mean: stats.Share(inFirstBin, scores)}
}
