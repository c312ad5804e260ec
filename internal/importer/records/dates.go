package records

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"divergent/internal/domain"
)

var (
	// A date in numbers, and whatever follows it.
	numericDate = regexp.MustCompile(`^(\d{1,4})([./-]) ?(\d{1,2})[./-] ?(\d{1,4})\.?(?:[T ,]+(.*))?$`)
	// 17 June 2026, 17-Jun-26, June 17th, 2026 and Wed, 17 Jun 2026, each with whatever follows.
	dayThenMonth = regexp.MustCompile(
		`^(?:[A-Z]+,? )?(\d{1,2})(?:ST|ND|RD|TH|\.)?[ /-]?([A-Z]{3,9})\.?,?[ /-]?` + yearAndRest,
	)
	monthThenDay = regexp.MustCompile(`^(?:[A-Z]+,? )?([A-Z]{3,9})\.?[ -](\d{1,2})(?:ST|ND|RD|TH)?,?[ -]` + yearAndRest)
	// A time of day, with perhaps AM or PM, an offset, and the zone's name in brackets.
	timeOfDay = regexp.MustCompile(
		`^(?:AT )?(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AP]M)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?(?: UTC| \(.*\))?$`,
	)
	zoneLetters = regexp.MustCompile(` [A-Z]{3,4}$`)
	namesZone   = regexp.MustCompile(`Z|UTC|GMT|[+-]`)
	plainNumber = regexp.MustCompile(`^\d+([.,]\d+)?([E][+]?\d+)?$`)
)

const yearAndRest = `(\d{4}|\d\d)(?:[ ,]+(.*))?$`

// zoneOffsets has the usual abbreviations that mean only one zone. CST, IST and BST don't.
var zoneOffsets = map[string]string{
	" WET": " +00", " WEST": " +01", " CET": " +01", " CEST": " +02", " EET": " +02", " EEST": " +03", " MSK": " +03",
	" EST": " -05", " EDT": " -04", " CDT": " -05", " MST": " -07", " MDT": " -06", " PST": " -08", " PDT": " -07",
	" HKT": " +08", " SGT": " +08", " JST": " +09", " KST": " +09", " AEST": " +10", " AEDT": " +11",
	" NZST": " +12", " NZDT": " +13",
}

func asOffset(letters string) string { return cmp.Or(zoneOffsets[letters], letters) }

// dateReader reads the dates of one field. A time with no offset is in its zone.
type dateReader struct {
	field field
	order DateOrder // none if nothing has shown it
	zone  *time.Location
}

// newDateReader learns the order of day and month from a date that can be read only one way.
func newDateReader(of field, mapping Mapping, sample []record) (dateReader, error) {
	reader := dateReader{field: of, order: mapping.DateOrder, zone: cmp.Or(mapping.Zone, time.UTC)}
	doubtful := ""
	for _, text := range of.texts(sample) {
		first, second, isOpen := dayAndMonth(spellDate(text))
		switch {
		case !isOpen || reader.order != "":
		case first > 12 && second <= 12:
			reader.order = DayFirst
		case second > 12 && first <= 12:
			reader.order = MonthFirst
		case first != second && first <= 12:
			doubtful = text
		}
	}
	if reader.order == "" && doubtful != "" {
		return reader, reader.errDoubtful(doubtful)
	}
	return reader, nil
}

func (d dateReader) errDoubtful(text string) error {
	return fmt.Errorf("in %s, %q could have the day or the month first: give the date order, as dmy or mdy",
		d.field.name, domain.Clip(text, 40))
}

// dayAndMonth gives the first two numbers of a date like 01/02/2026. One with points always has the day first.
func dayAndMonth(spelled string) (first, second int, isOpen bool) {
	match := numericDate.FindStringSubmatch(spelled)
	if match == nil || len(match[1]) > 2 || match[2] == "." {
		return 0, 0, false
	}
	return numberIn(match[1]), numberIn(match[3]), true
}

func spellDate(text string) string { return strings.ToUpper(strings.Join(strings.Fields(text), " ")) }

func numberIn(digits string) int {
	number, _ := strconv.Atoi(digits)
	return number
}

// of is the zero time for a record that has none.
func (d dateReader) of(r record) (time.Time, error) {
	text := d.field.text(r)
	if isMissing(text) {
		return time.Time{}, nil
	}
	if first, second, isOpen := dayAndMonth(spellDate(text)); isOpen && d.order == "" && first != second {
		if first <= 12 && second <= 12 {
			return time.Time{}, d.errDoubtful(text)
		}
	}
	moment, isDate := d.parse(text)
	if !isDate || moment.Year() < 1970 || moment.Year() > 2200 {
		return time.Time{}, fmt.Errorf(
			"%s is %q, which is not a date since 1970 like 2026-06-17 or 2026-06-17 14:30 +02:00",
			d.field.name,
			domain.Clip(text, 40),
		)
	}
	return moment.UTC(), nil
}

