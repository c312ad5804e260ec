package figures

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// crowd has each item scored by some of the people, and by a judge if asked. With steps of 0, values are continuous.
type crowd struct {
	items, people, perItem, steps int
	judged                        bool
}

func (c crowd) data() (data given) {
	random := rand.New(rand.NewPCG(1, 1))
	authors := make([]*domain.Author, c.people)
	judge := machine("judge")
	for i := range authors {
		authors[i] = person(fmt.Sprint(i))
	}
	for trace := range int64(c.items) {
		quality := random.Float64()
		rate := func(author *domain.Author) {
			number := 0.7*quality + 0.3*random.Float64()
			if c.steps > 0 {
				number = math.Floor(number * float64(c.steps))
			}
			data.Ratings = append(data.Ratings, Rating{Target{Trace: trace * 1e6}, author, domain.Number(number)})
		}
		for _, i := range random.Perm(c.people)[:c.perItem] {
			rate(authors[i])
		}
		if c.judged {
			rate(judge)
		}
	}
	random.Shuffle(len(data.Ratings), func(i, j int) {
		data.Ratings[i], data.Ratings[j] = data.Ratings[j], data.Ratings[i]
	})
	return data
}

func BenchmarkAgreement(b *testing.B) {
	for _, shape := range []struct {
		name string
		crowd
	}{
		{"continuous", crowd{items: 50_000, people: 5, perItem: 2}},
		{"continuous-judged", crowd{items: 33_334, people: 5, perItem: 2, judged: true}},
		{"five-point", crowd{items: 50_000, people: 5, perItem: 2, steps: 5}},
		{"500-reviewers", crowd{items: 20_000, people: 500, perItem: 5, steps: 5}},
		{"123-on-each-item", crowd{items: 350, people: 123, perItem: 123, steps: 3}},
		{"200-on-each-item-continuous", crowd{items: 500, people: 200, perItem: 200}},
	} {
		data := shape.data()
		for _, level := range []domain.Level{domain.Nominal, domain.Ordinal, domain.Interval} {
			b.Run(shape.name+"/"+string(level), func(b *testing.B) {
				for b.Loop() {
					testkit.Equal(b, "items", study(b, level, data).agreement().Items, shape.items)
				}
			})
		}
	}
}

func BenchmarkOtherFigures(b *testing.B) {
	data := crowd{items: 50_000, people: 5, perItem: 2}.data()
	for name, figure := range map[string]func(*Study){
		"overview":  func(s *Study) { s.Overview() },
		"disputes":  func(s *Study) { s.Disputes() },
		"reviewers": func(s *Study) { s.Reviewers(nil) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				figure(study(b, "", data))
			}
		})
	}
}
