package records

import (
	"fmt"
	"strings"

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

// labelReader reads all the values of one score name as one type, so that they can be audited together.
type labelReader struct {
	dataType domain.DataType // none if each value goes by its look
	marks    numberMarks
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
			if isBit(digits) {
				bits++
			}
			reader.marks.learn(digits)
		default:
			word := strings.ToLower(text)
			words[word]++
			commonest = max(commonest, words[word])
		}
	}
	reader.marks.assume(isCommaDecimal)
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

// read gives the null value where there is no label.
func (l labelReader) read(text string, isJSONNumber bool) (domain.Value, error) {
	// Among categories, none or n/a may well be one.
	if text == "" || isMissing(text) && (l.dataType != domain.Categorical || !mayBeCategory(text)) {
		return domain.Value{}, nil
	}
	if isJSONNumber {
		l.marks = numberMarks{decimal: "."}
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
	case l.dataType == domain.Boolean && isBit(text):
		return domain.Bool(withoutPoint(text) == "1"), nil
	case l.dataType == domain.Boolean:
		return domain.Value{}, fmt.Errorf("%q is not yes or no, as the others are", domain.Clip(text, 40))
	case !isNumber:
		return domain.Value{}, fmt.Errorf("%q is not a number, as the others are", domain.Clip(text, 40))
	default:
		return l.marks.number(digits, isPercent)
	}
}

func isBit(text string) bool { return withoutPoint(text) == "0" || withoutPoint(text) == "1" }

func mayBeCategory(text string) bool {
	return strings.EqualFold(text, "none") || strings.EqualFold(text, "n/a")
}
