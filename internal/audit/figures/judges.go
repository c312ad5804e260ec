package figures

import (
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

func (s *Study) machineAuthors() (authors []int32) {
	for author := range int32(len(s.authors)) {
		if !s.isPerson(author) {
			authors = append(authors, author)
		}
	}
	return authors
}

// markBy is one author's mark on an item, in a list of one or none.
func (s *Study) markBy(on item, author int32) []mark {
	marks := s.marks[on.start:on.end]
	at := slices.IndexFunc(marks, func(m mark) bool { return m.author == author })
	if at < 0 {
		return nil
	}
	return marks[at : at+1]
}

// judges compares each machine author with the final label, on the items that have one.
func (s *Study) judges(tally *stats.Tally) []domain.Judge {
	all := s.allPlaces()
	judges := []domain.Judge{}
	for _, author := range s.machineAuthors() {
		judges = append(judges, s.judge(author, all, tally))
	}
	return judges
}

// judge compares one machine author with the final label, on those of some items that have both.
func (s *Study) judge(author int32, places []int, tally *stats.Tally) domain.Judge {
	judge := domain.Judge{Author: *s.authors[author]}
	exact := make([]stats.Trial, 0, len(places))
	fair := make([]stats.Trial, 0, len(places))
	for _, place := range places {
		each := s.items[place]
		marks := s.markBy(each, author)
		if each.final == noCode || marks == nil {
			continue
		}
		said := marks[0].code
		input := s.inputOf(place)
		exact = append(exact, stats.Trial{Answers: stats.Answers{A: each.final, B: said}, Input: input})
		fair = append(fair, stats.Trial{Answers: stats.Answers{A: s.labelFor(each, said), B: said}, Input: input})
		if s.isSplit(each) {
			judge.SplitItems++
		}
	}
	answers := answersIn(exact)
	judge.Matching = s.matching(exact, tally)
	if judge.SplitItems > 0 {
		judge.AllowingSplits = new(s.matching(fair, tally))
	}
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

func answersIn(trials []stats.Trial) []stats.Answers {
	answers := make([]stats.Answers, len(trials))
	for i, trial := range trials {
		answers[i] = trial.Answers
	}
	return answers
}

// isSplit reports whether an item's final label is a median that falls between two steps of a short scale.
func (s *Study) isSplit(each item) bool {
	const mostStepsAndHalves = 2*maxConfusionLabels + 2
	if !each.between || each.final == noCode || s.wasGiven(each.final) || s.scale.size() > mostStepsAndHalves {
		return false
	}
	hasSteps := s.criterion != nil && s.criterion.Step != nil
	return !hasSteps || s.criterion.Accept(s.scale.value(each.final)) != nil
}

func (s *Study) wasGiven(code int32) bool { return s.byPeople[code]+s.byMachines[code] > 0 }

// labelFor is the final label that a value is held to. A split one counts as the nearest value in use on that side.
func (s *Study) labelFor(each item, said int32) int32 {
	if !s.isSplit(each) {
		return each.final
	}
	towards := int32(1)
	if said < each.final {
		towards = -1
	}
	label := each.final
	for !s.wasGiven(label) {
		label += towards
	}
	return label
}

// matching leaves the trials counted in the tally.
func (s *Study) matching(all []stats.Trial, tally *stats.Tally) domain.Matching {
	matching := domain.Matching{Comparison: s.compare(tally, answersIn(all), true)}
	trials := stats.GroupTrials(all)
	matching.AgreementLow, matching.AgreementHigh = trials.MatchInterval(func(stats.Answers) bool { return true }).Ends()
	if matching.Kappa != nil && matching.Confusion != nil {
		matching.KappaLow, matching.KappaHigh = trials.KappaInterval(tally.Labels(), matching.Confusion.Counts).Ends()
	}
	matching.TooFew = trials.IsRare()
	matching.Classes = s.classes(trials, tally)
	return matching
}

// classes is empty where values are too many to be classes.
func (s *Study) classes(trials stats.Trials, tally *stats.Tally) []domain.ClassResult {
	classes := []domain.ClassResult{}
	if tally.Distinct() > domain.MaxCategories || (s.scale.numeric && tally.Distinct() > maxConfusionLabels) {
		return classes
	}
	for _, code := range tally.Labels() {
		margin := tally.Margin(code)
		items := int(margin.A)
		predicted := int(margin.B)
		both := int(margin.Both)
		class := domain.ClassResult{
			Label: s.scale.value(code), Items: items, Predicted: predicted,
			Recall: stats.Share(both, items), Precision: stats.Share(both, predicted),
		}
		isLabelled := func(answers stats.Answers) bool { return answers.A == code }
		isPredicted := func(answers stats.Answers) bool { return answers.B == code }
		class.RecallLow, class.RecallHigh = trials.MatchInterval(isLabelled).Ends()
		class.PrecisionLow, class.PrecisionHigh = trials.MatchInterval(isPredicted).Ends()
		classes = append(classes, class)
	}
	return classes
}

// ranked keeps the answers in which both values have a rank.
func (s *Study) ranked(answers []stats.Answers) []stats.Answers {
	return slices.DeleteFunc(slices.Clone(answers), func(pair stats.Answers) bool {
		return !s.scale.hasRank(pair.A) || !s.scale.hasRank(pair.B)
	})
}
