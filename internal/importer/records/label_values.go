package records

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"divergent/internal/domain"
)

// truths are the words for yes and no, with those that a spreadsheet in another language saves TRUE and FALSE as.
var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "wahr": true, "vrai": true, "verdadero": true, "vero": true, "waar": true,
	"false": false, "no": false, "n": false, "falsch": false, "faux": false, "falso": false, "onwaar": false,
}

// isMissing knows what scripts and spreadsheets write where there is no value.
func isMissing(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", `\n`:
		return true
	default:
		return false
	}
}

// isFormulaError knows #DIV/0!, #NAME? and their like.
func isFormulaError(text string) bool {
	return strings.HasPrefix(text, "#") && (strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?"))
}

var (
	anyNumber     = regexp.MustCompile(`^[+-]?([\d.,]*\d[.]?)([eE][+-]?\d+)?$`)
	groupedDigits = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([.,]\d{3})+$`)
	numberSpaces  = strings.NewReplacer("\u2212", "-", "\u00a0", "", "\u202f", "", " %", "%")
)

// labelReader reads all the values of one score name as one type, so that they can be audited together.
type labelReader struct {
	dataType    domain.DataType // none if each value goes by its look
	decimalMark string          // none if nothing has shown it
}

// newLabelReader learns from a name's first values. Words among many numbers are mistakes, unless one is
// common enough to be a category, as in 1, 2 or tie.
func newLabelReader(texts []string, isCommaDecimal bool) (reader labelReader) {
	numbers, booleans, bits := 0, 0, 0
	words := map[string]int{}
	commonest := 0
	for _, text := range texts {
		_, isTruth := truths[strings.ToLower(text)]
		digits, _, isNumber := digitsOf(text)
		switch {
		case isMissing(text), isFormulaError(text):
		case isTruth:
			booleans++
		case isNumber:
			numbers++
			if digits == "0" || digits == "1" {
				bits++
			}
			if mark := decimalMarkOf(digits); mark != "" && reader.decimalMark != "," {
				reader.decimalMark = mark
			}
		default:
			words[text]++
			commonest = max(commonest, words[text])
		}
	}
	if reader.decimalMark == "" && isCommaDecimal {
		reader.decimalMark = ","
	}
	switch {
	case numbers+booleans+len(words) == 0:
	case booleans > 0 && numbers == bits && len(words) == 0:
		reader.dataType = domain.Boolean
	case numbers > booleans+len(words) && (commonest < 2 || commonest*20 < numbers):
		reader.dataType = domain.Numeric
	default:
		reader.dataType = domain.Categorical
	}
	return reader
}

// digitsOf strips a number of its spaces and its percent sign.
func digitsOf(text string) (digits string, isPercent, isNumber bool) {
	digits, isPercent = strings.CutSuffix(numberSpaces.Replace(width.Narrow.String(text)), "%")
	return digits, isPercent, anyNumber.MatchString(digits)
}

// decimalMarkOf is none for a number that doesn't show it, like 7 or 1,234.
func decimalMarkOf(digits string) string {
	last := strings.LastIndexAny(digits, ".,")
	hasBoth := strings.Contains(digits, ".") && strings.Contains(digits, ",")
	if last < 0 || !hasBoth && groupedDigits.MatchString(digits) {
		return ""
	}
	return digits[last : last+1]
}

// read gives the null value where there is no label.
func (l labelReader) read(text string, isJSONNumber bool) (domain.Value, error) {
	// Among categories, none or n/a may well be one.
	if text == "" || isMissing(text) && (l.dataType != domain.Categorical || !mayBeCategory(text)) {
		return domain.Value{}, nil
	}
	if isJSONNumber {
		l.decimalMark = "."
	}
	truth, isTruth := truths[strings.ToLower(text)]
	digits, isPercent, isNumber := digitsOf(text)
	switch {
	case isFormulaError(text):
		return domain.Value{}, fmt.Errorf("its formula gave %s", domain.Clip(text, 40))
	case l.dataType == domain.Categorical, l.dataType == "" && !isTruth && !isNumber:
		return domain.Category(text), nil
	case l.dataType != domain.Numeric && isTruth:
		return domain.Bool(truth), nil
	case l.dataType == domain.Boolean && (text == "0" || text == "1"):
		return domain.Bool(text == "1"), nil
	case l.dataType == domain.Boolean:
		return domain.Value{}, fmt.Errorf("%q is not yes or no, as the others are", domain.Clip(text, 40))
	case !isNumber:
		return domain.Value{}, fmt.Errorf("%q is not a number, as the others are", domain.Clip(text, 40))
	default:
		return l.number(digits, isPercent)
	}
}

func mayBeCategory(text string) bool {
	return strings.EqualFold(text, "none") || strings.EqualFold(text, "n/a")
}

func (l labelReader) number(digits string, isPercent bool) (domain.Value, error) {
	mark := decimalMarkOf(digits)
	if mark == "" {
		mark = l.decimalMark
	}
	plain := digits
	switch {
	case mark == ",":
		plain = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	case mark == ".":
		plain = strings.ReplaceAll(digits, ",", "")
	case strings.Contains(digits, ","):
		return domain.Value{}, fmt.Errorf("in %s the comma could mark decimals or thousands: write %s or %s",
			digits, strings.ReplaceAll(digits, ",", "."), strings.ReplaceAll(digits, ",", ""))
	}
	if isPercent {
		plain += "e-2" // exact, where dividing would give 0.07000000000000001
	}
	number, err := strconv.ParseFloat(plain, 64)
	if err != nil {
		return domain.Value{}, fmt.Errorf("%q is not a number", domain.Clip(digits, 40))
	}
	return domain.Number(number), nil
}
