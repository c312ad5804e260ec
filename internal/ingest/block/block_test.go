package block_test

import (
	"bytes"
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
