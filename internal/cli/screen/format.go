package screen

import (
	"fmt"
	"time"
)

// Duration writes microseconds in the unit that suits them.
func Duration(microseconds int64) string {
	switch length := time.Duration(microseconds) * time.Microsecond; {
	case length < time.Millisecond:
		return fmt.Sprintf("%dµs", microseconds)
	case length < time.Second:
		return fmt.Sprintf("%dms", length.Milliseconds())
	case length < time.Minute:
		return fmt.Sprintf("%.1fs", length.Seconds())
	default:
		return length.Round(time.Second).String()
	}
}

// When writes a moment: how long ago on a terminal, and otherwise in RFC 3339.
func (s *Screen) When(moment time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(moment); {
	case !s.Terminal:
		return moment.UTC().Format(time.RFC3339)
	case age < -time.Hour || age >= 30*day:
		return moment.Local().Format(time.DateOnly)
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}
