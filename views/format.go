package views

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

// count writes a number short: 950, 12.4k, 1.2M.
func count[T int | int64](n T) string {
	switch size := float64(n); {
	case n < 1000:
		return strconv.FormatInt(int64(n), 10)
	case n < 999_950:
		return trimmed(size/1e3, 1) + "k"
	case n < 999_950_000:
		return trimmed(size/1e6, 1) + "M"
	default:
		return trimmed(size/1e9, 1) + "B"
	}
}

func trimmed(number float64, decimals int) string {
	scale := math.Pow10(decimals)
	if math.Abs(number) >= 1e15 {
		return strconv.FormatFloat(number, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(number*scale)/scale, 'f', -1, 64)
}

func duration(microseconds int64) string {
	switch us := float64(microseconds); {
	case us < 950:
		return trimmed(us/1e3, 2) + " ms"
	case us < 999_500:
		return trimmed(us/1e3, 0) + " ms"
	case us < 60e6:
		return trimmed(us/1e6, 1) + " s"
	case us < 3600e6:
		return trimmed(us/60e6, 1) + " min"
	default:
		return trimmed(us/3600e6, 1) + " h"
	}
}

func relative(moment time.Time) string {
	gap := time.Since(moment).Abs()
	var length string
	switch {
	case gap < time.Minute && time.Now().After(moment):
		return "just now"
	case gap < time.Minute:
		length = trimmed(gap.Seconds(), 0) + " s"
	case gap < time.Hour:
		length = trimmed(gap.Minutes(), 0) + " min"
	case gap < 24*time.Hour:
		length = trimmed(gap.Hours(), 0) + " h"
	default:
		length = trimmed(gap.Hours()/24, 0) + " d"
	}
	if time.Now().Before(moment) {
		return "in " + length
	}
	return length + " ago"
}

func byteSize(n int) string {
	if n < 1e6 {
		return trimmed(float64(n)/1e3, 0) + " kB"
	}
	return trimmed(float64(n)/1e6, 1) + " MB"
}

const undefined = "undefined"

// figure writes a statistic to two decimals.
func figure(number *float64) string {
	if number == nil {
		return undefined
	}
	return words.Figure(*number, 2)
}

func percent(share *float64) string {
	if share == nil {
		return undefined
	}
	return words.Percent(*share, 0)
}

// shareOf is a length for SVG.
func shareOf(part, whole int) string {
	return trimmed(100*float64(part)/float64(max(whole, 1)), 2) + "%"
}

// valueLabel is a score's value as the dashboard shows it.
func valueLabel(value domain.Value) string {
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

func iso(moment time.Time) string { return moment.UTC().Format(time.RFC3339Nano) }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
