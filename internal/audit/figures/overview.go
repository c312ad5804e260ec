package figures

import (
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
	overview.People, overview.Machines = s.summarise(s.items, bins)
	rest := s.items
	bounds := periodBounds(time.UnixMicro(rest[0].Trace), time.UnixMicro(rest[len(rest)-1].Trace))
	for i, until := range bounds[1:] {
		within := 0
		for within < len(rest) && time.UnixMicro(rest[within].Trace).Before(until) {
			within++
		}
		period := domain.TrendPeriod{Since: bounds[i], Until: until}
		period.People, period.Machines = s.summarise(rest[:within], bins)
		overview.Trend = append(overview.Trend, period)
		rest = rest[within:]
	}
	return overview
}

func (s *Study) summarise(items []item, bins binning) (people, machines domain.Summary) {
	var ofPeople, ofMachines []float64
	for i := range items {
		for _, m := range items[i].people {
			ofPeople = append(ofPeople, s.worth(m.code, bins))
		}
		for _, m := range items[i].machines {
			ofMachines = append(ofMachines, s.worth(m.code, bins))
		}
	}
	return domain.Summary{
			N:    len(ofPeople),
			Mean: stats.Mean(ofPeople),
		}, domain.Summary{
			N:    len(ofMachines),
			Mean: stats.Mean(ofMachines),
		}
}

// worth is what a value adds to a mean. For labels, the mean is the first bin's share.
func (s *Study) worth(code int32, bins binning) float64 {
	switch {
	case s.scale.numeric:
		return s.scale.points[code]
	case bins.ofCode[code] == 0:
		return 1
	default:
		return 0
	}
}
