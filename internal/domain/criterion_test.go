package domain_test

import (
	"testing"

	"divergent/internal/domain"
)

func TestAStepMustFitInTheRange(t *testing.T) {
	for _, test := range []struct {
		min, max, step float64
		fits           bool
	}{
		{0, 1, 5, false},
		{0, 1, 1.01, false},
		{0, 1, 1, true},
		{0.1, 0.3, 0.2, true}, // in binary, the range is a little under 0.2
	} {
		rule := domain.CriterionRule{DataType: domain.Numeric, Min: &test.min, Max: &test.max, Step: &test.step}
		if err := rule.Check(); (err == nil) != test.fits {
			t.Errorf("%+v gives %v", test, err)
		}
	}
}
