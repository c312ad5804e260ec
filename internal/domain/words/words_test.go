package words

import "testing"

func TestRoundingNeverMisleads(t *testing.T) {
	for _, c := range [][2]string{
		{Count(1, "span"), "1 span"},
		{Count(0, "span"), "0 spans"},
		{Count(1200, "span"), "1,200 spans"},
		{Percent(1, 0), "100%"},
		{Percent(0.996, 0), "99%"},
		{Percent(0.9999, 1), "99.9%"},
		{Percent(0.625, 1), "62.5%"},
		{Percent(0.001, 0), "1%"},
		{Percent(0, 1), "0.0%"},
		{Figure(-0.0001, 3), "0.000"},
		{Figure(-0.25, 2), "-0.25"},
		{Figure(1e300, 2), "1e+300"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
