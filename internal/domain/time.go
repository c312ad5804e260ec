package domain

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	daysAndRest = regexp.MustCompile(`^(\d+(?:\.\d+)?)([dw])(.*)$`)

	// Read as minutes, a retention of 3M would erase what someone meant to keep for months.
	monthsOrMinutes    = regexp.MustCompile(`^[\d.]+M$`)
	errMonthsOrMinutes = errors.New(
		"has an M that could be minutes or months: write minutes like 30m, and months in days like 90d",
	)
)

const maxDays = 100_000 // within what a time.Duration holds

// ParseDuration reads a length of time such as 45s, 30m, 1h30m, 7d or 2w.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ReplaceAll(text, " ", "")
	if monthsOrMinutes.MatchString(text) {
		return 0, errMonthsOrMinutes
	}
	text = strings.ToLower(text)
	var days float64
	if match := daysAndRest.FindStringSubmatch(text); match != nil {
		days, _ = strconv.ParseFloat(match[1], 64)
		if match[2] == "w" {
			days *= 7
		}
		text = "0s" + match[3]
	}
	rest, err := time.ParseDuration(text)
	total := time.Duration(min(days, maxDays)*float64(24*time.Hour)) + rest
	if err != nil || total < 0 {
		return 0, errors.New("must be a length of time like 45s, 30m, 12h or 30d")
	}
	return total, nil
}

// A "+" that wasn't escaped in a URL arrives as a space.
var spacedOffset = regexp.MustCompile(`(T[\d:.,]+) ?([ +-])(\d\d(?::?\d\d)?)$`)

// ParseTime reads a moment: a length of time before now, a date, or an ISO 8601
// time, which is in UTC unless it has an offset. No text gives the zero time.
func ParseTime(field, text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	ago, err := ParseDuration(text)
	if err == nil {
		return now.Add(-ago), nil
	}
	if errors.Is(err, errMonthsOrMinutes) {
		return time.Time{}, Invalid(field, "%v", err)
	}
	if moment, ok := ParseMoment(text, time.UTC); ok {
		return moment.UTC(), nil
	}
	return time.Time{}, Invalid(field, "must be a length of time like 30m, 1h or 7d, "+
		"a date with the year first like 2027-01-31, or an ISO 8601 time like 2027-01-31T14:30:00Z")
}

var (
	dateLayouts = []string{"2006-1-2", "2006/1/2", "20060102"}
	timeLayouts = []string{"2006-01-02T15", "2006-01-02T15:04", "2006-01-02T15:04:05", "20060102T150405"}
)

// ParseDate reads a date that has no time, as the start of that day in a zone.
func ParseDate(text string, zone *time.Location) (time.Time, bool) {
	for _, layout := range dateLayouts {
		if day, err := time.ParseInLocation(layout, strings.TrimSpace(text), zone); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

// ParseMoment reads a date or an ISO 8601 time, which is in zone unless it has an offset.
func ParseMoment(text string, zone *time.Location) (time.Time, bool) {
	iso := strings.ToUpper(strings.TrimSpace(text))
	if local, isUTC := strings.CutSuffix(iso, " UTC"); isUTC {
		iso, zone = local, time.UTC
	}
	if date := len(time.DateOnly); len(iso) > date && iso[date] == ' ' {
		iso = iso[:date] + "T" + iso[date+1:]
	}
	if match := spacedOffset.FindStringSubmatch(iso); match != nil {
		iso = strings.TrimSuffix(iso, match[0]) + match[1] + strings.Replace(match[2], " ", "+", 1) + match[3]
	}
	for _, layout := range slices.Concat(dateLayouts, timeLayouts) {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if moment, err := time.ParseInLocation(layout+offset, iso, zone); err == nil {
				return moment, true
			}
		}
	}
	return time.Time{}, false
}

// ParseTimeRange reads since and until. The same date in both means that whole day.
func ParseTimeRange(since, until string, now time.Time) (from, to time.Time, err error) {
	return parseRange("", since, until, now)
}

// StartedRange reads started_since and started_until, as ParseTimeRange does.
func (f Filter) StartedRange(now time.Time) (from, to time.Time, err error) {
	return parseRange("started_", f.StartedSince, f.StartedUntil, now)
}

func parseRange(fieldPrefix, since, until string, now time.Time) (from, to time.Time, err error) {
	from, err = ParseTime(fieldPrefix+"since", since, now)
	if err != nil {
		return from, to, err
	}
	if day, isDate := ParseDate(until, time.UTC); isDate && day.Equal(from) {
		return from, day.AddDate(0, 0, 1), nil
	}
	to, err = ParseTime(fieldPrefix+"until", until, now)
	return from, to, err
}
