package review

import (
	"divergent/internal/domain"
	"divergent/views/layout"
)

// The answers to a question about a pair. A reviewer knows the sides by their places, and a lead by their letters.
var (
	placedSides = []choice{
		{value: domain.Category(domain.PreferA), label: "Left", keys: "1"},
		{value: domain.Category(domain.PreferB), label: "Right", keys: "2"},
		{value: domain.Category(domain.Tie), label: "Tie", keys: "3"},
	}
	letteredSides = []choice{
		{value: domain.Category(domain.PreferA), label: "A", keys: "1 a"},
		{value: domain.Category(domain.PreferB), label: "B", keys: "2 b"},
		{value: domain.Category(domain.Tie), label: "Tie", keys: "3"},
	}
)

// AboutPair asks the question of sides A and B.
func (q Question) AboutPair() Question { return q.between(letteredSides) }

// between keeps a question's wording, and makes its answers the sides of a pair.
func (q Question) between(sides []choice) Question {
	criterion := domain.OrZero(q.Criterion)
	criterion.Name = q.Name
	criterion.DataType = domain.Categorical
	if criterion.Description == nil {
		criterion.Description = new("Which answer is better?")
	}
	q.Criterion = &criterion
	q.DataType = domain.Categorical
	q.sides = sides
	return q
}

// fitted makes a question fit the screen's item.
func (p Screen) fitted(q Question) Question {
	if p.Pair == nil {
		return q
	}
	return q.between(placedSides)
}

// answerLabel is an answer to one of a queue's questions, in its reviewer's words.
func answerLabel(queue domain.Queue, value domain.Value) string {
	for _, side := range placedSides {
		if queue.Kind == domain.PairQueue && side.value == value {
			return side.label
		}
	}
	return layout.ValueLabel(value)
}
