package domain

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Count is a number of things as it was written: 1500, 1,500 or 1.5k. In JSON it is a number or a string.
type Count string

var plainCount = regexp.MustCompile(`^(0|[1-9]\d{0,14})$`)

// MarshalJSON writes plain digits as a number.
func (c Count) MarshalJSON() ([]byte, error) {
	if plainCount.MatchString(string(c)) {
		return []byte(c), nil
	}
	return json.Marshal(string(c))
}

// UnmarshalJSON reads a number or a string.
func (c *Count) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	}
	if json.Unmarshal(data, (*json.Number)(c)) != nil {
		return errNotACount()
	}
	return nil
}

func errNotACount() error {
	return Invalid("min_tokens", "must be a number of tokens like 1500 or 12.4k")
}

var (
	// A comma is only ever between thousands, so that 1,5k is refused and not taken for 15k.
	writtenCount = regexp.MustCompile(`^((?:\d+|\d{1,3}(?:[, _]\d{3})+)(?:\.\d+)?) ?([km]?)$`)
	countUnits   = map[string]float64{"": 1, "k": 1e3, "m": 1e6}
	separators   = strings.NewReplacer(",", "", " ", "", "_", "")
)

// LeastTokens reads min_tokens. No text is 0.
func (f Filter) LeastTokens() (int64, error) {
	text := strings.ToLower(strings.TrimSpace(string(f.MinTokens)))
	if text == "" {
		return 0, nil
	}
	parts := writtenCount.FindStringSubmatch(text)
	if parts == nil {
		return 0, errNotACount()
	}
	number, _ := strconv.ParseFloat(separators.Replace(parts[1]), 64) // too large a number is infinite
	const moreThanAnyTrace = 1 << 62
	return int64(min(math.Round(number*countUnits[parts[2]]), moreThanAnyTrace)), nil
}

// unitWords are the longer names of the units, as the screens show them and people type them.
var unitWords = regexp.MustCompile(`(?i)(?:(s)ec(?:ond)?|(m)in(?:ute)?|(h)(?:ou)?r)s?`)

// LeastDuration reads min_duration. No text is 0.
func (f Filter) LeastDuration() (time.Duration, error) {
	text := strings.TrimSpace(f.MinDuration)
	if text == "" {
		return 0, nil
	}
	least, err := ParseDuration(unitWords.ReplaceAllString(strings.ToLower(text), "$1$2$3"))
	if err != nil {
		return 0, Invalid("min_duration", "must be a length of time with its unit, like 500ms, 2s or 1.5min")
	}
	return least, nil
}
