package figures

import (
	"fmt"
	"math"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// authorWithID is -1 for an author who gave none of the study's scores.
func (s *Study) authorWithID(id string) int32 {
	return int32(slices.IndexFunc(s.authors, func(author *domain.Author) bool { return author.ID == id }))
}

// TwoJudges compares two machines on the items that both scored and that have a final label.
func (s *Study) TwoJudges(first, second domain.Author) domain.TwoJudges {
	result := domain.TwoJudges{Subject: s.subject, Measure: domain.ByMatches}
	result.A.Author, result.B.Author = first, second
	if s.scale.numeric && s.subject.Level != domain.Nominal {
		result.Measure = domain.ByError
	}
	a := s.authorWithID(first.ID)
	b := s.authorWithID(second.ID)
	var places []int
	var ofA, ofB []valued
	for place, each := range s.items {
		byA := s.markBy(each, a)
		byB := s.markBy(each, b)
		if each.final == noCode || byA == nil || byB == nil {
			continue
		}
		places = append(places, place)
		ofA = append(ofA, valued{s.inputOf(place), s.measure(result.Measure, each, byA[0])})
		ofB = append(ofB, valued{s.inputOf(place), s.measure(result.Measure, each, byB[0])})
		switch s.whoIsRight(each, byA[0], byB[0]) {
		case domain.RightBoth:
			result.BothRight++
		case domain.RightBy:
			result.OnlyARight++
		case domain.RightRival:
			result.OnlyBRight++
		default:
			result.BothWrong++
		}
	}
	if len(places) == 0 {
		result.Reading = "No item with a final label was scored by both, so there is nothing to compare them on."
		return result
	}
	tally := stats.NewTally(s.scale.size())
	result.A = s.judge(a, places, tally)
	result.B = s.judge(b, places, tally)
	inputsOfA := meansByInput(ofA)
	inputsOfB := meansByInput(ofB)
	result.Items = len(places)
	result.Inputs = len(inputsOfA)

	within := stats.Shares
	if values := s.valueRange(); result.Measure == domain.ByError {
		within = stats.Range{Most: values.Most - values.Least}
	}
	result.Difference = measured(stats.PairedDifference(inputsOfA, inputsOfB, within))
	result.Better, result.Reading = readTwoJudges(result)
	if result.Inputs < result.Items {
		result.Reading += fmt.Sprintf(" The difference counts each of the %s once, where the other figures count all %s.",
			words.Count(result.Inputs, "distinct input"), words.Count(result.Items, "item"))
	}
	return result
}

func (s *Study) isRight(each item, given mark) bool {
	return s.labelFor(each, given.code) == given.code
}

func (s *Study) whoIsRight(each item, by, rival mark) string {
	switch first, second := s.isRight(each, by), s.isRight(each, rival); {
	case first && second:
		return domain.RightBoth
	case first:
		return domain.RightBy
	case second:
		return domain.RightRival
	default:
		return domain.RightNeither
	}
}

func (s *Study) measure(measure string, each item, given mark) float64 {
	switch {
	case measure == domain.ByError:
		return math.Abs(s.scale.points[given.code] - s.scale.points[each.final])
	case s.isRight(each, given):
		return 1
	default:
		return 0
	}
}

func readTwoJudges(result domain.TwoJudges) (better *domain.Author, reading string) {
	difference := result.Difference
	switch {
	case result.Inputs < enoughItems:
		return nil, fmt.Sprintf("Too little data to go by: they share %s, where a conclusion needs %d or more.",
			words.Count(result.Inputs, "input"), enoughItems)
	case direction(difference) == 0:
		return nil, "Neither is clearly better on these items: the difference between them could be chance."
	}
	winner, loser := result.A.Author, result.B.Author
	if (direction(difference) > 0) == (result.Measure == domain.ByMatches) {
		winner, loser = loser, winner
	}
	how := "matches the final label more often"
	if result.Measure == domain.ByError {
		how = "comes closer to the final label"
	}
	return &winner, fmt.Sprintf("%s %s than %s, by more than chance.", winner.Name, how, loser.Name)
}

// direction is 1 or -1 for a difference whose interval leaves out 0, and otherwise 0.
func direction(difference domain.Measured) int {
	switch {
	case difference.Low != nil && *difference.Low > 0:
		return 1
	case difference.High != nil && *difference.High < 0:
		return -1
	default:
		return 0
	}
}
