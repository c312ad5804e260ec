package domain_test

import (
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
)

func TestVersionsGoInVersionOrder(t *testing.T) {
	for _, line := range []string{
		"1.9 1.10 1.10.1 2.0",
		"v1.9 1.10 V2",
		"0 1 2 10",
		"2.0.0-alpha 2.0.0-beta.2 2.0.0-beta.11 2.0.0rc1 2.0.0 2.0.1+build7",
		"prompt_v2 prompt_v10",
		"2026-09-30 2026-10-01 2027-1-2",
		"99999999999999999999 100000000000000000000",
	} {
		want := strings.Fields(line)
		backwards := slices.Clone(want)
		slices.Reverse(backwards)
		for _, given := range [][]string{want, backwards} {
			if got, _ := domain.InVersionOrder(given); !slices.Equal(got, want) {
				t.Errorf("%v: got %v, want %v", given, got, want)
			}
		}
	}
}

func TestOtherValuesHaveNoVersionOrder(t *testing.T) {
	for _, line := range []string{"old new", "1.0 main", "3e45f12 9a0b1c2", "app-2 bot-1", "gpt-4o gpt-4o-mini"} {
		if got, areVersions := domain.InVersionOrder(strings.Fields(line)); areVersions {
			t.Errorf("%s: got the order %v", line, got)
		}
	}
}
