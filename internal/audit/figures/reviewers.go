package figures

import (
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// workload sums up one person's scores and queue work.
type workload struct {
	domain.ReviewerStats
	samePeers, sameRulings int
	seconds                []float64
}

// Reviewers describes, by name, each person who gave a score or has an effort.
func (s *Study) Reviewers(efforts []Effort) domain.ReviewerReport {
	bins := s.bin()
	byID := map[string]*workload{}
	workloadOf := func(author *domain.Author) *workload {
		if byID[author.ID] == nil {
			byID[author.ID] = &workload{
				ReviewerStats: domain.ReviewerStats{Author: *author, Mix: make([]int, len(bins.bins))},
			}
		}
		return byID[author.ID]
	}
	byAuthor := make([]*workload, len(s.authors))
	for i, author := range s.authors {
		byAuthor[i] = workloadOf(author)
	}
	s.countScores(byAuthor, bins)
	for _, effort := range efforts {
		work := workloadOf(effort.Author)
		work.Reviews += effort.Reviews
		work.Skips += effort.Skips
		work.seconds = append(work.seconds, effort.Seconds...)
	}

	reviewers := []domain.ReviewerStats{}
	for _, work := range byID {
		if work.Author.Kind == domain.Person {
			work.MedianSeconds = stats.Median(work.seconds)
			work.WithPeers.Share = stats.Share(work.samePeers, work.WithPeers.N)
			work.WithRulings.Share = stats.Share(work.sameRulings, work.WithRulings.N)
			reviewers = append(reviewers, work.ReviewerStats)
		}
	}
	slices.SortFunc(reviewers, func(a, b domain.ReviewerStats) int { return compareAuthors(a.Author, b.Author) })
	return domain.ReviewerReport{
		Subject:      s.subject,
		FirstAnswers: s.firstAnswers,
		Labels:       bins.bins,
		Reviewers:    reviewers,
	}
}

func (s *Study) countScores(byAuthor []*workload, bins binning) {
	alike := make([]int32, s.scale.size()) // on the item in hand, by code
	for _, item := range s.items {
		people := s.people(item)
		for _, m := range people {
			alike[m.code]++
		}
		for _, m := range people {
			work := byAuthor[m.author]
			work.Scores++
			work.Mix[bins.ofCode[m.code]]++
			work.WithPeers.N += len(people) - 1
			work.samePeers += int(alike[m.code]) - 1
			if item.ruled {
				work.WithRulings.N++
			}
			if item.ruled && item.final == m.code {
				work.sameRulings++
			}
		}
		for _, m := range people {
			alike[m.code] = 0
		}
	}
}
