package records_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/importer/records"
	. "divergent/internal/testkit"
)

// column is a table with some cells under a name.
func column(name string, cells ...string) string {
	file := "input\t" + name + "\n"
	for _, cell := range cells {
		file += "q\t" + cell + "\n"
	}
	return file
}

func TestDatesAreReadHoweverTheyAreSpelled(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-06-17T14:30:00Z": {
			"2026-06-17T14:30:00Z", "2026-06-17 14:30", "2026-06-17 16:30:00+02:00", "2026-06-17 14:30:00 UTC",
			"2026-06-17 10:30:00 -0400", "2026/06/17 14:30", "17.06.2026 14:30", "17/06/2026 14:30:00", "6/17/26 2:30 PM",
			"6/17/2026, 2:30:00\u202fPM", "17 June 2026 14:30", "17-Jun-26 14:30", "June 17th, 2026 at 2:30pm",
			"Wed, 17 Jun 2026 14:30:00 GMT", "Wed Jun 17 2026 16:30:00 GMT+0200 (Central European Summer Time)",
			"20260617T143000Z", "1781706600", "1781706600000", "1781706600000000000", "1.7817066E+12", "46190,6041666667",
		},
		"2026-06-17T14:30:00.25Z": {"2026-06-17 14:30:00,250", "1781706600.25"},
		"2026-01-02T00:00:00Z":    {"2026-01-02", "2.1.2026", "Jan 2, 2026", "20260102", "46024", "2026-01-02 12:00 AM"},
	} {
		for _, spelled := range spellings {
			Equal(t, spelled, read(t, column("date", spelled), records.Mapping{}).started(), []string{want})
		}
	}
}

func TestATimeWithoutAnOffsetIsInTheGivenZone(t *testing.T) {
	berlin := records.Mapping{Zone: Must(time.LoadLocation("Europe/Berlin"))(t)}
	for want, spellings := range map[string][]string{
		"2026-06-17T12:30:00Z": {"17.06.2026 14:30", "2026-06-17T14:30:00", "6/17/26 2:30 PM", "46190,6041666667"},
		"2026-01-01T23:00:00Z": {"2026-01-02", "Jan 2, 2026", "20260102", "46024"},
		"2026-06-17T14:30:00Z": {
			"2026-06-17T14:30:00Z", "2026-06-17 14:30:00 UTC", "2026-06-17 10:30:00 -0400", "20260617T143000Z",
			"Wed, 17 Jun 2026 14:30:00 GMT", "1781706600", "2026-06-17 16:30 CEST", "June 17, 2026 7:30 AM PDT",
		},
	} {
		for _, spelled := range spellings {
			file := column("date", spelled)
			got := read(t, file, berlin)
			Equal(t, spelled, got.started(), []string{want})
			Equal(t, "its id in another zone", got.traceIDs, read(t, file, records.Mapping{}).traceIDs)
		}
	}
}

func TestAZoneThatCouldBeSeveralIsReported(t *testing.T) {
	got := read(t, "input,timestamp\na,2026-06-17 14:30 CST\n", records.Mapping{})
	Contains(t, fmt.Sprint(got.problems), `row 2: timestamp is "2026-06-17 14:30 CST"`)
}

func TestHeadingsThatSayWhoSpokeAreFound(t *testing.T) {
	for _, headings := range []string{
		"Customer question,Expected answer,Bot reply", "User Question,Reference answer,AI Response",
		"client_message,system_prompt,llm_output",
	} {
		Equal(
			t,
			headings,
			read(t, headings+"\nOpen?,Until nine.,Yes\n", records.Mapping{}).traces,
			[]string{"Open? -> Yes"},
		)
	}
}

func TestTheOrderOfDayAndMonthIsNeverGuessed(t *testing.T) {
	first := func(order records.DateOrder, cells ...string) string {
		got := read(t, column("date", cells...), records.Mapping{Time: "date", DateOrder: order})
		return append(got.problems, got.started()...)[0]
	}
	Equal(t, "beside the 13th", first("", "01/02/2026", "13/02/2026"), "2026-02-01T00:00:00Z")
	Equal(t, "beside the 13th, month first", first("", "01/02/2026", "02/13/2026"), "2026-01-02T00:00:00Z")
	Equal(t, "as told", first(records.MonthFirst, "01/02/2026"), "2026-01-02T00:00:00Z")
	Contains(t, first("", "01/02/2026"), `"01/02/2026" could have the day or the month first`)
	Contains(t, first("", "13/02/2026", "02/13/2026"), `row 3: date is "02/13/2026", which is not a date`)
	Contains(t, first("", "2026-02-30"), "row 2: ")
}

func TestALabelsValuesAreReadAsOneType(t *testing.T) {
	for cells, want := range map[string]string{
		"4| 0.5 |−1|7%||N/A|nan":  "4 0.5 -1 0.07",
		"0,5|1,234|1.234,5|1.000": "0.5 1.234 1234.5 1000",
		"1,234.5|1,234|0.125":     "1234.5 1234 0.125",
		"TRUE|no|Y|FALSCH|1|-":    "true false true false true",
		"Pass|none|yes|NaN":       `"Pass" "none" "yes"`,
		"1|2|tie|1|tie":           `"1" "2" "tie" "1" "tie"`,
		"1|2|4?|3":                `1 2 3 row 4: the score in v was left out: "4?" is not a number, as the others are`,
		"４|#DIV/0!":               "4 row 3: the score in v was left out: its formula gave #DIV/0!",
		"1|1,234": "1 row 3: the score in v was left out: " +
			`in 1,234 the "," could mark decimals or thousands: write 1.234 or 1234`,
		"0,5|0.125|1.250|1,250": "0.5 0.125 1.25 1.25",
		"1.234.567|1.250":       "1234567 1250",
		"0,5|1.250": "0.5 row 3: the score in v was left out: " +
			`in 1.250 the "." could mark decimals or thousands: write 1,250 or 1250`,
	} {
		got := read(t, column("v", strings.Split(cells, "|")...), labelled("v"))
		shown := strings.NewReplacer("v=", "", "@v", "").Replace(strings.Join(append(got.scores, got.problems...), " "))
		Equal(t, cells, shown, want)
	}
}

func TestAPointInASemicolonFileIsNeverTakenForThousandsUnasked(t *testing.T) {
	got := read(t, "input;v\na;4.333\nb;3,667\n", labelled("v"))
	Equal(t, "the scores", got.scores, []string{"v=3.667@v"})
	Contains(t, got.problems[0], "row 2", "could mark decimals or thousands")
}

func TestARareWordDoesNotMakeNumbersCategories(t *testing.T) {
	got := read(t, column("v", strings.Fields(strings.Repeat("4 ", 100)+"skip skip")...), labelled("v"))
	Equal(t, "the result", []any{got.scores[0], len(got.problems)}, []any{"v=4@v", 2})
}
