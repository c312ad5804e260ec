package figures

import (
	"context"
	"math"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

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

// given is the input to a study, in a form that a test can rearrange.
type given struct {
	Criterion *domain.Criterion
	Ratings   []Rating
	Rulings   map[Target]domain.Value
}

func (d given) collect() *Data {
	data := &Data{Criterion: d.Criterion}
	for _, rating := range d.Ratings {
		data.Add(rating)
	}
	for target, ruling := range d.Rulings {
		data.AddRuling(target, ruling)
	}
	return data
}

func (s *Study) agreement() domain.Agreement {
	agreement, _ := s.Agreement(context.Background()) // only a context can fail it
	return agreement
}

// rows holds each author's values for traces 0, 1, 2 and so on.
type rows map[*domain.Author]string

func (r rows) data() (data given) {
	for author, row := range r {
		for trace, value := range values(row) {
			if !value.IsNull() {
				data.Ratings = append(data.Ratings, Rating{Target{Trace: int64(trace)}, author, value})
			}
		}
	}
	return data
}

func (d given) ruled(row string) given {
	d.Rulings = map[Target]domain.Value{}
	for trace, value := range values(row) {
		if !value.IsNull() {
			d.Rulings[Target{Trace: int64(trace)}] = value
		}
	}
	return d
}

func (d given) under(rule domain.CriterionRule) given {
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

func study(t testkit.Failer, level domain.Level, data given) *Study {
	t.Helper()
	s, err := New(domain.AuditQuery{AuditScope: domain.AuditScope{Name: "q"}, Level: level}, data.collect())
	if err != nil {
		t.Fatalf("New: %v", err)
	}
	return s
}

// wantFigure checks to six decimals.
func wantFigure(t testkit.Failer, name string, got *float64, want float64) {
	t.Helper()
	if got == nil || math.IsNaN(*got) || math.Abs(*got-want) > 5e-7 {
		t.Fatalf("%s is %v (defined: %t), want %v", name, domain.OrZero(got), got != nil, want)
	}
}
