package stats

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"divergent/internal/testkit"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var allMetrics = []Metric{Nominal, Ordinal, Interval}

// wantFigure checks to six decimals.
func wantFigure(t testkit.Failer, name string, got, want *float64) {
	t.Helper()
	if (got == nil) != (want == nil) {
		t.Fatalf("%s: defined is %t, want %t", name, got != nil, want != nil)
	}
	if got != nil && (math.IsNaN(*got) || math.Abs(*got-*want) > 5e-7) {
		t.Fatalf("%s is %.9f, want %.9f", name, *got, *want)
	}
}

// The worked example in Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), unit by unit.
var workedExample = [][]float64{
	{1, 1, 1}, {2, 2, 3, 2}, {3, 3, 3, 3}, {3, 3, 3, 3}, {2, 2, 2, 2}, {1, 2, 3, 4},
	{4, 4, 4, 4}, {1, 1, 2, 1}, {2, 2, 2, 2}, {5, 5, 5}, {1, 1}, {3},
}

var workedAnswers = map[Metric]float64{Nominal: 0.743421, Ordinal: 0.815388, Interval: 0.849107}

func TestAlphaOfTheWorkedExample(t *testing.T) {
	for metric, want := range workedAnswers {
		got := alphaOf(workedExample, metric)
		wantFigure(t, "alpha", got.Alpha, &want)
		if got.Items != 11 || got.Ratings != 40 {
			t.Errorf("counted %d items and %d ratings, want 11 and 40", got.Items, got.Ratings)
		}
		if *got.Low >= *got.Alpha || *got.High <= *got.Alpha || *got.High > 1 {
			t.Errorf("the interval of %v is %v to %v", *got.Alpha, *got.Low, *got.High)
		}
	}
}

func TestAlphaSurvivesExtremeScales(t *testing.T) {
	for name, move := range map[string]func(float64) float64{
		"huge":                func(v float64) float64 { return (v - 3) * 8e307 },
		"tiny":                func(v float64) float64 { return v * math.SmallestNonzeroFloat64 },
		"last digits of 1e9":  func(v float64) float64 { return 1e9 + v/(1<<23) },
		"negative and offset": func(v float64) float64 { return -1e15 - v },
	} {
		var items [][]float64
		for _, values := range workedExample {
			var moved []float64
			for _, value := range values {
				moved = append(moved, move(value))
			}
			items = append(items, moved)
		}
		for metric, want := range workedAnswers {
			wantFigure(t, name, alphaOf(items, metric).Alpha, &want)
		}
	}
}

func TestAlphaIsUndefinedWithoutVariety(t *testing.T) {
	for _, items := range [][][]float64{nil, {{1}, {2}}, {{0.1, 0.1}, {0.1, 0.1, 0.1}, {7}}} {
		for _, metric := range allMetrics {
			if got := alphaOf(items, metric); got.Alpha != nil || got.Low != nil || got.High != nil {
				t.Errorf("%v gave %+v", items, got)
			}
		}
	}
}

func TestOneItemHasNoInterval(t *testing.T) {
	if got := alphaOf([][]float64{{1, 2}}, Interval); got.Alpha == nil || got.Low != nil || got.High != nil {
		t.Errorf("got %+v", got)
	}
}

// naiveAlpha follows the definition, pair by pair.
func naiveAlpha(items [][]float64, metric Metric) *float64 {
	items = slices.DeleteFunc(slices.Clone(items), func(values []float64) bool { return len(values) < 2 })
	all := slices.Concat(items...)
	distance := func(a, b float64) float64 {
		switch {
		case a == b:
			return 0
		case metric == Nominal:
			return 1
		case metric == Interval:
			return (a - b) * (a - b)
		}
		between := 0.0
		for _, value := range all {
			if value == a || value == b {
				between += 0.5
			} else if value > min(a, b) && value < max(a, b) {
				between++
			}
		}
		return between * between
	}
	perRating := func(values []float64) (sum float64) {
		for _, a := range values {
			for _, b := range values {
				sum += distance(a, b)
			}
		}
		return sum / float64(len(values)-1)
	}
	observed := 0.0
	expected := perRating(all)
	for _, values := range items {
		observed += perRating(values)
	}
	if expected == 0 {
		return nil
	}
	return new(1 - observed/expected)
}

func drawItems(t *rapid.T) [][]float64 {
	top := rapid.SampledFrom([]int{1, 4, 1000}).Draw(t, "top")
	value := rapid.Map(rapid.IntRange(0, top), func(n int) float64 { return float64(n)/10 - 0.2 })
	return rapid.SliceOfN(rapid.SliceOfN(value, 0, 6), 0, 15).Draw(t, "items")
}

func TestAlphaMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		for _, metric := range allMetrics {
			wantFigure(t, "alpha", alphaOf(items, metric).Alpha, naiveAlpha(items, metric))
		}
	})
}

func TestAResampleEqualsItsItemsWrittenOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, values := encode(drawItems(t))
		items = pairable(items)
		copies := rapid.SliceOfN(rapid.Uint8Range(0, 2), len(items), len(items)).Draw(t, "copies")
		var written [][]float64
		for i, codes := range items {
			var item []float64
			for _, code := range codes {
				item = append(item, values[code])
			}
			written = append(written, slices.Repeat([][]float64{item}, int(copies[i]))...)
		}
		for _, metric := range allMetrics {
			var got *float64
			if alpha, defined := tabulate(items, values, metric).alpha(copies); defined {
				got = &alpha
			}
			wantFigure(t, "alpha", got, naiveAlpha(written, metric))
		}
	})
}

func TestOrderChangesNoDigit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		shuffled := rapid.Permutation(items).Draw(t, "order")
		for i := range shuffled {
			shuffled[i] = rapid.Permutation(shuffled[i]).Draw(t, "raters")
		}
		for _, metric := range allMetrics {
			if !reflect.DeepEqual(alphaOf(items, metric), alphaOf(shuffled, metric)) {
				t.Fatalf("metric %d depends on order", metric)
			}
		}
	})
}

func TestIntervalUsuallyHoldsTheTruth(t *testing.T) {
	// Items vary with variance 4 and raters with variance 1, so the true alpha is 4/5.
	const truth, trials = 0.8, 200
	random := rand.New(rand.NewPCG(1, 1))
	held := 0
	for range trials {
		items := make([][]float64, 100)
		for i := range items {
			quality := 2 * random.NormFloat64()
			items[i] = []float64{quality + random.NormFloat64(), quality + random.NormFloat64()}
		}
		if got := alphaOf(items, Interval); *got.Low <= truth && truth <= *got.High {
			held++
		}
	}
	if held < trials*90/100 || held > trials*99/100 {
		t.Errorf("the interval held the true alpha in %d of %d trials, want about 95%%", held, trials)
	}
}

func alphaOf(items [][]float64, metric Metric) Reliability {
	codes, values := encode(items)
	reliability, _ := Alpha(context.Background(), codes, values, metric) // only a context can fail it
	return reliability
}

func TestResamplingStopsWhenTheCallerLeaves(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	leave()
	codes, values := encode(workedExample)
	got, err := Alpha(ctx, codes, values, Interval)
	if !errors.Is(err, context.Canceled) || got.Low != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}
