package words

import (
	"math"
	"strings"
)

// Unit writes the means of one score, and the differences between them.
type Unit struct {
	IsShare bool
}

// Mean writes 42.0%, or 3.75.
func (u Unit) Mean(mean float64) string {
	if u.IsShare {
		return Percent(mean, 1)
	}
	return Figure(mean, decimalsFor(mean))
}

// decimalsFor keeps two digits of a small number, such as a cost.
func decimalsFor(number float64) int {
	if math.Abs(number) < 1e-9 {
		return 2
	}
	return max(2, 1-int(math.Floor(math.Log10(math.Abs(number)))))
}

// Between writes a mean's interval.
func (u Unit) Between(low, high float64) string {
	if u.IsShare {
		low = max(low, 0)
		high = min(high, 1)
	}
	return u.Mean(low) + " to " + u.Mean(high)
}

// Amount writes the size of a difference: 2.0 points, or 0.25.
func (u Unit) Amount(difference float64) string { return u.size(difference) + u.suffix() }

// Change writes a difference with its sign: −2.0 points, or +0.25.
func (u Unit) Change(difference float64) string { return u.signed(difference) + u.suffix() }

// ChangeBetween writes a difference's interval.
func (u Unit) ChangeBetween(low, high float64) string { return u.signed(low) + " to " + u.Change(high) }

func (u Unit) size(difference float64) string {
	if u.IsShare {
		return strings.TrimSuffix(Percent(math.Abs(difference), 1), "%")
	}
	return u.Mean(math.Abs(difference))
}

func (u Unit) signed(difference float64) string {
	switch {
	case math.Abs(difference) < 1e-9:
		return u.size(0)
	case difference < 0:
		return "−" + u.size(difference)
	default:
		return "+" + u.size(difference)
	}
}

func (u Unit) suffix() string {
	if u.IsShare {
		return " points"
	}
	return ""
}

// Undefined stands for a figure that is null.
const Undefined = "undefined"

// Estimate writes a mean with its interval, as far as they are defined: 42.0% (31.5% to 52.5%).
func (u Unit) Estimate(mean, low, high *float64) string {
	switch {
	case mean == nil:
		return Undefined
	case low == nil || high == nil:
		return u.Mean(*mean)
	default:
		return u.Mean(*mean) + " (" + u.Between(*low, *high) + ")"
	}
}

// EstimatedChange writes a difference with its interval, as far as they are defined.
func (u Unit) EstimatedChange(difference, low, high *float64) string {
	switch {
	case difference == nil:
		return Undefined
	case low == nil || high == nil:
		return u.Change(*difference)
	default:
		return u.Change(*difference) + " (" + u.ChangeBetween(*low, *high) + ")"
	}
}
