package audit

import (
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/queues"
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
		unsampled := domain.Unsampled{Name: name, Title: study.Title(), Queue: m.queueWithSample(name, bothPeriods)}
		m.home.NoSample = append(m.home.NoSample, unsampled)
	}
}

// queueWithSample finds an open queue whose reviews would give a name its rate. It is nil if there is none.
func (m *homeMaker) queueWithSample(name string, period figures.Period) *string {
	for _, queue := range queues.All(m.Tx) {
		isAsking := !queue.Archived && queue.Kind != domain.PairQueue && slices.Contains(queue.Criteria, name)
		if isAsking && m.hasSampleWaiting(queue.ID, period) {
			return &queue.ID
		}
	}
	return nil
}

// hasSampleWaiting reports whether a queue has unreviewed items of a draw that counts from its first review.
func (m *homeMaker) hasSampleWaiting(queue string, period figures.Period) bool {
	draws := newQueueDraws(queue)
	reviewed := reviewedDraws([]string{queue}).atMost(m.Tx, homeWaitingItems, m.fromKey)
	eachDrawn(m.Tx, reviewed, period, func(item drawnItem) { draws.drawOf(m.Tx, item, m.authors).addReviewed(item) })
	waiting := waitingDraws(queue).atMost(m.Tx, homeWaitingItems, m.fromKey)
	eachDrawn(m.Tx, waiting, period, func(item drawnItem) { draws.drawOf(m.Tx, item, m.authors).drawn++ })
	for _, ofTraffic := range draws.byTraffic() {
		if first := ofTraffic[0]; first.isShuffled && first.labelled < first.drawn {
			return true
		}
	}
	return false
}
