package filters

import (
	"strings"
	"time"

	"divergent/internal/domain"
)

// People type and read times in their own zone, while addresses and the API hold them with an offset, so that a link
// means the same to everyone. A date in Until takes in that whole day.

// ReadTimes gives Since and Until, as typed, the offset of now's zone. What isn't a date or a time is left alone.
func ReadTimes(since, until string, now time.Time) (_, _ string) {
	from, hasFrom := readTime(since, now)
	to, hasTo := readTime(until, now)
	if day, isDay := readDay(until, now); isDay {
		to = day.AddDate(0, 0, 1)
	} else if to.Equal(from) {
		to = to.Add(time.Minute) // "from 14:30 until 14:30" is that minute
	}
	if hasFrom {
		since = from.Format(time.RFC3339Nano)
	}
	if hasTo {
		until = to.Format(time.RFC3339Nano)
	}
	return since, until
}

func readDay(text string, now time.Time) (time.Time, bool) {
	switch strings.ToLower(text) {
	case "today":
		text = now.Format(time.DateOnly)
	case "yesterday":
		text = now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	return domain.ParseDate(text, now.Location())
}

// readTime reads a date, a time of today, or both.
func readTime(text string, now time.Time) (time.Time, bool) {
	if day, isDay := readDay(text, now); isDay {
		return day, true
	}
	if moment, ok := readClock(text, now); ok {
		return moment, true
	}
	date, clock, _ := strings.Cut(text, " ")
	if day, isDay := readDay(date, now); isDay {
		if moment, ok := readClock(clock, day); ok {
			return moment, true
		}
	}
	return domain.ParseMoment(text, now.Location())
}

// readClock reads a time of day, such as 14:30 or 2:30 pm, on the given day.
func readClock(text string, day time.Time) (time.Time, bool) {
	text = day.Format(time.DateOnly) + " " + strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM", "3PM"} {
		if moment, err := time.ParseInLocation(time.DateOnly+" "+layout, text, day.Location()); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// ShowTimes writes the API's since and until as someone in a zone would type them.
func ShowTimes(since, until string, zone *time.Location) (_, _ string) {
	from, to, err := domain.ParseTimeRange(since, until, time.Time{})
	if err != nil {
		from, _ = domain.ParseMoment(since, time.UTC)
		to, _ = domain.ParseMoment(until, time.UTC)
	}
	if isMoment(since) {
		since = showTime(from.In(zone), 0)
	}
	if isMoment(until) {
		until = showTime(to.In(zone), -1)
	}
	return since, until
}

func isMoment(text string) bool {
	_, ok := domain.ParseMoment(text, time.UTC)
	return ok
}

// showTime is as short as it can be and still read back the same. Midnight is a date, moved by some days.
func showTime(moment time.Time, days int) string {
	if day, _ := domain.ParseDate(moment.Format(time.DateOnly), moment.Location()); day.Equal(moment) {
		return moment.AddDate(0, 0, days).Format(time.DateOnly)
	}
	for _, layout := range []string{"2006-01-02 15:04", "2006-01-02 15:04:05.999999999"} {
		if reread, _ := domain.ParseMoment(moment.Format(layout), moment.Location()); reread.Equal(moment) {
			return moment.Format(layout)
		}
	}
	return moment.Format(time.RFC3339Nano) // in the hour that comes twice when the clocks go back
}
