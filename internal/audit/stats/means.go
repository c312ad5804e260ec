package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// The textbook intervals take their width from the spread of the values. When nearly all values are the same,
// that spread is too often too small. Below these counts of the rarer outcome, an interval made for that is used.
const (
	fewForMean     = 15
	fewForUnpaired = 5
	fewChanges     = 6 // with fewer, even changes that all go one way could be chance
)

// FewToGoOn is the count of the rarer outcome, or of pairs that changed, below which an estimate is rare.
// It is well over five, since a sample in which five are to be expected often has more.
const FewToGoOn = 8

// Range is the least and the most that a value can be, as far as is known.
type Range struct {
	Least, Most float64
	IsShare     bool    // every item is 0 or 1
	Scale       *Bounds // what no value can be outside of; nil if only the values given are known
}

// Shares is the range of items that are all 0 or 1.
var Shares = Range{Most: 1, IsShare: true, Scale: &Bounds{0, 1}}

func (r Range) width() float64 { return r.Most - r.Least }

// onScale moves a number that is off the scale to its nearer end.
func (r Range) onScale(number float64) float64 {
	if r.Scale == nil {
		return number
	}
	return min(max(number, r.Scale.Low), r.Scale.High)
}

// cut ends a mean's interval where the scale ends. The true mean can't be beyond that, so it is covered as often.
func (r Range) cut(interval Bounds) Bounds {
	return Bounds{r.onScale(interval.Low), r.onScale(interval.High)}
}

// cutDifference ends a difference's interval where two means are as far apart as the scale allows.
func (r Range) cutDifference(interval *Bounds) *Bounds {
	if interval == nil || r.Scale == nil {
		return interval
	}
	widest := r.Scale.High - r.Scale.Low
	return defined(Bounds{max(interval.Low, -widest), min(interval.High, widest)})
}

// IsNothing reports whether a difference between values is no more than rounding.
func (r Range) IsNothing(difference float64) bool { return math.Abs(difference) <= 1e-12*r.width() }

// Estimate is a figure with its interval.
type Estimate struct {
	Value    float64
	Interval *Bounds // nil if there is too little to make one from
	IsSparse bool    // whether so few values differ that the textbook interval wasn't used
	IsRare   bool    // whether they are so few that no interval comes close to 95%, and this one errs by being wide
}

// sample sums up some independent values.
type sample struct {
	size, mean float64
	variance   float64 // of the mean
	rarer      float64 // about how many show the rarer outcome; infinite if the values aren't piled at one end
	worth      float64 // how many trials of a coin would be as precise
	within     Range
}

func summarise(values []float64, within Range) sample {
	mean, variance := stat.MeanVariance(values, nil)
	size := float64(len(values))
	s := sample{size: size, mean: mean, variance: variance / size, rarer: math.Inf(1), worth: size, within: within}
	if !within.IsShare && !isPiled(values, within) {
		return s
	}
	share := s.share()
	if s.variance > 0 {
		// An input's trials can tell more than one trial does. The cap keeps a chance lack of spread from counting.
		s.worth = min(max(share*(1-share)/s.variance, size), 2*size)
	}
	s.rarer = s.worth * min(share, 1-share)
	return s
}

// isPiled reports whether most values are at one end of their range.
func isPiled(values []float64, within Range) bool {
	atLeast, atMost := 0, 0
	for _, value := range values {
		if value == within.Least {
			atLeast++
		}
		if value == within.Most {
			atMost++
		}
	}
	return 2*max(atLeast, atMost) > len(values)
}

// share is where the mean is in its range, from 0 to 1.
func (s sample) share() float64 { return (s.mean - s.within.Least) / s.within.width() }

func (s sample) student() Bounds {
	return around(s.mean, studentQuantile(s.size-1)*math.Sqrt(s.variance))
}

func (s sample) wilson() Bounds {
	shares := wilson(s.share(), s.worth)
	return Bounds{s.within.Least + shares.Low*s.within.width(), s.within.Least + shares.High*s.within.width()}
}

