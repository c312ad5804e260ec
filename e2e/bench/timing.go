package main

import (
	"iter"
	"math"
	"slices"
	"time"
)

type timings []time.Duration

func (t timings) median() time.Duration { return t.quantile(0.5) }
func (t timings) p95() time.Duration    { return t.quantile(0.95) }

func (t timings) quantile(share float64) time.Duration {
	return slices.Sorted(slices.Values(t))[int(math.Ceil(share*float64(len(t))))-1]
}

func timed(work func()) time.Duration {
	started := time.Now()
	work()
	return time.Since(started)
}

// record times work, and returns its result to be checked off the clock.
func record[T any](into *timings, work func() T) (result T) {
	*into = append(*into, timed(func() { result = work() }))
	return result
}

// samples is how often anything but a filter is timed.
func (b *bench) samples() int { return 5 * b.repeats }

// turns counts up to samples, but stops early once slow work has had its share of the run.
func (b *bench) turns() iter.Seq[int] { return turnsWithin(b.samples(), b.patience) }

func turnsWithin(most int, patience time.Duration) iter.Seq[int] {
	return func(yield func(int) bool) {
		deadline := time.Now().Add(patience)
		for turn := range most {
			if !yield(turn) || time.Now().After(deadline) {
				return
			}
		}
	}
}
