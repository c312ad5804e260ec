package figures

import (
	"slices"
	"time"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// mostPeriods lets a month be shown day by day.
const mostPeriods = 31

// Overview is how the values are spread, and how they moved.
func (s *Study) Overview() domain.Overview {
	bins := s.bin()
	overview := domain.Overview{Subject: s.subject, Bins: bins.bins, Trend: []domain.TrendPeriod{}}
	if len(s.items) == 0 {
		return overview
	}
	numbers := s.numbers(bins)
	all := s.allPlaces()
	bounds, periods := s.splitByTime()

	overview.People = s.summarise(all, s.people, numbers)
	overview.Machines = s.summarise(all, s.machines, numbers)
	for i, places := range periods {
		overview.Trend = append(overview.Trend, domain.TrendPeriod{
			Since:    bounds[i],
			Until:    bounds[i+1],
			People:   s.summarise(places, s.people, numbers),
			Machines: s.summarise(places, s.machines, numbers),
		})
	}
	judges := s.machineAuthors()
	for _, judge := range judges {
		marksOf := func(each item) []mark { return s.markBy(each, judge) }
		// An only judge's figures are those of the machines, which are made already.
		summarise := func(places []int, ofMachines domain.Summary) domain.Summary {
			if len(judges) == 1 {
				return ofMachines
			}
			return s.summarise(places, marksOf, numbers)
		}
		own := domain.JudgeOverview{
			Author: *s.authors[judge], Summary: summarise(all, overview.Machines), Bins: make([]int, len(bins.bins)),
		}
		for _, each := range s.items {
			for _, m := range marksOf(each) {
				own.Bins[bins.ofCode[m.code]]++
			}
		}
		for i, places := range periods {
			own.Trend = append(own.Trend, summarise(places, overview.Trend[i].Machines))
		}
		overview.Judges = append(overview.Judges, own)
	}
	return overview
}

// splitByTime cuts the time in which the items happened into round periods, and lists the places of each one's items.
func (s *Study) splitByTime() (bounds []time.Time, periods [][]int) {
	first := s.timeOf(0)
	last := s.timeOf(0)
	for place := range s.items {
		if moment := s.timeOf(place); moment.Before(first) {
			first = moment
		} else if moment.After(last) {
			last = moment
		}
	}
	bounds = domain.PeriodBounds(first, last, mostPeriods)
	periods = make([][]int, len(bounds)-1)
	for place := range s.items {
		period, isItsStart := slices.BinarySearchFunc(bounds, s.timeOf(place), time.Time.Compare)
		if !isItsStart {
			period--
		}
		periods[period] = append(periods[period], place)
	}
	return bounds, periods
}

// summarise sums up some marks of some items. numbers has the number for each code.
func (s *Study) summarise(places []int, marksOf func(item) []mark, numbers []float64) domain.Summary {
	scores := make([]float64, 0, len(places))
	items := make([]valued, 0, len(places))
	for _, place := range places {
		var ofItem runningMean
		for _, m := range marksOf(s.items[place]) {
			scores = append(scores, numbers[m.code])
			ofItem.add(numbers[m.code])
		}
		if ofItem.count > 0 {
			items = append(items, valued{s.inputOf(place), ofItem.mean})
		}
	}
	inputs := meansByInput(items)
	return domain.Summary{
		N: len(
			scores,
		),
		Mean:    stats.Mean(scores),
		Items:   len(items),
		Inputs:  len(inputs),
		ByInput: measured(s.meanOf(inputs)),
	}
}
