package figures

import (
	"context"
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
func (s *Study) Agreement(ctx context.Context) (domain.Agreement, error) {
	items, unranked := s.peopleCodes()
	reliability, err := stats.Alpha(ctx, items, s.scale.points, metrics[s.subject.Level])
	if err != nil {
		return domain.Agreement{}, err
	}
	tally := stats.NewTally(s.scale.size())
	return domain.Agreement{
		Subject: s.subject, FirstAnswers: s.firstAnswers, Items: reliability.Items, Ratings: reliability.Ratings,
		Alpha: reliability.Alpha, AlphaLow: reliability.Low, AlphaHigh: reliability.High,
		Reading: readAlpha(reliability, unranked), Pairs: s.pairs(tally), Judges: s.judges(tally),
		Outcome: s.outcome(),
	}, nil
}

// peopleCodes lists the codes of each item that several people scored. At the ordinal level
// it leaves out, and counts, the scores with no rank: any place given to them would be made up.
func (s *Study) peopleCodes() (items [][]int32, unranked int) {
	var shared, scores int
	for _, item := range s.items {
		scores += len(s.people(item))
		if len(s.people(item)) > 1 {
			shared++
		}
	}
	items = make([][]int32, 0, shared)
	codes := make([]int32, 0, scores)
	needsRank := s.subject.Level == domain.Ordinal
	for _, item := range s.items {
		start := len(codes)
		for _, m := range s.people(item) {
			if needsRank && !s.scale.hasRank(m.code) {
				unranked++
			} else {
				codes = append(codes, m.code)
			}
		}
		if len(codes)-start > 1 {
			items = append(items, codes[start:])
		}
	}
	return items, unranked
}

// tail is the place of one person's mark, and the end of the people's marks that follow it on its item.
type tail struct{ own, end int32 }

// pairs compares every two people who share an item. It takes one person at a
// time, so that memory grows with the scores and not with the pairings.
func (s *Study) pairs(tally *stats.Tally) []domain.Pair {
	tails := make([][]tail, len(s.authors))
	for _, item := range s.items {
		for own := item.start; own < item.machines-1; own++ {
			author := s.marks[own].author
			tails[author] = append(tails[author], tail{own, item.machines})
		}
	}
	// With many values, a matrix for each of thousands of pairs would be huge and nearly empty.
	withMatrices := s.valuesUsedByPeople() <= maxConfusionLabels
	shared := make([][]stats.Answers, len(s.authors))
	rows := make([][]domain.Pair, len(s.authors))
	for a := range s.authors {
		var partners []int32
		for _, tail := range tails[a] {
			for _, other := range s.marks[tail.own+1 : tail.end] {
				if len(shared[other.author]) == 0 {
					partners = append(partners, other.author)
				}
				shared[other.author] = append(shared[other.author], stats.Answers{A: s.marks[tail.own].code, B: other.code})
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
	for _, count := range s.byPeople {
		values += min(int(count), 1)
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
