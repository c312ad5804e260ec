package figures

import (
	"context"
	"math"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// fewestToCompare is the least number of inputs, in each period, from which a mean is said to have moved or not.
const fewestToCompare = 10

// Title is what people see the name as.
func (s *Study) Title() string {
	if s.criterion != nil {
		return s.criterion.Label()
	}
	return s.subject.Name
}

func (s *Study) newMovement(measure string, judge *domain.Author) domain.Movement {
	return domain.Movement{
		Subject: s.subject, Title: s.Title(), Measure: measure, Judge: judge, Change: domain.ChangeUnknown,
	}
}

// countedPerDisputed lets a mean stand while up to a fifth of its items are disputed.
const countedPerDisputed = 4

// MeanMovement is the mean in two periods: of a judge's scores or, with no judge, of people's final labels.
func (s *Study) MeanMovement(judge *domain.Author, previous, now Period) domain.Movement {
	movement := s.newMovement(domain.ByMean, judge)
	bins := s.bin()
	numbers := s.numbers(bins)
	switch {
	case s.subject.OfPairs:
		movement.Measure = domain.ByWins
		numbers = s.winsOfB()
	case s.subject.DataType == domain.Categorical:
		movement.ShareOf = domain.Category(bins.bins[0].Label)
	}
	author := s.authorWithID(domain.OrZero(judge).ID)
	figureIn := func(period Period) (figure domain.PeriodFigure, inputs []float64) {
		var items []valued
		for place, each := range s.items {
			if !period.Holds(s.timeOf(place)) {
				continue
			}
			code := s.codeBy(each, author)
			if code == noCode && judge == nil && len(s.people(each)) > 0 {
				figure.Disputed++
			} else if code != noCode && !math.IsNaN(numbers[code]) {
				items = append(items, valued{s.inputOf(place), numbers[code]})
			}
		}
		inputs = meansByInput(items)
		mean := s.meanOf(inputs)
		figure.Measured = measured(mean)
		figure.Items = len(items)
		if figure.Disputed*countedPerDisputed > figure.Items {
			inputs = nil // those that people agree on may not be like the rest
		}
		figure.TooFew = mean.Interval == nil || mean.IsRare || len(inputs) < fewestToCompare
		return figure, inputs
	}
	var before, after []float64
	movement.Previous, before = figureIn(previous)
	movement.Now, after = figureIn(now)
	if min(len(before), len(after)) >= fewestToCompare {
		movement.Difference = measured(stats.UnpairedDifference(before, after, s.valueRange()))
		movement.Change = s.changeOfMean(direction(movement.Difference))
	}
	return movement
}

// winsOfB gives each code of a preference the number that a win rate takes it as. A tie has none.
func (s *Study) winsOfB() []float64 {
	wins := map[string]float64{domain.PreferA: 0, domain.PreferB: 1, domain.Tie: math.NaN()}
	numbers := make([]float64, s.scale.size())
	for code := range numbers {
		numbers[code] = wins[s.scale.value(int32(code)).Text]
	}
	return numbers
}

// codeBy is an author's value for an item or, for no author, people's final label.
func (s *Study) codeBy(each item, author int32) int32 {
	if marks := s.markBy(each, author); marks != nil {
		return marks[0].code
	}
	if author < 0 && len(s.people(each)) > 0 {
		return each.final
	}
	return noCode
}

func (s *Study) changeOfMean(direction int) domain.Shift {
	if s.subject.DataType == domain.Categorical {
		return [...]domain.Shift{domain.ChangeDown, domain.ChangeChance, domain.ChangeUp}[direction+1]
	}
	if s.criterion != nil && !s.criterion.IsHigherBetter() {
		direction = -direction
	}
	return changeOfGood(direction)
}

// changeOfGood is for a figure that is better the higher it is.
func changeOfGood(direction int) domain.Shift {
	return [...]domain.Shift{domain.ChangeWorse, domain.ChangeChance, domain.ChangeBetter}[direction+1]
}

// TrustMovements gives people's alpha, and each judge's match with the final label, in two periods.
func (s *Study) TrustMovements(ctx context.Context, previous, now Period) (movements []domain.Movement, err error) {
	alpha := s.newMovement(domain.ByAlpha, nil)
	earlier := s.during(previous)
	later := s.during(now)
	alpha.Previous, err = earlier.alpha(ctx)
	if err != nil {
		return nil, err
	}
	alpha.Now, err = later.alpha(ctx)
	if err != nil {
		return nil, err
	}
	spreadBefore, spreadNow := earlier.alphaSpread(), later.alphaSpread()
	alpha.Previous.TooFew = spreadBefore.IsRare()
	alpha.Now.TooFew = spreadNow.IsRare()
	movements = append(movements, withChange(alpha, stats.AlphaChange(spreadBefore, spreadNow)))

	measure, changeOf := domain.ByKappa, stats.KappaChange
	if s.subject.Level == domain.Interval {
		measure, changeOf = domain.ByMatches, stats.Change
	}
	for _, author := range s.machineAuthors() {
		judge := s.newMovement(measure, s.authors[author])
		judge.Previous = earlier.matchOf(author, measure)
		judge.Now = later.matchOf(author, measure)
		movements = append(movements, withChange(judge, changeOf(estimateOf(judge.Previous), estimateOf(judge.Now))))
	}
	return slices.DeleteFunc(movements, func(m domain.Movement) bool { return m.Now.Items+m.Previous.Items == 0 }), nil
}

// during is the study with only the items that happened in a period. Its scale stays the same.
func (s *Study) during(period Period) *Study {
	part := *s
	part.items, part.facts = nil, nil
	for place, each := range s.items {
		if period.Holds(s.timeOf(place)) {
			part.items = append(part.items, each)
			part.facts = append(part.facts, s.facts[place])
		}
	}
	return &part
}

func (s *Study) alpha(ctx context.Context) (domain.PeriodFigure, error) {
	items, _ := s.peopleCodes()
	reliability, err := stats.Alpha(ctx, items, s.scale.points, metrics[s.subject.Level])
	figure := domain.Measured{Value: reliability.Alpha, Low: reliability.Low, High: reliability.High}
	if figure.Low != nil && *figure.Low == *figure.High && reliability.Items < enoughItems {
		figure.Low, figure.High = nil, nil // a few items with no disagreement don't show that there is none
	}
	return domain.PeriodFigure{Measured: figure, Items: reliability.Items}, err
}

func (s *Study) alphaSpread() stats.AlphaSpread {
	items := make([]stats.Rated, len(s.items))
	for place, each := range s.items {
		items[place].Input = s.inputOf(place)
		for _, m := range s.people(each) {
			if s.isInAlpha(m) {
				items[place].Ratings = append(items[place].Ratings, m.code)
			}
		}
	}
	return stats.Jackknife(items, s.scale.points, metrics[s.subject.Level])
}

func (s *Study) matchOf(author int32, measure string) domain.PeriodFigure {
	matching := s.judge(author, s.allPlaces(), stats.NewTally(s.scale.size())).Fairly()
	figure := domain.PeriodFigure{Measured: matching.MeasuredAgreement(), Items: matching.Items}
	if measure == domain.ByKappa {
		figure.Measured = matching.MeasuredKappa()
	}
	figure.TooFew = matching.TooFew || figure.Low == nil
	return figure
}

func estimateOf(figure domain.PeriodFigure) stats.Estimate {
	estimate := stats.Estimate{Value: domain.OrZero(figure.Value)}
	if figure.Low != nil {
		estimate.Interval = &stats.Bounds{Low: *figure.Low, High: *figure.High}
	}
	return estimate
}

// withChange says how a figure of trust has moved, if each period has enough items to tell.
func withChange(movement domain.Movement, change stats.Estimate) domain.Movement {
	if change.Interval != nil && min(movement.Previous.Items, movement.Now.Items) >= enoughItems {
		movement.Difference = measured(change)
		movement.Change = changeOfGood(direction(movement.Difference))
	}
	return movement
}
