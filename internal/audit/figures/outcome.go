package figures

import (
	"fmt"
	"maps"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// even is the share that either side gets if nothing tells them apart.
const even = 0.5

// sideCount is how often one person chose the answer on each side of the screen.
type sideCount struct{ left, right int }

// AddChoice takes a person's first answer to a pair in a queue, as they saw it: a is on the left.
func (d *Data) AddChoice(author *domain.Author, value domain.Value) {
	if d.sides == nil {
		d.sides = map[domain.Author]sideCount{}
	}
	count := d.sides[*author]
	switch value.Text {
	case domain.PreferA:
		count.left++
	case domain.PreferB:
		count.right++
	}
	d.sides[*author] = count
}

// outcome is nil unless the study is of preferences.
func (s *Study) outcome() *domain.PairOutcome {
	if !s.subject.OfPairs {
		return nil
	}
	outcome := &domain.PairOutcome{Sides: sideHabits(s.sides), Compared: s.compared}
	finals := map[string]int{}
	byJudge := make([]map[string]int, len(s.authors))
	for i := range byJudge {
		byJudge[i] = map[string]int{}
	}
	for _, item := range s.items {
		if item.final != noCode {
			finals[s.scale.value(item.final).Text]++
		} else if len(s.people(item)) > 0 {
			outcome.Undecided++
		}
		for _, m := range s.machines(item) {
			byJudge[m.author][s.scale.value(m.code).Text]++
		}
	}
	outcome.Wins = winsOf(finals)
	for i, author := range s.authors {
		if !s.isPerson(int32(i)) {
			outcome.Judges = append(outcome.Judges, domain.JudgeWins{Author: *author, Wins: winsOf(byJudge[i])})
		}
	}
	return outcome
}

func winsOf(counts map[string]int) domain.Wins {
	wins := domain.Wins{A: counts[domain.PreferA], B: counts[domain.PreferB], Ties: counts[domain.Tie]}
	wins.WinRate = rateOf(wins.B, wins.A+wins.B)
	wins.Reading = readWins(wins)
	return wins
}

func rateOf(part, whole int) domain.Rate {
	low, high := stats.ShareInterval(float64(part), whole).Ends()
	return domain.Rate{N: whole, Share: stats.Share(part, whole), Low: low, High: high}
}

func isAboveEven(rate domain.Rate) bool { return rate.N > 0 && *rate.Low > even }
func isBelowEven(rate domain.Rate) bool { return rate.N > 0 && *rate.High < even }

func readWins(wins domain.Wins) string {
	rate := wins.WinRate
	switch {
	case rate.N == 0 && wins.Ties == 0:
		return "No pair has a final label yet, so there is no win rate."
	case rate.N == 0:
		return "Every pair was a tie, so there is no win rate."
	case isAboveEven(rate):
		return "B is preferred to A, by more than chance would explain."
	case isBelowEven(rate):
		return "A is preferred to B, by more than chance would explain."
	default:
		return "Neither side is clearly preferred: the interval includes an even split. More pairs would narrow it."
	}
}

func sideHabits(counts map[domain.Author]sideCount) (habits domain.SideHabits) {
	var all sideCount
	favouring := 0
	for _, author := range slices.SortedFunc(maps.Keys(counts), compareAuthors) {
		count := counts[author]
		all.left += count.left
		all.right += count.right
		habit := domain.SideHabit{Author: author, Left: count.leftRate()}
		habit.Favours = domain.Optional(favouredSide(habit.Left))
		if habit.Favours != nil {
			favouring++
		}
		habits.Reviewers = append(habits.Reviewers, habit)
	}
	habits.Left = all.leftRate()
	habits.Reading = readSides(habits.Left, favouring)
	return habits
}

func (c sideCount) leftRate() domain.Rate { return rateOf(c.left, c.left+c.right) }

func favouredSide(left domain.Rate) string {
	switch {
	case isAboveEven(left):
		return "left"
	case isBelowEven(left):
		return "right"
	default:
		return ""
	}
}

func readSides(left domain.Rate, favouring int) string {
	const effect = " Sides are shuffled, so that helps neither A nor B, but it hides a real difference."
	switch side := favouredSide(left); {
	case left.N == 0:
		return "Nobody has chosen a side in a queue, where sides are shuffled, so there is nothing to tell."
	case side != "":
		return fmt.Sprintf("Reviewers favour the answer on the %s.", side) + effect
	case favouring > 0:
		some := words.Count(favouring, "reviewer")
		return fmt.Sprintf("Together, reviewers favour neither side, but %s may.", some) + effect
	default:
		return "There is no sign that reviewers favour a side."
	}
}
