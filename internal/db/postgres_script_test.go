package db

import (
	"slices"
	"testing"
)

func TestAScriptIsSplitOnlyBetweenStatements(t *testing.T) {
	want := []string{"-- it's; one\nA 'x;''y' /* ; */", ` B "z;" $$;$$`, "\nC"}
	if got := splitStatements(want[0] + ";" + want[1] + ";" + want[2]); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
