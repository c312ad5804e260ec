package stats_test

import (
	"fmt"
	"slices"
	"testing"

	"divergent/internal/audit/stats"
)

func ones(count, among int) []float64 {
	return append(slices.Repeat([]float64{1}, count), make([]float64, among-count)...)
}

// The figures are the worked example in docs/audit-methods.md.
func TestTheCorrectedRateOfALenientJudge(t *testing.T) {
	corrected := stats.CorrectedMean(ones(40, 100), ones(15, 100), ones(115, 900), stats.Shares)
	got := fmt.Sprintf("%.3f %.3f", corrected.Value, *corrected.Interval)
	if want := "0.384 {0.300 0.468}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
