package filters_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"divergent/internal/testkit"
	"divergent/views/filters"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newYork(t *testing.T) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestTypedTimesGetTheViewersOffset(t *testing.T) {
	now := time.Date(2027, 3, 14, 22, 0, 0, 0, newYork(t)) // the clocks went forward that morning
	for _, test := range []struct{ typed, since, until string }{
		{"2027-01-31", "2027-01-31T00:00:00-05:00", "2027-02-01T00:00:00-05:00"},
		{"Today", "2027-03-14T00:00:00-05:00", "2027-03-15T00:00:00-04:00"},
		{"14:30", "2027-03-14T14:30:00-04:00", "2027-03-14T14:31:00-04:00"},
		{"2:30 pm", "2027-03-14T14:30:00-04:00", "2027-03-14T14:31:00-04:00"},
		{"yesterday 9:05", "2027-03-13T09:05:00-05:00", "2027-03-13T09:06:00-05:00"},
		{"2027-01-31 14:30 UTC", "2027-01-31T14:30:00Z", "2027-01-31T14:31:00Z"},
		{"7d", "7d", "7d"},
		{"last week", "last week", "last week"},
		{"", "", ""},
	} {
		since, until := filters.ReadTimes(test.typed, test.typed, now)
		if since != test.since || until != test.until {
			t.Errorf("%q reads as %q to %q, want %q to %q", test.typed, since, until, test.since, test.until)
		}
	}
}

func TestShownTimesReadBackTheSame(t *testing.T) {
	zone := newYork(t)
	clocksGoBack := time.Date(2026, 11, 1, 6, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{time.Microsecond, time.Second, time.Minute, time.Hour}).Draw(t, "unit")
		from := clocksGoBack.Add(unit * time.Duration(rapid.IntRange(-30, 30).Draw(t, "from"))).In(zone)
		to := from.Add(unit * time.Duration(rapid.IntRange(1, 30).Draw(t, "length")))
		since, until := filters.ShowTimes(from.UTC().Format(time.RFC3339Nano), to.UTC().Format(time.RFC3339Nano), zone)
		gotSince, gotUntil := filters.ReadTimes(since, until, from)
		if gotSince != from.Format(time.RFC3339Nano) || gotUntil != to.Format(time.RFC3339Nano) {
			t.Fatalf("%v to %v is shown as %q to %q, which reads as %s to %s", from, to, since, until, gotSince, gotUntil)
		}
	})
}
