package domain

import "time"

var (
	clockPeriods = [...]time.Duration{
		time.Minute,
		5 * time.Minute,
		15 * time.Minute,
		time.Hour,
		3 * time.Hour,
		6 * time.Hour,
		24 * time.Hour,
		7 * 24 * time.Hour,
	}
	monthPeriods = [...]int{1, 3, 12}
)

// PeriodBounds cuts the time from first to last into the shortest round UTC periods
// of which there are at most so many. It gives each one's start, then the last one's end.
func PeriodBounds(first, last time.Time, most int) []time.Time {
	first = first.UTC()
	for _, length := range clockPeriods {
		// Truncate counts from a Monday at midnight UTC, so weeks start then too.
		next := func(t time.Time) time.Time { return t.Add(length) }
		if bounds := cover(first.Truncate(length), last, most, next); bounds != nil {
			return bounds
		}
	}
	for i, months := 0, 0; ; i++ {
		months *= 10
		if i < len(monthPeriods) {
			months = monthPeriods[i]
		}
		elapsed := first.Year()*12 + int(first.Month()-time.January)
		start := time.Date(0, time.January+time.Month(elapsed-elapsed%months), 1, 0, 0, 0, 0, time.UTC)
		next := func(t time.Time) time.Time { return t.AddDate(0, months, 0) }
		if bounds := cover(start, last, most, next); bounds != nil {
			return bounds
		}
	}
}

// cover steps from start until it passes last, or gives nil if that takes too many steps.
func cover(start, last time.Time, most int, next func(time.Time) time.Time) []time.Time {
	bounds := []time.Time{start}
	for range most {
		start = next(start)
		bounds = append(bounds, start)
		if start.After(last) {
			return bounds
		}
	}
	return nil
}