func (s sample) interval() Bounds {
	if s.rarer < fewForMean {
		return s.wilson()
	}
	return s.student()
}

// defined is nil for an interval with no width, or one that has overflowed.
func defined(interval Bounds) *Bounds {
	width := interval.High - interval.Low
	if math.IsNaN(width) || math.IsInf(width, 0) || width <= 0 {
		return nil
	}
	return &interval
}

// EstimateMean gives the mean of one or more independent values, with a t interval or, for a rare outcome, Wilson's.
func EstimateMean(values []float64, within Range) Estimate {
	if len(values) == 1 {
		return Estimate{Value: values[0]}
	}
	s := summarise(values, within)
	return Estimate{
		Value:    s.mean,
		Interval: defined(within.cut(s.interval())),
		IsSparse: s.rarer < fewForMean,
		IsRare:   s.rarer < FewToGoOn,
	}
}

// PairedDifference gives the mean of b less a, for one or more pairs, with a t interval. If few pairs differ, it first
// adds half a pair that changes all the way up and half a pair that changes all the way down, as Agresti and Min do.
func PairedDifference(a, b []float64, within Range) Estimate {
	differences := make([]float64, len(a))
	changed := 0
	for i := range a {
		differences[i] = b[i] - a[i]
		if !within.IsNothing(differences[i]) {
			changed++
		}
	}
	if len(a) == 1 {
		return Estimate{Value: differences[0]}
	}
	size := float64(len(a))
	mean, variance := stat.MeanVariance(differences, nil)
	areFew := changed < fewChanges && (within.IsShare || 2*changed < len(a))
	estimate := Estimate{Value: mean, IsSparse: areFew || within.IsNothing(math.Sqrt(variance))}
	estimate.IsRare = changed < FewToGoOn && (within.IsShare || 2*changed < len(a))
	if estimate.IsSparse {
		squares := variance*(size-1) + size*mean*mean + within.width()*within.width()
		mean *= size / (size + 1)
		variance = (squares - (size+1)*mean*mean) / size
		size++
	}
	radius := studentQuantile(size-1) * math.Sqrt(variance/size)
	estimate.Interval = within.cutDifference(defined(around(mean, radius)))
	return estimate
}

// UnpairedDifference gives the mean of b less that of a, with Welch's interval or, for a rare outcome, Newcombe's.
// Each side needs a value.
func UnpairedDifference(a, b []float64, within Range) Estimate {
	estimate := Estimate{Value: stat.Mean(b, nil) - stat.Mean(a, nil)}
	if len(a) == 1 || len(b) == 1 {
		return estimate
	}
	first := summarise(a, within)
	second := summarise(b, within)
	estimate.IsSparse = min(first.rarer, second.rarer) < fewForUnpaired
	estimate.IsRare = min(first.rarer, second.rarer) < FewToGoOn
	if estimate.IsSparse {
		before := Estimate{Value: first.mean, Interval: new(first.interval())}
		after := Estimate{Value: second.mean, Interval: new(second.interval())}
		estimate.Interval = Change(before, after).Interval
	} else {
		estimate.Interval = within.cutDifference(welch(first, second))
	}
	return estimate
}

// welch is the interval of the second mean less the first. It is nil if neither varies.
func welch(first, second sample) *Bounds {
	variance := first.variance + second.variance
	weight := first.variance / variance
	freedom := 1 / (weight*weight/(first.size-1) + (1-weight)*(1-weight)/(second.size-1))
	if math.IsNaN(freedom) {
		return nil
	}
	return defined(around(second.mean-first.mean, studentQuantile(freedom)*math.Sqrt(variance)))
}

// SizeToShow is about how many values would show a true distance four times in five, given an interval from size.
func SizeToShow(distance float64, interval Bounds, size int) float64 {
	const powerQuantile = 0.8416
	standardError := (interval.High - interval.Low) / (2 * normalQuantile)
	shortfall := (normalQuantile + powerQuantile) * standardError / distance
	return float64(size) * shortfall * shortfall
}
