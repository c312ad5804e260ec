package layout

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// ShortCount writes a number short: 950, 12.4k, 1.2M.
func ShortCount[T int | int64](n T) string {
	switch size := float64(n); {
	case n < 1000:
		return strconv.FormatInt(int64(n), 10)
	case n < 999_950:
		return Trimmed(size/1e3, 1) + "k"
	case n < 999_950_000:
		return Trimmed(size/1e6, 1) + "M"
	default:
		return Trimmed(size/1e9, 1) + "B"
	}
}

func Trimmed(number float64, decimals int) string {
	scale := math.Pow10(decimals)
	if math.Abs(number) >= 1e15 {
		return strconv.FormatFloat(number, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(number*scale)/scale, 'f', -1, 64)
}

func Duration(microseconds int64) string {
	switch us := float64(microseconds); {
	case us < 950:
		return Trimmed(us/1e3, 2) + " ms"
	case us < 999_500:
		return Trimmed(us/1e3, 0) + " ms"
	case us < 60e6:
		return Trimmed(us/1e6, 1) + " s"
	case us < 3600e6:
		return Trimmed(us/60e6, 1) + " min"
	default:
		return Trimmed(us/3600e6, 1) + " h"
	}
}

// Took is how long a trace or a session took, or nothing if it wasn't timed. Imported records have no
// length, and their steps are a microsecond apart only to keep them in order.
func Took(microseconds int64) string {
	const leastTimed = 100
	if microseconds < leastTimed {
		return ""
	}
	return Duration(microseconds)
}

func Relative(moment time.Time) string {
	gap := time.Since(moment).Abs()
	var length string
	switch {
	case gap < time.Minute && time.Now().After(moment):
		return "just now"
	case gap < time.Minute:
		length = Trimmed(gap.Seconds(), 0) + " s"
	case gap < time.Hour:
		length = Trimmed(gap.Minutes(), 0) + " min"
	case gap < 24*time.Hour:
		length = Trimmed(gap.Hours(), 0) + " h"
	default:
		length = Trimmed(gap.Hours()/24, 0) + " d"
	}
	if time.Now().Before(moment) {
		return "in " + length
	}
	return length + " ago"
}

func ByteSize(n int) string {
	if n < 1e6 {
		return Trimmed(float64(n)/1e3, 0) + " kB"
	}
	return Trimmed(float64(n)/1e6, 1) + " MB"
}

const Undefined = "undefined"

// Figure writes a statistic to two decimals.
func Figure(number *float64) string {
	if number == nil {
		return Undefined
	}
	return words.Figure(*number, 2)
}

func Percent(share *float64) string {
	if share == nil {
		return Undefined
	}
	return words.Percent(*share, 0)
}

// Points writes a difference between two shares.
func Points(difference *float64) string {
	if difference == nil {
		return Undefined
	}
	return words.Unit{IsShare: true}.Change(*difference)
}

// ShareOf is a length for SVG.
func ShareOf(part, whole int) string {
	return Trimmed(100*float64(part)/float64(max(whole, 1)), 2) + "%"
}

// ValueLabel is a score's value as the dashboard shows it.
func ValueLabel(value domain.Value) string {
	switch value {
	case domain.Bool(true):
		return "yes"
	case domain.Bool(false):
		return "no"
	}
	return value.String()
}

// Sentence makes one of the API's messages read as a sentence.
func Sentence(message string) string {
	initial, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(initial)) + strings.TrimSuffix(message[size:], ".") + "."
}

func ISO(moment time.Time) string { return moment.UTC().Format(time.RFC3339Nano) }

func Pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Option is one entry of a menu, or of a row of tabs.
type Option struct{ Value, Label string }

func ScoreNamed(names []domain.ScoreName, name string) domain.ScoreName {
	for _, known := range names {
		if known.Name == name {
			return known
		}
	}
	return domain.ScoreName{Name: name}
}
