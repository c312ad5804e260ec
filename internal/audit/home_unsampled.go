package audit

import (
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
)

// noteIfUnsampled lists a name that people have scored, but on no random sample.
func (m *homeMaker) noteIfUnsampled(study *figures.Study) {
	name := study.Subject().Name
	isPeoplesMean := func(line domain.Movement) bool { return line.Name == name && line.Judge == nil }
	bothPeriods := figures.Period{Since: m.previous.Since, Until: m.now.Until}
	_, byPeople := study.Counted(figures.Count{
		By:     domain.People,
		Period: bothPeriods,
		Keeps:  func(target figures.Target) bool { return target.Part == domain.WholeTrace },
	})
	if byPeople > 0 && !slices.ContainsFunc(m.home.Quality, isPeoplesMean) {
		m.home.NoSample = append(m.home.NoSample, domain.TitledName{Name: name, Title: study.Title()})
	}
}
