package figures

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// TestMain seeds the properties, so that every run tries the same cases unless -rapid.seed says otherwise.

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func person(name string) *domain.Author {
	return &domain.Author{ID: "key_" + name, Name: name, Kind: domain.Person}
}

func machine(name string) *domain.Author {
	return &domain.Author{ID: "key_" + name, Name: name, Kind: domain.Machine}
}

// values reads values as typed, with spaces between. A dot is null.
func values(row string) (parsed []domain.Value) {
	for _, typed := range strings.Fields(row) {
		value, err := domain.ParseValue(typed, "")
		if err != nil {
			panic(err)
		}
		if typed == "." {
			value = domain.Value{}
		}
		parsed = append(parsed, value)
	}
	return parsed
}

// rows holds each author's values for traces 0, 1, 2 and so on.
type rows map[*domain.Author]string

func (r rows) data() (data Data) {
	for author, row := range r {
		for trace, value := range values(row) {
			if !value.IsNull() {
				data.Ratings = append(data.Ratings, Rating{Target{Trace: int64(trace)}, author, value})
			}
		}
	}
	return data
}

func (d Data) ruled(row string) Data {
	d.Rulings = map[Target]domain.Value{}
	for trace, value := range values(row) {
		if !value.IsNull() {
			d.Rulings[Target{Trace: int64(trace)}] = value
		}
	}
	return d
}

func (d Data) under(rule domain.CriterionRule) Data {
	d.Criterion = &domain.Criterion{Name: "q", CriterionRule: rule}
	return d
}

func ranks(categories ...string) domain.CriterionRule {
	rule := domain.CriterionRule{DataType: domain.Categorical, Ordered: true}
	for _, category := range categories {
		rule.Categories = append(rule.Categories, domain.CriterionCategory{Value: category})
	}
	return rule
}

var oneToFive = domain.CriterionRule{
	DataType: domain.Numeric,
	Min:      new(1.0),
	Max:      new(5.0),
	Step:     new(1.0),
	Ordered:  true,
}

func study(t failer, level domain.Level, data Data) *Study {
	t.Helper()
	s, err := New(domain.AuditQuery{AuditScope: domain.AuditScope{Name: "q"}, Level: level}, data)
	if err != nil {
		t.Fatalf("New: %v", err)
	}
	return s
}

// wantFigure checks to six decimals.
func wantFigure(t failer, name string, got *float64, want float64) {
	t.Helper()
	if got == nil || math.IsNaN(*got) || math.Abs(*got-want) > 5e-7 {
		t.Fatalf("%s is %v (defined: %t), want %v", name, domain.OrZero(got), got != nil, want)
	}
}

func wantEqual[T any](t failer, name string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", name, got, want)
	}
}

func wantWords(t failer, reading, words string) {
	t.Helper()
	if !strings.Contains(reading, words) {
		t.Fatalf("the reading is %q, want it to say %q", reading, words)
	}
}
