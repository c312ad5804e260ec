package figures

import (
	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// judges compares each machine author with the final label, on the items that have one.
func (s *Study) judges(tally *stats.Tally) []domain.Judge {
	answers := make([][]stats.Answers, len(s.authors))
	for i := range s.items {
		if item := &s.items[i]; item.final != noCode {
			for _, m := range item.machines {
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
		finals, given := s.rankedPoints(answers)
		judge.Spearman = stats.Spearman(finals, given)
		if s.scale.numeric {
			judge.MeanError, judge.MeanAbsoluteError = stats.MeanErrors(given, finals)
		}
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
		classes = append(classes, domain.ClassResult{
			Label: s.scale.value(code), Items: margin.A, Predicted: margin.B,
			Recall: stats.Share(margin.Both, margin.A), Precision: stats.Share(margin.Both, margin.B),
		})
	}
	return classes
}

func (s *Study) rankedPoints(answers []stats.Answers) (finals, given []float64) {
	for _, pair := range answers {
		if s.scale.hasRank(pair.A) && s.scale.hasRank(pair.B) {
			finals = append(finals, s.scale.points[pair.A])
			given = append(given, s.scale.points[pair.B])
		}
	}
	return finals, given
}
