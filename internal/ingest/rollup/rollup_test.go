package rollup_test

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var kinds = []domain.SpanKind{domain.KindSpan, domain.KindGeneration, domain.KindGeneration, domain.KindTool}

// drawRows makes spans whose parents may be missing, themselves, or in a cycle.
func drawRows(t *rapid.T) (rows []rollup.Row) {
	count := rapid.IntRange(1, 9).Draw(t, "spans")
	for id := 1; id <= count; id++ {
		start := rapid.Int64Range(1, 3).Draw(t, "start")
		rows = append(rows, rollup.Row{
			ID:     rollup.SpanID(id),
			Kind:   rapid.SampledFrom(kinds).Draw(t, "kind"),
			Parent: rollup.SpanID(rapid.IntRange(0, count+1).Draw(t, "parent")),
			Name:   fmt.Sprint("span ", id),
			Start:  start,
			End:    start + rapid.Int64Range(0, 2).Draw(t, "duration"),
			Usage:  rollup.Usage{Input: rapid.SampledFrom([]int64{-1, 0, 1 << id}).Draw(t, "tokens"), Output: -1},
		})
	}
	return rows
}

// naiveTotal adds up the usage of each span that repeats no other's, by walking up from each.
func naiveTotal(rows []rollup.Row) (total int64) {
	repeats := map[rollup.SpanID]bool{}
	sums := map[rollup.SpanID]bool{}
	inCycle := map[rollup.SpanID]bool{} // then it is not known what a span sums, and it counts
	for _, row := range rows {
		if row.Usage.Input <= 0 {
			continue
		}
		isUnderTool := false
		child := row
		for range rows {
			if child.Parent == 0 || int(child.Parent) > len(rows) {
				break
			}
			isUnderTool = isUnderTool || child.Kind == domain.KindTool
			ancestor := rows[child.Parent-1]
			if ancestor.Usage.Input > 0 {
				switch {
				case isUnderTool:
					sums[ancestor.ID] = ancestor.Kind != domain.KindGeneration
				case ancestor.ID == row.ID:
					inCycle[ancestor.ID] = true
				default:
					repeats[ancestor.ID] = true
				}
				break
			}
			child = ancestor
		}
	}
	for _, row := range rows {
		if !repeats[row.ID] && (!sums[row.ID] || inCycle[row.ID]) {
			total += max(row.Usage.Input, 0)
		}
	}
	return total
}

func TestEachCallCountsOnceInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			rows := drawRows(t)
			ledger := rollup.Ledger{Nodes: map[rollup.SpanID]*rollup.Node{}}
			var late []rollup.Row // those whose usage comes afterwards, in a log record
			for _, row := range rapid.Permutation(rows).Draw(t, "order") {
				if rapid.Bool().Draw(t, "late") {
					late = append(late, row)
					row.Usage.Input = -1
				}
				ledger.Add(&row)
			}
			for _, row := range late {
				ledger.Add(&row)
			}
			if want := naiveTotal(rows); ledger.Total != (rollup.Usage{Input: want}) {
				t.Fatalf("%+v total %+v, want %d", rows, ledger.Total, want)
			}
		}
	})
}

func TestAStoredSummaryMergesToTheSameWhole(t *testing.T) {
	add := func(summary *rollup.Summary, row rollup.Row) {
		summary.Add(&row, genai.Facts{SessionID: row.Name, Service: row.Name, Model: "model"})
	}
	rapid.Check(t, func(t *rapid.T) {
		var whole, merged rollup.Summary
		rows := drawRows(t)
		for i, row := range rapid.Permutation(rows).Draw(t, "order") {
			var part rollup.Summary
			add(&whole, rows[i])
			add(&part, row)
			merged.Merge(&part)
			state := merged.AppendState(nil)
			merged.Name.Claim = rollup.Claim{}
			merged.Session.Claim = rollup.Claim{}
			merged.Services = nil
			merged.Models = nil
			testkit.Check(t, merged.ReadState(state))
		}
		if !reflect.DeepEqual(merged, whole) {
			t.Fatalf("got %+v, want %+v", merged, whole)
		}
	})
}

func TestAnOutlineComesBackAsItWentAndDamageNeverPanics(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outline := rollup.Outline{Sum: rapid.Uint32().Draw(t, "sum"), Rows: drawRows(t)}
		for i := range outline.Rows {
			row := &outline.Rows[i]
			row.SetClass(rapid.Int64Range(0, 4).Draw(t, "kind")*4 + rapid.Int64Range(0, 2).Draw(t, "status"))
			row.Name = rapid.SampledFrom([]string{"", "chat", "检索"}).Draw(t, "name")
			row.Start = rapid.Int64Min(0).Draw(t, "start")
			row.End = rapid.Int64Min(row.Start).Draw(t, "end")
		}
		encoded := outline.Encode()
		testkit.Equal(t, "outline", testkit.Must(rollup.DecodeOutline(encoded))(t), outline)
		if _, err := rollup.DecodeOutline(encoded[:len(encoded)-1]); err == nil {
			t.Fatal("an outline that was cut short was read")
		}
		encoded[rapid.IntRange(0, len(encoded)-1).Draw(t, "place")] = rapid.Byte().Draw(t, "damage")
		_, _ = rollup.DecodeOutline(encoded)
	})
}
