package stats

import (
	"math"
	"slices"
)

// Share is part over whole, and undefined for a whole of 0.
func Share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// Median is the middle value, or halfway between the middle two.
func Median(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	if !slices.IsSorted(values) {
		values = slices.Sorted(slices.Values(values))
	}
	below := values[(len(values)-1)/2]
	above := values[len(values)/2]
	if sum := below + above; !math.IsInf(sum, 0) {
		return new(sum / 2)
	}
	return new(below/2 + above/2)
}

// Mean is finite for any finite values, and the same to the last digit in whatever order they come.
func Mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	exponent := magnitude(sorted)
	var sum float64
	for _, value := range sorted {
		sum += math.Ldexp(value, -exponent)
	}
	mean := math.Ldexp(sum/float64(len(sorted)), exponent)
	return new(min(max(mean, sorted[0]), sorted[len(sorted)-1]))
}

// MeanErrors gives the mean of given minus wanted, and the mean of its size.
// Each is nil if it is too large for a float64.
func MeanErrors(given, wanted []float64) (signed, absolute *float64) {
	halves := make([]float64, len(given))
	sizes := make([]float64, len(given))
	for i := range given {
		halves[i] = given[i]/2 - wanted[i]/2 // the whole difference may overflow
		sizes[i] = math.Abs(halves[i])
	}
	return doubled(Mean(halves)), doubled(Mean(sizes))
}

func doubled(half *float64) *float64 {
	if half == nil || math.IsInf(2**half, 0) {
		return nil
	}
	return new(2 * *half)
}

// magnitude is a power of two that no sorted value's size reaches. Dividing by one loses no digits.
func magnitude(sorted []float64) (exponent int) {
	_, exponent = math.Frexp(max(-sorted[0], sorted[len(sorted)-1]))
	return exponent
}
