package figures

import (
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// judges compares each machine author with the final label, on the items that have one.
func (s *Study) judges(tally *stats.Tally) []domain.Judge {
	answers := make([][]stats.Answers, len(s.authors))
	for _, item := range s.items {
		if item.final != noCode {
			for _, m := range s.machines(item) {
				answers[m.author] = append(answers[m.author], stats.Answers{A: item.final, B: m.code})
			}
		}
	}
	judges := []domain.Judge{}
	for i, author := range s.authors {
		if !s.isPerson(int32(i)) {
			judges = append(judges, s.judge(*author, answers[i], tally))
		}
	}
	return judges
}

func (s *Study) judge(author domain.Author, answers []stats.Answers, tally *stats.Tally) domain.Judge {
	judge := domain.Judge{Author: author, Comparison: s.compare(tally, answers, true)}
	judge.Classes = s.classes(tally)
	if s.scale.numeric || s.subject.Level == domain.Ordinal {
		judge.Spearman = stats.Spearman(s.ranked(answers), s.scale.size())
	}
	if s.scale.numeric {
		finals := make([]float64, len(answers))
		given := make([]float64, len(answers))
		for i, pair := range answers {
			finals[i] = s.scale.points[pair.A]
			given[i] = s.scale.points[pair.B]
		}
		judge.MeanError, judge.MeanAbsoluteError = stats.MeanErrors(given, finals)
	}
	judge.Reading = s.readJudge(judge, answers, tally.Kappa())
	return judge
}

// classes is empty where values are too many to be classes.
func (s *Study) classes(tally *stats.Tally) []domain.ClassResult {
	classes := []domain.ClassResult{}
	if tally.Distinct() > domain.MaxCategories || (s.scale.numeric && tally.Distinct() > maxConfusionLabels) {
		return classes
	}
	for _, code := range tally.Labels() {
		margin := tally.Margin(code)
		items, predicted, both := int(margin.A), int(margin.B), int(margin.Both)
		classes = append(classes, domain.ClassResult{
			Label: s.scale.value(code), Items: items, Predicted: predicted,
			Recall: stats.Share(both, items), Precision: stats.Share(both, predicted),
		})
	}
	return classes
}

// ranked keeps the answers in which both values have a rank.
func (s *Study) ranked(answers []stats.Answers) []stats.Answers {
	return slices.DeleteFunc(slices.Clone(answers), func(pair stats.Answers) bool {
		return !s.scale.hasRank(pair.A) || !s.scale.hasRank(pair.B)
	})
}
