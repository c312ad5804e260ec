package stats

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A large table gets fewer resamples. Its interval is narrow, so the error that
// this adds to the ends is too small to show.
const (
	mostResamples    = 2000
	fewestResamples  = 200
	resampledRatings = 10_000_000
)

// bootstrapSeed is fixed, so that the same ratings always get the same interval.
const bootstrapSeed = 2011

// interval is the middle 95% of alpha over resamples of the items, stretched if
// need be to hold the estimate. Resamples in which alpha is undefined are left out.
func (t *ratingTable) interval(ctx context.Context, estimate float64) (low, high *float64) {
	if t.items < 2 {
		return nil, nil
	}
	resamples := min(max(resampledRatings/t.ratings, fewestResamples), mostResamples)
	random := rand.NewPCG(bootstrapSeed, bootstrapSeed)
	alphas := make([]float64, 0, resamples)
	copies := make([]uint8, t.items)
	for range resamples {
		if ctx.Err() != nil {
			return nil, nil
		}
		resample(copies, random)
		if alpha, defined := t.alpha(copies); defined {
			alphas = append(alphas, alpha)
		}
	}
	if len(alphas) == 0 {
		return nil, nil
	}
	slices.Sort(alphas)
	return new(min(quantile(alphas, 0.025), estimate)), new(max(quantile(alphas, 0.975), estimate))
}

// mostPatterns is the most distinct items that are resampled whole. Only a continuous scale gives more.
const mostPatterns = 100_000

// intervalFromPart resamples an evenly spaced part of the items, which are in order of their
// ratings. It narrows that interval by the square root of the part's share, and centres it on the estimate.
func intervalFromPart(
	ctx context.Context,
	items [][]int32,
	values []float64,
	metric Metric,
	estimate float64,
) (low, high *float64) {
	const partItems = mostPatterns / 4
	part := make([][]int32, partItems)
	for i := range part {
		part[i] = items[i*len(items)/partItems]
	}
	table := tabulate(part, values, metric)
	ofPart, defined := table.alpha(slices.Repeat([]uint8{1}, partItems))
	low, high = table.interval(ctx, ofPart)
	if !defined || low == nil {
		return nil, nil
	}
	narrowing := math.Sqrt(partItems / float64(len(items)))
	return new(estimate + (*low-ofPart)*narrowing), new(estimate + (*high-ofPart)*narrowing)
}

// resample draws as many items as there are, with replacement, and counts each one's copies.
// A byte keeps the counts in the processor's cache; the odds of 256 copies of one item are below 1 in 10^500.
func resample(copies []uint8, random *rand.PCG) {
	clear(copies)
	size := uint64(len(copies))
	for range copies {
		// Several times quicker than rand.IntN, and biased by at most size in 2^32.
		copies[(random.Uint64()>>32)*size>>32]++
	}
}

// quantile interpolates between the two nearest of the sorted values.
func quantile(sorted []float64, share float64) float64 {
	whole, fraction := math.Modf(share * float64(len(sorted)-1))
	below := sorted[int(whole)]
	above := sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}
