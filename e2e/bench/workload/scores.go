package workload

import (
	"math"

	"divergent/internal/domain"
)

// Authors are numbered: the people first, then one machine.
const (
	People  = 8
	Machine = People
)

// The score names.
const (
	Helpfulness = "helpfulness" // continuous, from 0 to 1, by four people and the machine
	Correct     = "correct"     // boolean, by the machine
	Verdict     = "verdict"     // categorical, by one person
)

// Score is one author's judgement of a whole trace.
type Score struct {
	Author int
	domain.Judgement
}

// Scores gives a trace's scores. They come to one for every five spans, and half are people's helpfulness.
func (f Facts) Scores() (scores []Score) {
	random := f.Seed.random(f.Number, forScores)
	add := func(author int, name string, value domain.Value) {
		score := Score{author, domain.Judgement{Name: name, Value: value}}
		if random.IntN(10) == 0 {
			score.Comment = prose(random, 100)
		}
		scores = append(scores, score)
	}
	switch f.Number % 5 {
	case 0:
		truth := 0.2 + 0.6*random.Float64()
		for _, author := range append(random.Perm(People)[:4], Machine) {
			add(author, Helpfulness, domain.Number(math.Round(1e6*(truth+0.4*(random.Float64()-0.5)))/1e6))
		}
	case 1, 3:
		add(Machine, Correct, domain.Bool(!f.Failed && random.IntN(10) > 0))
	case 2:
		add(random.IntN(People), Verdict, domain.Category(Verdicts.choose(random, f.Number, 65, "bad", "unsure")))
	}
	return scores
}