// asWritten is a record's time without the reader's zone, and so is the same whoever imports the file.
func (d dateReader) asWritten(r record) time.Time {
	d.zone = time.UTC
	moment, _ := d.of(r) // the caller has had any error from of
	return moment
}

// looksLikeTime doesn't hold for a small number, which in a field called time is how long something took.
func looksLikeTime(found value) bool {
	text := zoneLetters.ReplaceAllString(spellDate(found.String()), "") // so that an unknown zone is reported
	moment, isDate := dateReader{zone: time.UTC}.parse(text)
	return isDate && moment.Year() >= 2000 && moment.Year() < 2100
}

func (d dateReader) parse(text string) (_ time.Time, isDate bool) {
	if moment, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return moment, true
	}
	spelled := zoneLetters.ReplaceAllStringFunc(spellDate(text), asOffset)
	if match := numericDate.FindStringSubmatch(spelled); match != nil {
		first, second, third := match[1], numberIn(match[3]), match[4]
		isMonthFirst := d.order == MonthFirst || d.order == "" && second > 12
		switch {
		case len(first) == 4:
			return d.dateOf(first, second, numberIn(third), match[5])
		case isMonthFirst:
			return d.dateOf(third, numberIn(first), second, match[5])
		default:
			return d.dateOf(third, second, numberIn(first), match[5])
		}
	}
	if match := dayThenMonth.FindStringSubmatch(spelled); match != nil {
		return d.dateOf(match[3], monthNamed(match[2]), numberIn(match[1]), match[4])
	}
	if match := monthThenDay.FindStringSubmatch(spelled); match != nil {
		return d.dateOf(match[3], monthNamed(match[1]), numberIn(match[2]), match[4])
	}
	if moment, isISO := domain.ParseMoment(spelled, d.zone); isISO {
		return moment, true
	}
	if plainNumber.MatchString(spelled) {
		return d.countedDate(spelled)
	}
	return time.Time{}, false
}

// monthNamed is 0 for a word that no English month starts with.
func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToUpper(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

func (d dateReader) dateOf(yearDigits string, month, day int, clock string) (_ time.Time, isDate bool) {
	year := numberIn(yearDigits)
	if len(yearDigits) == 2 {
		year += 2000
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != month || date.Day() != day {
		return time.Time{}, false
	}
	if clock == "" {
		return d.inZone(date), true
	}
	sinceMidnight, isTime := parseClock(clock)
	if namesZone.MatchString(clock) {
		return date.Add(sinceMidnight), isTime
	}
	return d.inZone(date.Add(sinceMidnight)), isTime
}

// inZone is the moment at which the zone's clocks showed a date and time.
func (d dateReader) inZone(shown time.Time) time.Time {
	year, month, day := shown.Date()
	return time.Date(year, month, day, shown.Hour(), shown.Minute(), shown.Second(), shown.Nanosecond(), d.zone)
}

// parseClock gives the time since midnight in UTC.
func parseClock(clock string) (_ time.Duration, isTime bool) {
	match := timeOfDay.FindStringSubmatch(clock)
	if match == nil {
		return 0, false
	}
	hour, minute, half := numberIn(match[1]), numberIn(match[2]), match[4]
	seconds, _ := time.ParseDuration(strings.Replace(match[3], ",", ".", 1) + "s")
	isTime = hour < 24 && minute < 60 && seconds < 61*time.Second && (half == "" || hour <= 12)
	if half != "" {
		hour %= 12
	}
	if half == "PM" {
		hour += 12
	}
	offset := time.Duration(numberIn(match[6]))*time.Hour + time.Duration(numberIn(match[7]))*time.Minute
	if match[5] == "-" {
		offset = -offset
	}
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + seconds - offset, isTime
}

// countedDate reads a spreadsheet's days since 1900, or Unix time in any unit. No two of those ranges overlap.
func (d dateReader) countedDate(digits string) (_ time.Time, isDate bool) {
	const unixEpochDay, secondsInDay = 25569, 24 * 60 * 60
	count, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if count >= unixEpochDay && count < 100_000 {
		seconds := math.Round((count - unixEpochDay) * secondsInDay)
		return d.inZone(time.Unix(int64(seconds), 0).UTC()), true
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := count / perSecond; seconds >= 1e8 && seconds < 1e10 {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))), true
		}
	}
	return time.Time{}, false
}
