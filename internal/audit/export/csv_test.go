package export_test

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"
	"unicode/utf16"

	"divergent/internal/audit/export"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// cells writes a row as CSV, and reads its lines back by column name.
func cells(t *testing.T, row domain.ExportRow) (lines []map[string]string) {
	var file bytes.Buffer
	testkit.Check(t, export.Formats["csv"].Header(&file))
	testkit.Check(t, export.Formats["csv"].Row(&file, &row))
	text, marked := strings.CutPrefix(file.String(), "\ufeff")
	if !marked || !strings.HasSuffix(text, "\r\n") {
		t.Fatalf("no byte-order mark, or no CRLF: %.300q", file.String())
	}
	records := testkit.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	for _, record := range records[1:] {
		line := map[string]string{}
		for i, column := range records[0] {
			line[column] = record[i]
		}
		lines = append(lines, line)
	}
	return lines
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=A1": "'=A1", "+1": "'+1", "-1": "'-1", "@SUM(1)": "'@SUM(1)", "\u00a0 =A1": "'\u00a0 =A1", "\tx": "'\tx",
		"\r=A1": "'\r'=A1", "＝A1": "'＝A1",
		"hello;=1+1": "hello;'=1+1", "a; @SUM(1);-2+3": "a;' @SUM(1);'-2+3", `a;"=1+1"`: `a;'"=1+1"`,
		"a\t=1": "a\t'=1", "a\n=1+1": "a\n'=1+1", "a\n- SUM(1)": "a\n'- SUM(1)", "a\n- b|c!d": "a\n'- b|c!d",
		"one; two": "one; two", "Bring:\n- a coat (warm)\n---\n": "Bring:\n- a coat (warm)\n---\n",
		"a=1": "a=1", "a,\"b\"\nc\rd": "a,\"b\"\nc\rd",
	} {
		author := domain.Author{Name: text}
		value := domain.Category(text)
		line := cells(t, domain.ExportRow{
			TraceName: text, SessionID: &text, UserID: &text, Environment: &text,
			FinalLabels: map[string]domain.Value{text: value},
			Scores:      []domain.Score{{Name: text, Author: author, Value: value, Comment: &text}},
			Corrections: []domain.Correction{{Author: author, Text: text}}, Rulings: []domain.Ruling{{Name: text,
				Value: value}},
		})[0]
		const columns = "trace_name session_id user_id environment name author value comment correction ruling final_label"
		for column := range strings.FieldsSeq(columns) {
			if line[column] != want {
				t.Errorf("%q in %s became %q, want %q", text, column, line[column], want)
			}
		}
	}
}

func TestWhatHasNoScoreBesideItStillGetsALine(t *testing.T) {
	lines := cells(t, domain.ExportRow{
		Corrections: []domain.Correction{
			{Text: strings.Repeat("😀", 20_000)},
		},
		Rulings: []domain.Ruling{{Name: "stars", Value: domain.Number(-2)}},
	})
	if len(lines) != 2 || lines[1]["ruling"] != "-2" {
		t.Fatalf("got %.300v", lines)
	}
	if cell := lines[0]["correction"]; len(utf16.Encode([]rune(cell))) > 32_767 || !strings.Contains(cell, "[cut") {
		t.Errorf("a cell of %d bytes is too long for a spreadsheet, or doesn't say that it was cut", len(cell))
	}
}
