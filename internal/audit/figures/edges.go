package figures

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// mostRanges is how many ranges the values may span before the next wider step is taken.
const mostRanges = 14

// roundEdges cuts the numbers from lowest to highest, which must differ, into about
// ten ranges. The edges rise, and the outer two enclose the numbers. Where a float64
// can't hold a round outer edge, the number itself stands in.
func roundEdges(lowest, highest float64) []float64 {
	least := (highest - lowest) / mostRanges
	if math.IsInf(least, 0) {
		least = highest/mostRanges - lowest/mostRanges
	}
	digit, exponent := roundStep(max(least, math.SmallestNonzeroFloat64))
	// Through decimal text, so that the third edge is 0.3 and not 0.30000000000000004.
	multiple := func(times int64) float64 {
		edge, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", times*digit, exponent), 64) // too large gives infinity
		return edge
	}
	edges := []float64{lowest}
	first := int64(math.Floor(lowest/multiple(1))) - 1
	for times := first; times < first+maxBins-1; times++ {
		switch edge := multiple(times); {
		case math.IsInf(edge, 0):
		case edge <= lowest:
			edges[0] = edge
		case edge >= highest:
			return append(edges, edge)
		case edge > edges[len(edges)-1]:
			edges = append(edges, edge)
		}
	}
	return append(edges, highest)
}

// roundStep is the first of 1, 2, 5, 10, 20 and so on, at any power of ten, that reaches least.
func roundStep(least float64) (digit int64, exponent int) {
	mantissaText, exponentText, _ := strings.Cut(strconv.FormatFloat(least, 'e', 3, 64), "e")
	mantissa, _ := strconv.ParseFloat(mantissaText, 64)
	exponent, _ = strconv.Atoi(exponentText)
	for _, digit := range []int64{1, 2, 5} {
		if mantissa <= float64(digit) {
			return digit, exponent
		}
	}
	return 1, exponent + 1
}
