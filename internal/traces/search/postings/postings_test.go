package postings_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/testkit"
	"divergent/internal/traces/search/postings"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func tracesWith(t testkit.Failer, segment postings.Segment, term uint64) (keys []int64) {
	page := segment.Pages[postings.PageOf(term, len(segment.Pages))]
	testkit.Check(t, postings.Find(page, postings.Range{Low: term, High: term}, func(place uint32) {
		keys = append(keys, segment.Traces[place])
	}))
	return keys
}

// drawEntries has terms that are rare and common, and with few and many bytes. Some traces come twice.
func drawEntries(random *rand.Rand, terms []uint64) (entries []postings.Entry) {
	for range 1 + random.IntN(400) {
		entry := postings.Entry{Trace: 1_800_000_000_000_000 + 37*random.Int64N(600)}
		for rank, term := range terms {
			switch {
			case random.IntN(1+rank%500/5) > 0:
			case postings.Range{Low: term}.IsShort():
				entry.Short = append(entry.Short, uint16(term>>47))
			default:
				entry.Long = append(entry.Long, term)
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func TestSegmentsKnowWhichTracesHaveEachTermThroughAMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		terms := []uint64{0, 1, 1<<63 - 1, postings.ShortTerm(0), postings.ShortTerm(1<<16 - 1)}
		for range random.IntN(1200) {
			terms = append(terms, random.Uint64()<<random.IntN(64)>>1, postings.ShortTerm(uint16(random.Uint32())))
		}
		slices.Sort(terms)
		terms = slices.Compact(terms)
		want := map[uint64][]int64{}
		var segments []postings.Segment
		var kept []int64
		for range 1 + random.IntN(3) {
			entries := drawEntries(random, terms)
			segments = append(segments, postings.Build(entries))
			for _, entry := range entries {
				if entry.Trace%5 == 0 {
					continue
				}
				kept = append(kept, entry.Trace)
				for _, term := range entry.Long {
					want[term] = append(want[term], entry.Trace)
				}
				for _, number := range entry.Short {
					want[postings.ShortTerm(number)] = append(want[postings.ShortTerm(number)], entry.Trace)
				}
			}
		}
		merged := testkit.Must(postings.Merge(segments, sortedSet(kept)))(t)
		for _, term := range terms {
			if got := tracesWith(t, merged, term); !slices.Equal(got, sortedSet(want[term])) {
				t.Fatalf("term %x is in %v, want %v", term, got, sortedSet(want[term]))
			}
		}
	}
}

func sortedSet(keys []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(keys))) }

func TestAListOfTracesComesBackAsItWent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := sortedSet(rapid.SliceOfN(rapid.Int64(), 1, 50).Draw(t, "keys"))
		testkit.Equal(t, "keys", testkit.Must(postings.DecodeTraces(postings.EncodeTraces(keys)))(t), keys)
	})
}

func TestDamageIsNeverReadAsTerms(t *testing.T) {
	page := postings.Build([]postings.Entry{{Trace: 1, Terms: postings.Terms{Long: []uint64{7, 9}}}}).Pages[0]
	for i := range page {
		damaged := slices.Clone(page)
		damaged[i] ^= 0x10
		if err := postings.Find(damaged, postings.Range{High: 9}, func(uint32) {}); !errors.Is(err, postings.ErrDamaged) {
			t.Errorf("a change to byte %d gave %v", i, err)
		}
	}
}
