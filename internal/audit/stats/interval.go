package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// tail is the chance that a 95% interval leaves on each side.
const tail = 0.025

var normalQuantile = distuv.UnitNormal.Quantile(1 - tail)

// studentQuantile uses Fisher's series where that is right to seven places, since inverting the distribution is slow.
func studentQuantile(freedom float64) float64 {
	if freedom < 28 {
		return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - tail)
	}
	z := normalQuantile
	zz := z * z
	first := z * (zz + 1) / 4
	second := z * ((5*zz+16)*zz + 3) / 96
	third := z * (((3*zz+19)*zz+17)*zz - 15) / 384
	fourth := z * ((((79*zz+776)*zz+1482)*zz-1920)*zz - 945) / 92160
	return z + (first+(second+(third+fourth/freedom)/freedom)/freedom)/freedom
}

// Bounds is a 95% interval.
type Bounds struct {
	Low, High float64
}

func around(middle, radius float64) Bounds { return Bounds{middle - radius, middle + radius} }

// Contains reports whether a value is in the interval, or at one of its ends.
func (i Bounds) Contains(value float64) bool { return i.Low <= value && value <= i.High }

// Ends gives an interval as the API does, with nulls for one that is undefined.
func (i *Bounds) Ends() (low, high *float64) {
	if i == nil {
		return nil, nil
	}
	return &i.Low, &i.High
}

// ShareInterval is Wilson's interval for the share of successes. It is nil with no trials.
// A trial that went partly right counts as a fraction.
func ShareInterval(successes float64, trials int) *Bounds {
	if trials == 0 {
		return nil
	}
	return new(wilson(successes/float64(trials), float64(trials)))
}

func wilson(share, trials float64) Bounds {
	pull := normalQuantile * normalQuantile / trials
	middle := (share + pull/2) / (1 + pull)
	radius := normalQuantile * math.Sqrt((share*(1-share)+pull/4)/trials) / (1 + pull)
	// At a share of 0 or 1, rounding could otherwise leave the share itself outside.
	return Bounds{max(min(middle-radius, share), 0), min(max(middle+radius, share), 1)}
}

// Finite is nil for a figure that has overflowed.
func Finite(number float64) *float64 {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	return &number
}
