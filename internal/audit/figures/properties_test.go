package figures

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var valueKinds = []*rapid.Generator[domain.Value]{
	rapid.Map(rapid.Bool(), domain.Bool),
	rapid.Map(rapid.SampledFrom([]string{"good", "bad", "true", "1", "0,5", " padded ", `"quoted"`, "=x", "良い"}),
		domain.Category),
	rapid.Map(rapid.StringMatching(`[a-z]{1,2}`), domain.Category),
	rapid.Map(rapid.IntRange(1, 5), func(n int) domain.Value { return domain.Number(float64(n)) }),
	rapid.Map(rapid.Float64Range(-1, 1), domain.Number),
	rapid.Map(rapid.Float64(), domain.Number),
	rapid.Map(rapid.IntRange(-20, 20), func(n int) domain.Value {
		return domain.Number(float64(n) / 20 * math.MaxFloat64)
	}),
	rapid.Map(rapid.IntRange(0, 30), func(n int) domain.Value { return domain.Number(1e9 + float64(n)/(1<<23)) }),
	rapid.Map(rapid.IntRange(0, 30), func(n int) domain.Value {
		return domain.Number(float64(n) * math.SmallestNonzeroFloat64)
	}),
}

const drawnItems = 24

// drawData has values of one type, from four people and two machines, and a level that suits them.
func drawData(t *rapid.T) (given, domain.Level) {
	value := rapid.SampledFrom(valueKinds).Draw(t, "kind")
	data := given{Rulings: map[Target]domain.Value{}}
	authors := []*domain.Author{person("a"), person("b"), person("c"), person("d"), machine("m"), machine("n")}
	for trace := range int64(rapid.SampledFrom([]int{1, 3, drawnItems, drawnItems}).Draw(t, "items")) {
		for _, author := range authors {
			if rapid.IntRange(0, 3).Draw(t, "scores") < 3 {
				data.Ratings = append(data.Ratings, Rating{Target{Trace: trace}, author, value.Draw(t, "value")})
			}
		}
		if rapid.IntRange(0, 5).Draw(t, "ruled") == 5 {
			data.Rulings[Target{Trace: trace}] = value.Draw(t, "ruling")
		}
	}
	levels := []domain.Level{domain.Nominal, domain.Ordinal, domain.Interval}
	if value.Draw(t, "example").Type == domain.Categorical {
		data = data.under(ranks("good", "a", "bad", "b"))
		levels = levels[:2]
	}
	return data, rapid.SampledFrom(levels).Draw(t, "level")
}

func alphaOf(a domain.Agreement) []any {
	return []any{a.Items, a.Ratings, a.Alpha, a.AlphaLow, a.AlphaHigh, a.Reading}
}

func TestReorderingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, level := drawData(t)
		traces := make([]int64, drawnItems)
		for i := range traces {
			traces[i] = int64(i)
		}
		traces = rapid.Permutation(traces).Draw(t, "traces")
		moved := given{Criterion: data.Criterion, Rulings: map[Target]domain.Value{}}
		for _, rating := range rapid.Permutation(data.Ratings).Draw(t, "ratings") {
			rating.Trace = traces[rating.Trace]
			moved.Ratings = append(moved.Ratings, rating)
		}
		for target, ruling := range data.Rulings {
			moved.Rulings[Target{Trace: traces[target.Trace]}] = ruling
		}
		before := study(t, level, data)
		after := study(t, level, moved)
		testkit.Equal(t, "agreement", after.agreement(), before.agreement())
		testkit.Equal(t, "overview", after.Overview(), before.Overview())
		testkit.Equal(t, "reviewers", after.Reviewers(nil), before.Reviewers(nil))
	})
}

func TestRenamingRatersChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, level := drawData(t)
		figures := func() []any {
			s := study(t, level, data)
			agreement := s.agreement()
			pairs := map[string][]any{}
			for _, pair := range agreement.Pairs {
				pairs[min(pair.A.ID, pair.B.ID)+max(pair.A.ID, pair.B.ID)] = []any{pair.Items, pair.Agreement, pair.Kappa}
			}
			return []any{alphaOf(agreement), pairs, s.Disputes()}
		}
		before := figures()
		for _, rating := range data.Ratings {
			rating.Author.Name = fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "name"))
		}
		testkit.Equal(t, "figures", figures(), before)
	})
}

func TestMachinesNeverEnterPeoplesFigures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, level := drawData(t)
		with := study(t, level, data)
		data.Ratings = slices.DeleteFunc(data.Ratings, func(rating Rating) bool {
			return rating.Author.Kind == domain.Machine
		})
		without := study(t, level, data)
		testkit.Equal(t, "alpha", alphaOf(with.agreement()), alphaOf(without.agreement()))
		testkit.Equal(t, "pairs", with.agreement().Pairs, without.agreement().Pairs)
		testkit.Equal(t, "disputes", with.Disputes(), without.Disputes())
	})
}

func TestPairsMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, _ := drawData(t)
		for _, pair := range study(t, domain.Nominal, data).agreement().Pairs {
			var ofA, ofB []domain.Value
			for _, a := range data.Ratings {
				for _, b := range data.Ratings {
					if a.Target == b.Target && *a.Author == pair.A && *b.Author == pair.B {
						ofA = append(ofA, a.Value)
						ofB = append(ofB, b.Value)
					}
				}
			}
			var same, byChance float64
			for i, a := range ofA {
				for j, b := range ofB {
					if a == b {
						byChance++
						if i == j {
							same++
						}
					}
				}
			}
			items := float64(len(ofA))
			same, byChance = same/items, byChance/items/items
			testkit.Equal(t, "items", pair.Items, len(ofA))
			wantFigure(t, "agreement", pair.Agreement, same)
			testkit.Equal(t, "kappa is null", pair.Kappa == nil, byChance == 1)
			if byChance < 1 {
				wantFigure(t, "kappa", pair.Kappa, (same-byChance)/(1-byChance))
			}
		}
	})
}

func TestEveryFigureIsFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, level := drawData(t)
		s := study(t, level, data)
		// JSON has no way to write NaN or infinity.
		if _, err := json.Marshal([]any{s.Overview(), s.agreement(), s.Disputes(), s.Reviewers(nil)}); err != nil {
			t.Fatal(err)
		}
		for _, dispute := range s.Disputes() {
			if dispute.Width < 0 || dispute.Width > 1 || (dispute.Width == 0 && !dispute.Ruled) {
				t.Fatalf("a width is %v", dispute.Width)
			}
		}
	})
}

func TestEachBinsFilterKeepsJustThatBin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, level := drawData(t)
		bins := study(t, level, data).Overview().Bins
		binned := 0
		for _, bin := range bins {
			binned += bin.People + bin.Machines
			if bin.Score == "" {
				continue
			}
			test, err := domain.ParseScoreTest(bin.Score)
			if err != nil {
				t.Fatal(err)
			}
			kept := 0
			for _, rating := range data.Ratings {
				atLeast := rating.Value.Number >= test.Value.Number
				if map[string]bool{"==": rating.Value == test.Value, ">=": atLeast, domain.OpRange: atLeast && rating.Value.Number < test.Below}[test.Op] {
					kept++
				}
			}
			testkit.Equal(t, bin.Score, kept, bin.People+bin.Machines)
		}
		testkit.Equal(t, "scores in bins", binned, len(data.Ratings))
		testkit.Equal(t, "few enough bins", len(bins) <= maxBins, true)
	})
}
