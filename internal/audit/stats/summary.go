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
		values = slices.Clone(values)
		slices.Sort(values)
	}
	below := values[(len(values)-1)/2]
	above := values[len(values)/2]
	if sum := below + above; !math.IsInf(sum, 0) {
		return new(sum / 2)
	}
	return new(below/2 + above/2)
}

// Mean is finite for any finite values, and the same to the last digit in whatever order they come. It sorts them.
func Mean(values []float64) *float64 {
	slices.Sort(values)
	return MeanOfCounts(values, slices.Repeat([]int32{1}, len(values)))
}

// MeanOfCounts is the Mean of a list that has each of the sorted values so many times.
func MeanOfCounts(sorted []float64, counts []int32) *float64 {
	first := slices.IndexFunc(counts, func(count int32) bool { return count > 0 })
	if first < 0 {
		return nil
	}
	last := len(counts) - 1
	for counts[last] == 0 {
		last--
	}
	exponent := magnitude(sorted[first], sorted[last])
	var sum, size float64
	for i := first; i <= last; i++ {
		// Adding, where multiplying would round differently from a list written out.
		for range counts[i] {
			sum += math.Ldexp(sorted[i], -exponent)
			size++
		}
	}
	mean := math.Ldexp(sum/size, exponent)
	return new(min(max(mean, sorted[first]), sorted[last]))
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

// magnitude is a power of two that the size of no value in a range reaches. Dividing by one loses no digits.
func magnitude(lowest, highest float64) (exponent int) {
	_, exponent = math.Frexp(max(-lowest, highest))
	return exponent
}
