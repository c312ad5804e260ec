package domain

import (
	"errors"
	"regexp"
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
	if ago, err := ParseDuration(text); err == nil {
		return now.Add(-ago), nil
	} else if errors.Is(err, errMonthsOrMinutes) {
		return time.Time{}, Invalid(field, "%v", err)
	}
	iso := strings.ToUpper(text)
	if date := len(time.DateOnly); len(iso) > date && iso[date] == ' ' {
		iso = iso[:date] + "T" + iso[date+1:]
	}
	if match := spacedOffset.FindStringSubmatch(iso); match != nil {
		iso = strings.TrimSuffix(iso, match[0]) + match[1] + strings.Replace(match[2], " ", "+", 1) + match[3]
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "20060102", "2006-01-02T15", "2006-01-02T15:04", "2006-01-02T15:04:05", "20060102T150405"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " UTC"} {
			if moment, err := time.Parse(layout+zone, iso); err == nil {
				return moment.UTC(), nil
			}
		}
	}
	return time.Time{}, Invalid(
		field,
		"must be a length of time like 30m, 1h or 7d, a date with the year first like 2027-01-31, or an ISO 8601 time like 2027-01-31T14:30:00Z",
	)
}
