package domain_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestParseTime(t *testing.T) {
	now := time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"30m": "2027-03-10T11:30:00Z", "7d": "2027-03-03T12:00:00Z", "1.5D": "2027-03-09T00:00:00Z", "1w 1h": "2027-03-03T11:00:00Z",
		"2027-01-31": "2027-01-31T00:00:00Z", "20270131": "2027-01-31T00:00:00Z", "2027-01-31 14:30": "2027-01-31T14:30:00Z",
		"2027-01-31t14:30:00.25z": "2027-01-31T14:30:00.25Z", "2027-01-31T14:30:00-05:00": "2027-01-31T19:30:00Z",
		"2027-01-31T14:30:00 02:00": "2027-01-31T12:30:00Z", "2027-01-31T14:30+0530": "2027-01-31T09:00:00Z",
		"2027-01-31T14": "2027-01-31T14:00:00Z", "2027-01-31T14:30:00,5+01:00": "2027-01-31T13:30:00.5Z",
		"1H30M": "2027-03-10T10:30:00Z", "3M": "", "3 M": "", "-5m": "", "1d-5h": "", "7": "", "01/02/2027": "", "2027-02-30": "", "soon": "",
	} {
		got, err := domain.ParseTime("since", text, now)
		if (err != nil) != (want == "") || err == nil && got.Format(time.RFC3339Nano) != want {
			t.Errorf("%q gave %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseValueGoesByTheLook(t *testing.T) {
	for typed, want := range map[string]domain.Value{
		"0.9": domain.Number(0.9), "-1": domain.Number(-1), "\u22122": domain.Number(-2), "1e3": domain.Number(1000), "TRUE": domain.Bool(true),
		"good": domain.Category("good"), "NaN": domain.Category("NaN"), "0x10": domain.Category("0x10"), "a,b": domain.Category("a,b"),
		"0,9": {}, "1e999": {}, "": {},
	} {
		got, err := domain.ParseValue(typed, "")
		if (err != nil) != want.IsNull() || err == nil && got != want {
			t.Errorf("%q gave %+v, %v; want %+v", typed, got, err, want)
		}
	}
}

func TestAScoreTestReadsBackAsWritten(t *testing.T) {
	values := rapid.OneOf(rapid.Map(rapid.Float64(), domain.Number), rapid.Map(rapid.Bool(), domain.Bool),
		rapid.Map(rapid.StringMatching(`(true|1|[ "'=<,.a\n]){1,4}`), domain.Category))
	rapid.Check(t, func(t *rapid.T) {
		for _, value := range rapid.SliceOfN(values, 20, 20).Draw(t, "values") {
			want := domain.ScoreTest{Name: "a.b-c", Op: "!=", Value: value}
			if got, err := domain.ParseScoreTest(want.String()); err != nil || got != want {
				t.Fatalf("%q gave %+v, %v", want, got, err)
			}
		}
	})
}

func TestALabelFitsEitherDatabase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")),
			rapid.IntRange(1, 400).Draw(t, "times"))
		label := domain.Label(text)
		if !utf8.ValidString(label) || strings.Contains(label, "\x00") ||
			utf8.RuneCountInString(label) > domain.MaxLabelLength ||
			domain.Label(label) != label {
			t.Fatalf("%q became %q", text, label)
		}
	})
}

func TestAScaleOffersWhatItAccepts(t *testing.T) {
	scale := domain.Criterion{
		CriterionRule: domain.CriterionRule{DataType: domain.Numeric, Min: new(-0.3), Max: new(0.35), Step: new(0.1)},
	}
	var offered []string
	for _, choice := range scale.Choices() {
		testkit.Check(t, scale.Accept(choice))
		offered = append(offered, choice.String())
	}
	if want := strings.Fields("-0.3 -0.2 -0.1 0 0.1 0.2 0.3"); !slices.Equal(offered, want) {
		t.Fatalf("offered %v, want %v", offered, want)
	}
}

func TestEveryFilterSurvivesBecomingAnAuditScope(t *testing.T) {
	parameters := map[string][]string{}
	for field := range reflect.TypeFor[domain.Filter]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("query"), ",")
		parameters[name] = []string{name}
	}
	filter := domain.DecodeFilter(parameters)
	if got := filter.Scope(
		"stars",
	).Filter(); !reflect.DeepEqual(got, filter) ||
		len(domain.EncodeQuery(got)) != len(parameters) {
		t.Fatalf("got %+v, want %+v", got, filter)
	}
}
