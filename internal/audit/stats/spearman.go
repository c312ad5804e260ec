package stats

import (
	"math"
	"slices"
)

// Spearman is the rank correlation of two lists of the same length. Tied values
// share their mean rank. It is undefined if either list has only one value.
func Spearman(a, b []float64) *float64 {
	ranksA := centredRanks(a)
	ranksB := centredRanks(b)
	var products, squaresA, squaresB float64
	for i := range ranksA {
		products += ranksA[i] * ranksB[i]
		squaresA += ranksA[i] * ranksA[i]
		squaresB += ranksB[i] * ranksB[i]
	}
	if squaresA == 0 || squaresB == 0 {
		return nil
	}
	return new(min(max(products/math.Sqrt(squaresA*squaresB), -1), 1))
}

// centredRanks gives each value the number of values below it less the number
// above: twice its rank's distance from the mean rank, and always a whole number.
func centredRanks(values []float64) []float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	atLeft := make([]float64, len(sorted)) // for each run of equal values, at its start
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		atLeft[start] = float64(start - (len(sorted) - end))
	}
	ranks := make([]float64, len(values))
	for i, value := range values {
		start, _ := slices.BinarySearch(sorted, value)
		ranks[i] = atLeft[start]
	}
	return ranks
}
