package figures

import (
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// FinalLabel is the ruling; else people's strict majority, or their median for
// numbers; else null. Types are never pooled: if people used several, the label
// comes from the type that more than half of them used, and a ruling of a type that none used settles nothing.
func FinalLabel(ruling domain.Value, people []domain.Value) domain.Value {
	if settles(ruling, people) {
		return ruling
	}
	if len(people) == 1 { // as on most items, and there may be a million
		return people[0]
	}
	dataType := majority(people, func(value domain.Value) (domain.DataType, bool) { return value.Type, !value.IsNull() })
	if dataType != domain.Numeric {
		return majority(people, func(value domain.Value) (domain.Value, bool) { return value, value.Type == dataType })
	}
	numbers := make([]float64, 0, 8) // few enough to stay off the heap
	for _, value := range people {
		if value.Type == domain.Numeric {
			numbers = append(numbers, value.Number)
		}
	}
	slices.Sort(numbers)
	return domain.Number(*stats.Median(numbers))
}

// settles reports whether there is a ruling, and it is of a type that people gave, if they gave any.
func settles(ruling domain.Value, people []domain.Value) bool {
	isGiven := func(value domain.Value) bool { return !value.IsNull() }
	isOfItsType := func(value domain.Value) bool { return value.Type == ruling.Type }
	return isGiven(ruling) && (slices.ContainsFunc(people, isOfItsType) || !slices.ContainsFunc(people, isGiven))
}

// majority is what more than half of the votes cast are for, or the zero value.
func majority[T comparable](values []domain.Value, vote func(domain.Value) (choice T, cast bool)) (winner T) {
	// Boyer and Moore's method: only a majority can outlast being paired off against all the rest.
	var leader T
	lead, votes := 0, 0
	for _, value := range values {
		switch choice, cast := vote(value); {
		case !cast:
			continue
		case lead == 0 || choice == leader:
			leader = choice
			lead++
		default:
			lead--
		}
		votes++
	}
	support := 0
	for _, value := range values {
		if choice, cast := vote(value); cast && choice == leader {
			support++
		}
	}
	if 2*support > votes {
		winner = leader
	}
	return winner
}
