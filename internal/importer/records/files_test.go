package records_test

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/importer/records"
	. "divergent/internal/testkit"
)

const cleanTable = "question,answer,score\n\"Hi, you\",\"Say \"\"hi\"\"\nback\",0.5\nGrüße?,Ja,4\n"

const (
	firstJSON  = `{"question": "Hi, you", "answer": "Say \"hi\"\nback", "score": 0.5}`
	secondJSON = `{"question": "Gr\u00fc\u00dfe?", "answer": "Ja", "score": 4.0}`
)

func TestEveryWayOfSavingAFileReadsTheSame(t *testing.T) {
	want := read(t, cleanTable, labelled("score"))
	Equal(t, "the traces", want.traces, []string{"Hi, you -> Say \"hi\"\nback", "Grüße? -> Ja"})
	Equal(t, "the scores", want.scores, []string{"score=0.5@score", "score=4@score"})
	semicolons := "question;answer;score\nHi, you;\"Say \"\"hi\"\"\nback\";0,5\nGrüße?;Ja;4,0\n"
	rows := strings.TrimPrefix(cleanTable, "question,answer,score\n")
	for name, file := range map[string]string{
		"CRLF":               strings.ReplaceAll(cleanTable, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(cleanTable, "\n", "\r"),
		"CR CR LF":           strings.ReplaceAll(cleanTable, "\n", "\r\r\n"),
		"no last newline":    strings.TrimSpace(cleanTable),
		"semicolons":         semicolons,
		"tabs":               strings.ReplaceAll(semicolons, ";", "\t"),
		"bars":               strings.ReplaceAll(semicolons, ";", "|"),
		"Excel's hint":       "sep=;\r\n" + semicolons,
		"a title":            "[Draft] Review, week 3\n\n" + cleanTable,
		"a padded title":     "Review;;\n;;\n" + semicolons + ";;\n\n",
		"other spellings":    " Question ,ANSWER,Score \n" + rows,
		"spaces after comma": "question, answer, score\n\"Hi, you\", \"Say \"\"hi\"\"\nback\", 0.5\nGrüße?, Ja, 4\n",
		"an index column":    ",question,answer,score,,\n0,\"Hi, you\",\"Say \"\"hi\"\"\nback\",0.5,,\n1,Grüße?,Ja,4,,\n",
		"two files joined":   strings.Replace(cleanTable, "Grüße", "question,answer,score\nGrüße", 1),

		"JSON Lines":       firstJSON + "\r\n\r\n" + secondJSON,
		"a list":           "[" + firstJSON + "," + secondJSON + "]",
		"a comment above":  "// Exported on Monday\n[" + firstJSON + "," + secondJSON + "]",
		"a list, by line":  "[\n" + firstJSON + ",\n" + secondJSON + ",\n]\n",
		"pretty objects":   strings.ReplaceAll(firstJSON+"\n"+secondJSON, `, "`, ",\n  \""),
		"a wrapper":        `{"name": "x", "tags": [{"a": 1}], "rows": [` + firstJSON + "," + secondJSON + `], "next": null}`,
		"Python's NaN":     firstJSON + "\n" + strings.Replace(secondJSON, "{", `{"cost": NaN, `, 1),
		"Python's repr":    `{'question': 'Hi, you', 'answer': 'Say "hi"\nback', 'score': 0.5, 'ok': True}` + "\n" + secondJSON,
		"pandas by column": `{"question":{"0":"Hi, you","1":"Grüße?"},"answer":{"0":"Say \"hi\"\nback","1":"Ja"},"score":{"0":0.5,"1":4}}`,
		"pandas split":     `{"columns":["question","answer","score"],"data":[["Hi, you","Say \"hi\"\nback",0.5],["Grüße?","Ja",4]]}`,
	} {
		got := read(t, file, labelled("score"))
		Equal(t, name, []any{got.traceIDs, got.traces, got.scores, got.problems},
			[]any{want.traceIDs, want.traces, want.scores, []string(nil)})
	}

	keyed := read(t, `{"a1": `+firstJSON+`, "a2": `+secondJSON+`}`, records.Mapping{})
	Equal(t, "keyed by id", []any{keyed.traces, keyed.layout.Mapping.ID}, []any{want.traces, "id"})
	legacy := strings.NewReplacer("ü", "\xfc", "ß", "\xdf").Replace(cleanTable)
	Equal(t, "Windows-1252", read(t, legacy, records.Mapping{Encoding: "windows-1252"}).traces, want.traces)
	Contains(t, fmt.Sprint(read(t, legacy, records.Mapping{}).problems), "row 3: this is not UTF-8")
}

func TestWhatACSVWriterWritesIsReadBack(t *testing.T) {
	text := rapid.StringMatching(`[a-c][a-c ,;"'\t\n|é]{0,12}`)
	rapid.Check(t, func(draw *rapid.T) {
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(draw, "separator")
		writer.UseCRLF = rapid.Bool().Draw(draw, "CRLF")
		rows := rapid.SliceOfN(rapid.SliceOfN(text, 2, 2), 1, 6).Draw(draw, "rows")
		_ = writer.WriteAll(append([][]string{{"input", "output"}}, rows...))
		var got [][]string
		for _, span := range read(t, file.String(), records.Mapping{}).spans {
			got = append(got, []string{span.Attributes.Text("input.value"), span.Attributes.Text("output.value")})
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", rows) {
			draw.Fatalf("%q was read as %q", file.String(), got)
		}
	})
}

func TestABadRowIsNamedAndTheRestGoIn(t *testing.T) {
	for file, want := range map[string][]string{
		"Title\n\ninput,output\n\"a\nb\",1\nx,y,z\n\n\"open,2\n,\nc,3\n": {"row 5: it has 3 cells", "row 7: a cell starts with a quote"},
		"oops\n" + `{"input":"a\nb","output":1}` + "\n\n{\"input\":\n7\n{\"other\":1}\n" + `{"input":"c","output":3}`: {
			"line 1: not valid JSON", "line 4: not valid JSON", "line 5: a record must be", "line 6: it has no input",
		},
		`[{"input":"a\nb","output":1}, {"input": oops}, null, {"input":"c","output":3}, {"input":"d`: {
			"record 2: not valid JSON", "record 3: a record must be", "record 5: not valid JSON: the file ends",
		},
		`[{"input":"a\nb","output":1}, {"input":"c","output":3}`: {": the file is cut off"},
	} {
		got := read(t, file, records.Mapping{})
		Equal(t, file, []any{got.traces, len(got.problems)}, []any{[]string{"a\nb -> 1", "c -> 3"}, len(want)})
		Contains(t, strings.Join(got.problems, "\n"), want...)
	}
	unquoted := read(t, "input\toutput\n\"Hi\" she said\ta 5\" screen\n", records.Mapping{})
	Equal(t, "quotes that are only text", unquoted.traces, []string{`"Hi" she said -> a 5" screen`})
	Equal(t, "one column", read(t, "question\nWell, why?\n", records.Mapping{}).traces, []string{"Well, why? -> "})
}

func TestNoRecordIsTakenForTheHeader(t *testing.T) {
	const rows = "Hallo,greeting\nWarum?,question\nWann?,time\n"
	want := []string{"Hallo -> ", "Warum? -> ", "Wann? -> "}
	Equal(t, "with none", read(t, rows, records.Mapping{HasNoHeader: true, Input: []string{"Column 1"}}).traces, want)
	Equal(t, "with other names", read(t, "Frage,Art\n"+rows, records.Mapping{}).layout.Fields[0].Name, "Frage")
	Equal(
		t,
		"under a wide title",
		read(t, "Export,Monday\nquestion,answer\nHallo,\n", records.Mapping{}).traces,
		want[:1],
	)
}

func TestAMappingThatCannotWorkSaysWhy(t *testing.T) {
	for want, refused := range map[string]struct {
		file    string
		mapping records.Mapping
	}{
		`there is no field "scor"; the fields are question, answer, score`: {cleanTable, labelled("scor")},
		"say which fields hold the input and the output, or the messages":  {"a,b\n1,2\n", records.Mapping{}},
		"for labels of records that are imported already, the id":          {"a,b\n1,2\n", labelled("a")},
		"score and score are both":                                         {cleanTable, labelled("score", "score")},
		"ok and OK are both":                                               {"input,ok,OK\na,1,2\n", labelled("ok", "OK")},
		"save the sheet as CSV":                                            {"PK\x03\x04", records.Mapping{}},
		`"latin-99" is not an encoding`:                                    {cleanTable, records.Mapping{Encoding: "latin-99"}},
	} {
		got := read(t, refused.file, refused.mapping)
		Equal(t, want, []int{len(got.traces), len(got.problems)}, []int{0, 1})
		Contains(t, got.problems[0], want)
	}
}

func TestALabelMayFirstAppearLateInAFile(t *testing.T) {
	file := strings.Repeat(`{"input":"a"}`+"\n", 1500) + `{"input":"b","review":{"ok":true}}`
	got := read(t, file, labelled("review.ok", "typo"))
	Equal(t, "the result", []any{got.scores, got.problems},
		[]any{[]string{"review.ok=true@review.ok"}, []string{`: no record has the field "typo"`}})
}

func TestTheUsualFieldsAreFound(t *testing.T) {
	for file, want := range map[string]records.Mapping{
		"Prompt,Model Response,createdAt,Conversation ID,Model,time\nq,a,2026-06-17,c1,m,1.5\n": {
			Input: []string{"Prompt"}, Output: []string{"Model Response"},
			Time: "createdAt", Session: "Conversation ID", Attrs: []string{"Model"},
		},
		`{"idx":1,"instruction":"i","input":"","response1":"a","response2":true}` + "\n" + `{"input":"x"}`: {
			ID: "idx", Input: []string{"instruction", "input"}, Output: []string{"response1", "response2"},
		},
		`{"log":[{"role":"user","content":"q"}],"response":"a"}`:                                              {Messages: "log", Output: []string{"response"}},
		`{"messages":[{"role":"user","content":"q"},{"role":"assistant","content":"a"}],"answer":"expected"}`: {Messages: "messages"},
		"thread_id,speaker,text\n1,Customer,Hi\n":                                                             {Session: "thread_id", Role: "speaker", Messages: "text"},
	} {
		want.IsComplete = true
		Equal(t, file, read(t, file, records.Mapping{}).layout.Mapping, want)
	}
}

func TestWhichRecordsAreTheSame(t *testing.T) {
	distinct := func(got reading) int {
		ids := map[string]bool{}
		for _, id := range got.traceIDs {
			ids[id] = true
		}
		return len(ids)
	}
	Equal(t, "repeats with no id", distinct(read(t, "input\na\na\n", records.Mapping{})), 2)
	Equal(t, "repeats with one id", distinct(read(t, "id,input\n1,a\n1.0,a\n", records.Mapping{})), 1)
	Equal(t, "one id with other content", distinct(read(t, "id,input\n1,a\n1,b\n", records.Mapping{})), 2)
	Equal(t, "two releases", distinct(read(t, "id,input,version\n1,a,1\n1,a,2\n", records.Mapping{})), 2)
	Equal(t, "with a new column of labels", read(t, "input,ok\na,yes\n", labelled("ok")).traceIDs,
		read(t, "input\na\n", records.Mapping{}).traceIDs)

	byRater := records.Mapping{Labels: []records.Label{{Field: "score", NameField: "metric", AuthorField: "rater"}}}
	long := read(t, "input,metric,score,rater\na,tone,warm,A\na,tone,cold,B\na,stars,4,A\n", byRater)
	Equal(t, "a row for each label", []any{distinct(long), long.scores},
		[]any{1, []string{`tone="warm"@A`, `tone="cold"@B`, "stars=4@A"}})

	contrary := read(t, "id,input,ok\n1,a,yes\n1,a,no\n", labelled("ok"))
	Equal(t, "one author's two labels", contrary.scores, []string{"ok=true@ok"})
	Contains(t, contrary.problems[0], "row 3: an earlier record is the same but for its labels")
}

func TestWhatCannotBeKeptAsItIsGivenIsReported(t *testing.T) {
	byRater := records.Mapping{Labels: []records.Label{{Field: "ok", AuthorField: "rater"}}}
	for want, got := range map[string]reading{
		"row 3: an earlier record is the same": read(t, "id,input,ok,rater\n1,a,yes,Bo\n1,a,no,bo\n", byRater),
		"row 3: it has no input, id or time":   read(t, "id,input,output,v\n1,a,b,4\n,,Average,4\n", labelled("v")),
		"row 2: plan can't be filtered by": read(t, "input,plan\na,"+strings.Repeat("x", 201),
			records.Mapping{Attrs: []string{"plan"}}),
	} {
		Equal(t, want, []int{len(got.traces), len(got.problems)}, []int{1, 1})
		Contains(t, got.problems[0], want)
	}
}
