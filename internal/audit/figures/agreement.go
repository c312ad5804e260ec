package figures

import (
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// maxConfusionLabels bounds each side of a confusion matrix.
const maxConfusionLabels = 20

var metrics = map[domain.Level]stats.Metric{
	domain.Nominal: stats.Nominal, domain.Ordinal: stats.Ordinal, domain.Interval: stats.Interval,
}

// Agreement is how far people agree with each other, and machines with the final label.
func (s *Study) Agreement() domain.Agreement {
	values, unranked := s.peopleValues()
	reliability := stats.Alpha(values, metrics[s.subject.Level])
	tally := stats.NewTally(s.scale.size())
	return domain.Agreement{
		Subject: s.subject, Items: reliability.Items, Ratings: reliability.Ratings,
		Alpha: reliability.Alpha, AlphaLow: reliability.Low, AlphaHigh: reliability.High,
		Reading: readAlpha(reliability, unranked), Pairs: s.pairs(tally), Judges: s.judges(tally),
	}
}

// peopleValues lists each item's points. At the ordinal level it leaves out, and
// counts, those with no rank: any place given to them would be made up.
func (s *Study) peopleValues() (values [][]float64, unranked int) {
	values = make([][]float64, len(s.items))
	needsRank := s.subject.Level == domain.Ordinal
	for i := range s.items {
		values[i] = make([]float64, 0, len(s.items[i].people))
		for _, m := range s.items[i].people {
			if needsRank && !s.scale.hasRank(m.code) {
				unranked++
			} else {
				values[i] = append(values[i], s.scale.points[m.code])
			}
		}
	}
	return values, unranked
}

// pairs compares every two people who share an item. It takes one person at a
// time, so that memory grows with the scores and not with the pairings.
func (s *Study) pairs(tally *stats.Tally) []domain.Pair {
	tails := make([][][]mark, len(s.authors)) // each of an author's marks, with those that follow it on its item
	for i := range s.items {
		people := s.items[i].people
		for j := range len(people) - 1 {
			tails[people[j].author] = append(tails[people[j].author], people[j:])
		}
	}
	// With many values, a matrix for each of thousands of pairs would be huge and nearly empty.
	withMatrices := s.valuesUsedByPeople() <= maxConfusionLabels
	shared := make([][]stats.Answers, len(s.authors))
	rows := make([][]domain.Pair, len(s.authors))
	for a := range s.authors {
		var partners []int32
		for _, tail := range tails[a] {
			for _, other := range tail[1:] {
				if len(shared[other.author]) == 0 {
					partners = append(partners, other.author)
				}
				shared[other.author] = append(shared[other.author], stats.Answers{A: tail[0].code, B: other.code})
			}
		}
		slices.Sort(partners)
		rows[a] = make([]domain.Pair, len(partners))
		for i, b := range partners {
			rows[a][i] = domain.Pair{
				A:          *s.authors[a],
				B:          *s.authors[b],
				Comparison: s.compare(tally, shared[b], withMatrices),
			}
			shared[b] = shared[b][:0]
		}
	}
	if pairs := slices.Concat(rows...); pairs != nil {
		return pairs
	}
	return []domain.Pair{}
}

func (s *Study) valuesUsedByPeople() (values int) {
	people, _ := s.usage()
	for _, count := range people {
		values += min(count, 1)
	}
	return values
}

// compare leaves the answers counted in the tally.
func (s *Study) compare(tally *stats.Tally, answers []stats.Answers, withMatrix bool) domain.Comparison {
	tally.Count(answers)
	comparison := domain.Comparison{Items: len(answers), Agreement: tally.Agreement()}
	if s.subject.Level != domain.Interval {
		comparison.Kappa = tally.Kappa()
	}
	if withMatrix && len(answers) > 0 && tally.Distinct() <= maxConfusionLabels {
		labels := make([]domain.Value, tally.Distinct())
		for i, code := range tally.Labels() {
			labels[i] = s.scale.value(code)
		}
		comparison.Confusion = &domain.Confusion{Labels: labels, Counts: tally.Matrix(answers)}
	}
	return comparison
}
