package stats

import "math"

// Spearman is the rank correlation of two raters, whose labels are numbered in rising order from 0
// to below the given number. Ties share their mean rank. It is undefined if either gave only one label.
func Spearman(answers []Answers, labels int) *float64 {
	ranksA := make([]int32, labels)
	ranksB := make([]int32, labels)
	for _, pair := range answers {
		ranksA[pair.A]++
		ranksB[pair.B]++
	}
	countsToRanks(ranksA, len(answers))
	countsToRanks(ranksB, len(answers))
	var products, squaresA, squaresB float64
	for _, pair := range answers {
		a := float64(ranksA[pair.A])
		b := float64(ranksB[pair.B])
		products += a * b
		squaresA += a * a
		squaresB += b * b
	}
	if squaresA == 0 || squaresB == 0 {
		return nil
	}
	return new(min(max(products/math.Sqrt(squaresA*squaresB), -1), 1))
}

// countsToRanks replaces each label's count with the number of answers below it less the
// number above: twice its rank's distance from the mean rank, and always a whole number.
func countsToRanks(counts []int32, answers int) {
	below := int32(0)
	above := int32(answers)
	for label, count := range counts {
		above -= count
		counts[label] = below - above
		below += count
	}
}
