package handlers

import (
	"strings"

	"divergent/internal/domain"
)

type agentMark struct{ mark, name string }

// In order, since a browser also claims to be those that it descends from.
var (
	browsers = []agentMark{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"},
		{"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"}, {"", "A browser"},
	}
	systems = []agentMark{
		{"iPhone", " on iPhone"}, {"iPad", " on iPad"}, {"Android", " on Android"}, {"Windows", " on Windows"},
		{"Macintosh", " on macOS"}, {"CrOS", " on ChromeOS"}, {"Linux", " on Linux"},
	}
)

// device names the visitor's browser well enough for them to tell their sessions apart.
func (v *Visit) device() domain.Device {
	firstOf := func(marks []agentMark) string {
		for _, each := range marks {
			if strings.Contains(v.Request().UserAgent(), each.mark) {
				return each.name
			}
		}
		return ""
	}
	return domain.Device{Device: firstOf(browsers) + firstOf(systems)}
}
