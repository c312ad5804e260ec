// Package words writes counts and statistics the same way in pages, commands and readings.
package words

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Number writes a count in full: 12,400.
func Number[N int | int64](count N) string { return humanize.Comma(int64(count)) }

// Count writes a count of things, like "1 span" or "1,200 spans".
func Count[N int | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Number(count) + " " + noun
}

// Percent writes a share. Only all is 100%, and only none is 0%.
func Percent(share float64, decimals int) string {
	scale := math.Pow10(decimals)
	steps := math.Round(100 * scale * share)
	if 0 < share && share < 1 {
		steps = min(max(steps, 1), 100*scale-1)
	}
	return strconv.FormatFloat(steps/scale, 'f', decimals, 64) + "%"
}

// Figure writes a statistic, with no sign on a zero.
func Figure(number float64, decimals int) string {
	if math.Abs(number) >= 1e6 {
		return strconv.FormatFloat(number, 'g', 3, 64)
	}
	text := strconv.FormatFloat(number, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}
