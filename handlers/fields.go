package handlers

import (
	"math"
	"strings"

	"divergent/internal/domain"
)

// number reads an optional number from a form.
func (v *Visit) number(field string) (*float64, error) { return numberIn(field, v.text(field)) }

func numberIn(field, text string) (*float64, error) {
	typed := strings.TrimSuffix(text, "%")
	if typed == "" {
		return nil, nil
	}
	value, err := domain.ParseValue(typed, domain.Numeric)
	if err != nil {
		return nil, domain.Invalid(field, "%s", strings.TrimPrefix(err.Error(), "value "))
	}
	return &value.Number, nil
}

// wholeNumber reads an optional whole number from a form.
func (v *Visit) wholeNumber(field string) (*int, error) {
	number, err := v.number(field)
	if number == nil {
		return nil, err
	}
	if *number != math.Trunc(*number) || math.Abs(*number) > math.MaxInt32 {
		return nil, domain.Invalid(field, "must be a whole number")
	}
	return new(int(*number)), nil
}

// sample reads the percentage in the field "sample" as a share. All of it is no sample.
func (v *Visit) sample() (*float64, error) {
	percent, err := v.number("sample")
	if percent == nil || *percent == 100 {
		return nil, err
	}
	if *percent < 0 || *percent > 100 {
		return nil, domain.Invalid("sample", "must be a percentage from 0 to 100")
	}
	return new(*percent / 100), nil
}
