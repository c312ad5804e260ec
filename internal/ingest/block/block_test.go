package block_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestRecordsComeBackAsTheyWent(t *testing.T) {
	few := rapid.SampledFrom([][]byte{nil, []byte("a"), bytes.Repeat([]byte("b"), block.TargetBytes)})
	record := rapid.Custom(func(t *rapid.T) block.Record {
		return block.Record{
			Origin: &otlp.Origin{Resource: few.Draw(t, "resource"), Scope: few.Draw(t, "scope")},
			Data:   rapid.SliceOf(rapid.Byte()).Draw(t, "data"), Redacted: rapid.IntRange(0, 300).Draw(t, "redacted"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(record, 1, 8).Draw(t, "records")
		got := testkit.Must(block.Decode(block.Encode(want)))(t)
		if !slices.EqualFunc(got, want, func(a, b block.Record) bool {
			return bytes.Equal(a.Data, b.Data) && bytes.Equal(a.Origin.Resource, b.Origin.Resource) &&
				bytes.Equal(a.Origin.Scope, b.Origin.Scope) &&
				a.Redacted == b.Redacted
		}) {
			t.Fatal("the records changed")
		}
	})
}

func TestDamageIsNeverReadAsContent(t *testing.T) {
	content := []byte("what the model said")
	encoded := block.Encode([]block.Record{{Origin: &otlp.Origin{}, Data: content}})
	for i := range encoded {
		damaged := bytes.Clone(encoded)
		damaged[i] ^= 0x40
		if records, err := block.Decode(
			damaged,
		); err == nil &&
			(len(records) != 1 || !bytes.Equal(records[0].Data, content)) {
			t.Errorf("a change to byte %d was read as %+v", i, records)
		}
	}
}

// storedTrace is a block.Source in memory.
type storedTrace struct {
	blocks [][]byte
	pieces map[block.PieceID][]byte
}

func (s storedTrace) FirstBlocks(count int) [][]byte                  { return s.blocks[:count] }
func (s storedTrace) Pieces([]block.PieceID) map[block.PieceID][]byte { return s.pieces }

func TestBlocksThatBuildOnEachOtherAndSharePiecesComeBackInAnyOrder(t *testing.T) {
	source := make([]byte, 150_000)
	testkit.Must(rand.NewChaCha8([32]byte{1}).Read(source))(t)
	rapid.Check(t, func(t *rapid.T) {
		cutter := block.Cutter{Seen: &block.Sightings{}}
		stored := storedTrace{pieces: map[block.PieceID][]byte{}}
		var base block.Base
		var want [][]byte
		for range rapid.IntRange(1, 6).Draw(t, "blocks") {
			start := rapid.IntRange(0, len(source)).Draw(t, "start")
			data := source[start:rapid.IntRange(start, len(source)).Draw(t, "end")]
			packer := block.Packer{Cutter: &cutter}
			packer.Add(block.Record{Origin: &otlp.Origin{}, Data: data})
			stored.blocks = append(stored.blocks, block.Compress(packer.Plain, base))
			if len(base.Sums) == len(want) {
				base, _ = base.With(packer.Plain)
			}
			want = append(want, data)
		}
		for id, piece := range cutter.Pieces {
			stored.pieces[id] = piece.Data()
		}
		reader := block.Reader{Source: stored}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(want)-1), 1, 6).Draw(t, "order") {
			var got []byte
			testkit.Check(t, reader.EachWhole(stored.blocks[i], func(record block.Record) { got = record.Data }))
			if !bytes.Equal(got, want[i]) {
				t.Fatalf("block %d changed", i)
			}
		}
	})
}
