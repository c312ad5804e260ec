package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// With fewer labels, or fewer on which the judge is wrong, the paper's interval is too narrow.
const (
	fewLabels   = 60
	fewMistakes = 10
)

// CorrectedMean estimates what people would say of all items, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023).
// It takes people's labels for a random sample, the judge's values for those items, and its values for the rest.
func CorrectedMean(labels, judged, rest []float64, within Range) Estimate {
	if len(labels) < 3 || len(rest) == 0 {
		return EstimateMean(labels, within)
	}
	size := float64(len(labels))
	restSize := float64(len(rest))
	trust := trustIn(labels, judged, rest)
	residuals := make([]float64, len(labels))
	mistakes := 0
	for i := range labels {
		residuals[i] = labels[i] - trust*judged[i]
		if labels[i] != judged[i] {
			mistakes++
		}
	}
	correction, residualVariance := stat.PopMeanVariance(residuals, nil)
	restMean := trust * stat.Mean(rest, nil)
	restVariance := 0.0
	if len(rest) > 1 {
		restVariance = trust * trust * stat.PopVariance(rest, nil) / restSize
	}
	estimate := Estimate{Value: within.onScale(restMean + correction)}
	people := summarise(labels, within)
	estimate.IsSparse = people.rarer < fewForMean || mistakes < fewMistakes
	estimate.IsRare = people.rarer < FewToGoOn
	if !estimate.IsSparse && len(labels) >= fewLabels {
		radius := normalQuantile * math.Sqrt(restVariance+residualVariance/size)
		estimate.Interval = defined(within.cut(around(estimate.Value, radius)))
		return estimate
	}

	// The correction and the trust both come from the labels, which costs two degrees of freedom.
	squares := residualVariance * size
	if mistakes < fewMistakes {
		squares += trust * trust * within.width() * within.width() / 4 // for mistakes that the sample may have missed
	}
	widening := studentQuantile(size-2) / normalQuantile
	variance := (restVariance + squares/(size-2)/size) * widening * widening
	if math.IsInf(people.rarer, 0) {
		estimate.Interval = defined(within.cut(around(estimate.Value, normalQuantile*math.Sqrt(variance))))
		return estimate
	}
	estimate.Value = min(max(estimate.Value, within.Least), within.Most)
	corrected := sample{mean: estimate.Value, worth: size, within: within}
	if share := corrected.share(); variance > 0 {
		corrected.worth = max(share*(1-share)*within.width()*within.width()/variance, size)
	}
	estimate.Interval = defined(corrected.wilson())
	return estimate
}

// trustIn is the paper's lambda: the weight, from 0 to 1, that the judge must have to make the interval narrowest.
func trustIn(labels, judged, rest []float64) float64 {
	size := float64(len(labels))
	covariance := stat.Covariance(labels, judged, nil) * (size - 1) / size
	spread := stat.Variance(slices.Concat(judged, rest), nil)
	if spread == 0 {
		return 0
	}
	return min(max(covariance/((1+size/float64(len(rest)))*spread), 0), 1)
}
