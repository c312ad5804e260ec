package records

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"divergent/internal/domain"
)

var (
	anyNumber     = regexp.MustCompile(`^[+-]?([\d.,]*\d[.]?)([eE][+-]?\d+)?$`)
	groupedDigits = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}([.,]\d{3})+$`)
	otherSign     = strings.NewReplacer(".", ",", ",", ".")
	numberSpaces  = strings.NewReplacer("\u2212", "-", "\u00a0", "", "\u202f", "", " %", "%")
)

// digitsOf strips a number of its spaces and its percent sign.
func digitsOf(text string) (digits string, isPercent, isNumber bool) {
	digits, isPercent = strings.CutSuffix(numberSpaces.Replace(width.Narrow.String(text)), "%")
	return digits, isPercent, anyNumber.MatchString(digits)
}

// numberMarks has the signs that a column's numbers put before decimals, and between thousands.
type numberMarks struct{ decimal, thousands string }

// marksIn is what one number shows for certain. 4.333 and 1,250 show nothing, since they can be read both ways.
func marksIn(digits string) numberMarks {
	first, last := strings.IndexAny(digits, ".,"), strings.LastIndexAny(digits, ".,")
	switch {
	case first < 0:
		return numberMarks{}
	case digits[first] != digits[last]:
		return numberMarks{decimal: digits[last : last+1], thousands: digits[first : first+1]}
	case !groupedDigits.MatchString(digits):
		return numberMarks{decimal: digits[last : last+1]}
	case first != last:
		return numberMarks{thousands: digits[first : first+1]}
	default:
		return numberMarks{}
	}
}

func (m *numberMarks) learn(digits string) {
	shown := marksIn(digits)
	if !strings.Contains(m.decimal, shown.decimal) {
		m.decimal += shown.decimal
	}
	if !strings.Contains(m.thousands, shown.thousands) {
		m.thousands += shown.thousands
	}
}

// assume takes the decimal sign that is usual in the kind of file, if the numbers have shown nothing.
func (m *numberMarks) assume(isCommaDecimal bool) {
	switch {
	case *m != numberMarks{}:
	case isCommaDecimal:
		m.decimal = ","
	default:
		m.decimal = "."
	}
}

// settle says what the signs in a number mean. Where it doesn't show that itself, the column must.
func (m numberMarks) settle(digits string) (numberMarks, error) {
	at := strings.IndexAny(digits, ".,")
	if shown := marksIn(digits); at < 0 || shown != (numberMarks{}) {
		return shown, nil
	}
	sign := digits[at : at+1]
	isDecimal, isThousands := strings.Contains(m.decimal, sign), strings.Contains(m.thousands, sign)
	switch {
	case isDecimal == isThousands:
		return m, fmt.Errorf("in %s the %q could mark decimals or thousands: write %s or %s",
			digits, sign, otherSign.Replace(digits), strings.ReplaceAll(digits, sign, ""))
	case isDecimal:
		return numberMarks{decimal: sign}, nil
	default:
		return numberMarks{thousands: sign}, nil
	}
}

func (m numberMarks) number(digits string, isPercent bool) (domain.Value, error) {
	meant, err := m.settle(digits)
	if err != nil {
		return domain.Value{}, err
	}
	plain := strings.ReplaceAll(strings.ReplaceAll(digits, meant.thousands, ""), ",", ".")
	if isPercent {
		plain += "e-2" // exact, where dividing would give 0.07000000000000001
	}
	number, err := strconv.ParseFloat(plain, 64)
	if err != nil {
		return domain.Value{}, fmt.Errorf("%q is not a number", domain.Clip(digits, 40))
	}
	return domain.Number(number), nil
}
