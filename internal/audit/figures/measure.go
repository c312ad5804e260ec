package figures

import (
	"math"
	"slices"
	"strings"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// Measured is an item with the number that stands for it, which is NaN if it has none.
type Measured struct {
	Target
	Number float64
}

// HasNumber is false for an item that people scored, but that has no final label.
func (m Measured) HasNumber() bool { return !math.IsNaN(m.Number) }

// Ruler turns a study's values into numbers.
type Ruler struct {
	study   *Study
	counted domain.Value // what counts as 1; null if the values are numbers already
	numbers []float64    // by code
}

// Ruler counts a boolean as 0 or 1, and leaves a number as it is. With a value, that one counts as 1 and the rest as 0.
func (s *Study) Ruler(value string) (*Ruler, error) {
	counted, err := s.countedValue(strings.TrimSpace(value))
	if err != nil {
		return nil, err
	}
	ruler := &Ruler{study: s, counted: counted, numbers: s.scale.points}
	if counted.IsNull() {
		return ruler, nil
	}
	ruler.numbers = make([]float64, s.scale.size())
	for code := range ruler.numbers {
		if s.scale.value(int32(code)) == counted {
			ruler.numbers[code] = 1
		}
	}
	return ruler, nil
}

func (s *Study) countedValue(text string) (domain.Value, error) {
	switch dataType := s.subject.DataType; {
	case dataType == domain.Categorical && len(s.scale.labels) > 0:
		return s.category(text)
	case text == "" && dataType == domain.Boolean:
		return domain.Bool(true), nil
	case text == "" || dataType == "":
		return domain.Value{}, nil
	case dataType == domain.Numeric:
		return s.possibleNumber(text)
	default:
		return domain.ParseValue(text, dataType)
	}
}

// possibleNumber refuses a number that no score could have, since both sides' shares of it would be the same.
func (s *Study) possibleNumber(text string) (domain.Value, error) {
	value, err := domain.ParseValue(text, domain.Numeric)
	if err != nil || len(s.scale.points) == 0 || slices.Contains(s.scale.points, value.Number) {
		return value, err
	}
	if s.criterion != nil {
		return value, s.criterion.Accept(value)
	}
	return value, domain.Invalid("value", "is %s, which none of these scores has and no criterion allows", value)
}

// category finds a category as it was typed or, failing that, in another letter case.
func (s *Study) category(text string) (domain.Value, error) {
	if _, known := s.scale.places[domain.Category(text)]; known {
		return domain.Category(text), nil
	}
	var names []string
	for _, label := range s.scale.labels {
		if strings.EqualFold(label.Text, text) {
			return label, nil
		}
		names = append(names, label.Text)
	}
	listed := domain.Clip(strings.Join(names, ", "), 200)
	return domain.Value{}, domain.Invalid("value", "must be the category of %s to count: %s", s.subject.Name, listed)
}

// Judges lists the machines that gave scores, the busiest first.
func (r *Ruler) Judges() []domain.Author {
	scores := make([]int, len(r.study.authors))
	var machines []int32
	for _, mark := range r.study.marks {
		if scores[mark.author] == 0 && !r.study.isPerson(mark.author) {
			machines = append(machines, mark.author)
		}
		scores[mark.author]++
	}
	slices.Sort(machines)
	slices.SortStableFunc(machines, func(a, b int32) int { return scores[b] - scores[a] })
	judges := make([]domain.Author, len(machines))
	for i, machine := range machines {
		judges[i] = *r.study.authors[machine]
	}
	return judges
}

// Measure describes the numbers of a judge or, if that is nil, of people.
func (r *Ruler) Measure(judge *domain.Author) domain.Measure {
	whole := r.wholeRange()
	return domain.Measure{
		Name: r.study.subject.Name, Title: r.study.Title(), DataType: r.study.subject.DataType, Value: r.counted,
		IsShare: r.Range().IsShare, Min: whole.Least, Max: whole.Most, Judge: judge, Judges: r.Judges(),
	}
}

// Range is from the least number that was given to the most. If they are all one, it is what the criterion allows.
func (r *Ruler) Range() stats.Range {
	criterion := domain.OrZero(r.study.criterion)
	isZeroOrOne := !slices.ContainsFunc(r.numbers, func(number float64) bool { return number != 0 && number != 1 })
	if !r.counted.IsNull() || (isZeroOrOne && domain.OrZero(criterion.Max) <= 1) {
		return stats.Shares
	}
	if len(r.numbers) < 2 && criterion.Min != nil && criterion.Max != nil {
		return stats.Range{Least: *criterion.Min, Most: *criterion.Max}
	}
	if len(r.numbers) == 0 {
		return stats.Range{}
	}
	return stats.Range{Least: r.numbers[0], Most: r.numbers[len(r.numbers)-1], Scale: r.study.scaleEnds()}
}

// wholeRange is Range, stretched to all that the criterion allows.
func (r *Ruler) wholeRange() stats.Range {
	if len(r.numbers) == 0 || r.Range().IsShare {
		return r.Range()
	}
	return r.study.valueRange()
}

// CheckMargin refuses a margin so wide that any two sides would pass as the same.
func (r *Ruler) CheckMargin(margin float64) error {
	if len(r.numbers) == 0 {
		return nil
	}
	if r.Range().IsShare {
		if margin >= 1 {
			return domain.Invalid("margin", "must be less than 1, since this is a share: 0.05 is 5 points")
		}
		return nil
	}
	whole := r.study.valueRange()
	if width := whole.Most - whole.Least; width > 0 && margin >= width {
		return domain.Invalid("margin", "must be less than the whole range of %s, which is from %g to %g",
			r.study.subject.Name, whole.Least, whole.Most)
	}
	return nil
}

// IsHigherBetter follows the criterion, and turns it round when what is counted is at the low end of the scale.
func (r *Ruler) IsHigherBetter() bool {
	return domain.OrZero(r.study.criterion).IsHigherBetter() != r.countsLowValue()
}

// countsLowValue is true of a no, and of a number or a ranked category that is below the middle.
func (r *Ruler) countsLowValue() bool {
	criterion := domain.OrZero(r.study.criterion)
	switch r.counted.Type {
	case domain.Numeric:
		if len(r.numbers) == 0 {
			return false
		}
		whole := r.study.valueRange()
		return r.counted.Number < whole.Least/2+whole.Most/2
	case domain.Categorical:
		rank := criterion.Rank(r.counted.Text)
		return criterion.Ordered && rank >= 0 && 2*rank < len(criterion.Categories)-1
	default:
		return r.counted == domain.Bool(false)
	}
}

// Items lists what a judge scored, oldest first. With no judge it lists what people scored, by its final label.
func (r *Ruler) Items(judge *domain.Author) []Measured {
	s := r.study
	measured := make([]Measured, 0, len(s.items))
	for _, item := range s.items {
		switch {
		case judge != nil:
			for _, mark := range s.machines(item) {
				if s.authors[mark.author].ID == judge.ID {
					measured = append(measured, Measured{s.target(item), r.numbers[mark.code]})
				}
			}
		case item.final != noCode:
			measured = append(measured, Measured{s.target(item), r.numbers[item.final]})
		case len(s.people(item)) > 0:
			measured = append(measured, Measured{s.target(item), math.NaN()})
		}
	}
	return measured
}

// MeanOf gives the mean of independent values with its interval, or nulls if there are none.
func MeanOf(values []float64, within stats.Range) (mean domain.Mean) {
	if len(values) == 0 {
		return mean
	}
	estimate := stats.EstimateMean(values, within)
	mean.Mean = stats.Finite(estimate.Value)
	mean.Low, mean.High = estimate.Interval.Ends()
	return mean
}
