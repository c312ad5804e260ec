package domain

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// DataType is the type of a score's value.
type DataType string

// The data types.
const (
	Numeric     DataType = "numeric"
	Boolean     DataType = "boolean"
	Categorical DataType = "categorical"
)

// MaxCategoryLength bounds a categorical value.
const MaxCategoryLength = 128

// Value is what a score says: a number, a boolean or a category. The zero Value
// is null. Values can be compared with ==.
type Value struct {
	Type   DataType
	Number float64 // 1 and 0 for true and false
	Text   string
}

// Number makes a numeric value.
func Number(number float64) Value {
	if number == 0 {
		number = 0 // not -0
	}
	return Value{Type: Numeric, Number: number}
}

// Bool makes a boolean value.
func Bool(truth bool) Value {
	if truth {
		return Value{Type: Boolean, Number: 1}
	}
	return Value{Type: Boolean}
}

// Category makes a categorical value.
func Category(text string) Value { return Value{Type: Categorical, Text: text} }

// IsNull reports whether there is no value.
func (v Value) IsNull() bool { return v.Type == "" }

// Any is the value as a float64, a bool, a string or nil.
func (v Value) Any() any {
	switch v.Type {
	case Numeric:
		return v.Number
	case Boolean:
		return v.Number != 0
	case Categorical:
		return v.Text
	default:
		return nil
	}
}

// String is the value as a person would type it.
func (v Value) String() string {
	if v.Type == Categorical || v.IsNull() {
		return v.Text
	}
	return v.JSON()
}

// JSON is the value as the API writes it.
func (v Value) JSON() string {
	encoded, _ := v.MarshalJSON()
	return string(encoded)
}

// Compare orders values by type, then by size or alphabet.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Type, other.Type), cmp.Compare(v.Number, other.Number), cmp.Compare(v.Text, other.Text))
}

// MarshalJSON writes the bare value.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(v.Any()) }

// UnmarshalJSON reads a bare value.
func (v *Value) UnmarshalJSON(data []byte) error {
	var decoded any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return errBadValue()
	}
	switch typed := decoded.(type) {
	case nil:
		*v = Value{}
	case float64:
		*v = Number(typed)
	case bool:
		*v = Bool(typed)
	case string:
		*v = Category(typed)
	default:
		return errBadValue()
	}
	return nil
}

func errBadValue() error {
	return Invalid("value", "must be a finite number, true or false, or a category of 1 to %d characters",
		MaxCategoryLength)
}

// Check refuses a value that no score may have.
func (v Value) Check() error {
	if v.IsNull() || math.IsNaN(v.Number) || math.IsInf(v.Number, 0) || (v.Type == Categorical && v.Text == "") {
		return errBadValue()
	}
	return checkText("value", v.Text, MaxCategoryLength)
}

var (
	// Narrower than strconv, which also reads "inf", "nan" and hex as numbers.
	decimalNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	commaNumber   = regexp.MustCompile(`^[+-]?[\d.]*(,[\d.]+)+$`)
)

// ParseValue reads a value as a person typed it. With no data type it goes by
// the look: 0.9 and -1 are numbers, true and false booleans, the rest categories.
func ParseValue(typed string, dataType DataType) (Value, error) {
	typed = strings.TrimSpace(typed)
	digits := strings.Replace(typed, "\u2212", "-", 1) // the minus sign that word processors write
	word := strings.ToLower(typed)
	mayBe := func(wanted DataType) bool { return dataType == "" || dataType == wanted }
	value := Category(typed)
	switch {
	case mayBe(Numeric) && commaNumber.MatchString(digits):
		return Value{}, Invalid("value",
			"%q has a comma: write a number with a point and no separators, like 0.9 or 1200", Clip(typed, 40))
	case mayBe(Numeric) && decimalNumber.MatchString(digits):
		number, _ := strconv.ParseFloat(digits, 64) // too large gives infinity, which Check refuses
		value = Number(number)
	case mayBe(Boolean) && (word == "true" || word == "false"), dataType == Boolean && (word == "yes" || word == "no"):
		value = Bool(word == "true" || word == "yes")
	case dataType == Numeric:
		return Value{}, Invalid("value", "must be a number, like 0.9 or -1")
	case dataType == Boolean:
		return Value{}, Invalid("value", "must be true or false")
	case !mayBe(Categorical):
		return Value{}, errBadDataType()
	}
	return value, value.Check()
}

func errBadDataType() error { return Invalid("data_type", "must be numeric, boolean or categorical") }
