package importer_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"divergent/internal/domain"
	"divergent/internal/importer"
	"divergent/internal/importer/records"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/apitest"
)

func importRecords(w *apitest.World, name, file string, labels ...records.Label) importer.Result {
	w.T.Helper()
	options := importer.Options{Name: name, Mapping: records.Mapping{Labels: labels}}
	return Must(importer.Run(w.T.Context(), w.Lead.Client, strings.NewReader(file), options))(w.T)
}

const reviewSheet = "\ufeffid;question;answer;date;model;Answer Relevance;rater;note;rated\r\n" +
	"1;Open?;Yes;17.06.2026;small;0,5;Reviewer A;Vague;2026-07-01\r\n" +
	"1;Open?;Yes;17.06.2026;small;1;Reviewer B;;2026-07-02\r\n" +
	"2;Where?;Here;18.06.2026;large;1;Reviewer A;;2026-07-01\r\n"

var relevance = records.Label{Field: "Answer Relevance", AuthorField: "rater", CommentField: "note", TimeField: "rated"}

func TestASheetOfLabelsGoesInOnce(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		w.Chats(1, 1)
		result := importRecords(w, "week 3.csv", reviewSheet, relevance)
		Equal(t, "the result", result.Describe(), "2 spans in 2 traces and 3 scores")
		Equal(t, "the file's traces", len(w.List(w.Lead, result.Filter)), 2)

		scores := w.AllScores(domain.ScoreQuery{Name: "answer_relevance"})
		first := scores[0]
		Equal(t, "the first score",
			[]any{first.Value.Number, first.Author.Name, *first.Comment, first.CreatedAt.Format(time.DateOnly)},
			[]any{0.5, "Reviewer A", "Vague", "2026-07-01"})
		for _, filter := range []domain.Filter{
			{Disputed: true}, {Model: "small"}, {StartedSince: "2026-06-17", StartedUntil: "2026-06-17"},
		} {
			Equal(t, fmt.Sprint(filter), w.List(w.Lead, filter), []string{first.TraceID})
		}
		criterion := Must(w.Lead.Criteria(t.Context()))(t).Criteria[0]
		Equal(t, "the criterion", []string{criterion.Name, criterion.Label()}, []string{first.Name, "Answer Relevance"})

		history := Must(w.Lead.History(t.Context(), domain.HistoryQuery{}))(t)
		w.Pass(time.Hour)
		again := importRecords(w, "week 3 (1).csv", reviewSheet, relevance)
		Equal(t, "the scores that were known", again.KnownScores, 3)
		Equal(t, "the traces", len(w.List(w.Lead, domain.Filter{})), 3)
		Equal(t, "the scores", w.AllScores(domain.ScoreQuery{}), scores)
		Equal(t, "the history", Must(w.Lead.History(t.Context(), domain.HistoryQuery{}))(t), history)
	})
}

func TestLabelsMayFollowInAFileOfTheirOwn(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		traced := w.Chats(1, 1)[0]
		importRecords(w, "a.csv", "id,input\n1,One\ntwice,Two\ntwice,Three\n")
		importRecords(w, "b.json", `{"id": "talk", "transcript": "User: a\nBot: b\nUser: c\nBot: d"}`)
		result := importRecords(w, "verdicts.csv", "id,ok\n1.0,yes\ntalk,no\n"+traced+",yes\ntwice,no\n9,no\n",
			records.Label{Field: "ok", Author: "Checker", IsJudge: true})
		Contains(t, fmt.Sprint(result.Problems), `row 5 the score ok was left out: id "twice" is shared`,
			`row 6 the score ok was left out: no record with the id "9"`)
		scores := w.AllScores(domain.ScoreQuery{})
		Equal(t, "the scores", []any{len(scores), scores[0].TraceID, (*scores[1].SessionID)[:5], scores[2].TraceID},
			[]any{3, w.List(w.Lead, domain.Filter{Q: "One"})[0], "talk-", traced})
		Equal(t, "their source", scores[0].Source, "api")
	})
}

func TestLabelsCanNameTheFileThatTheyAreFor(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		importRecords(w, "a.csv", "id,input\n1,One\n2,Two\n")
		importRecords(w, "b.csv", "id,input\n1,Uno\n")
		options := importer.Options{Mapping: records.Mapping{Labels: []records.Label{{Field: "ok"}}, LabelsFor: "b.csv"}}
		result := Must(importer.Run(t.Context(), w.Lead.Client, strings.NewReader("id,ok\n1,yes\n2,no\n"), options))(t)
		Contains(t, fmt.Sprint(result.Problems), `no record with the id "2" has been imported here from b.csv`)
		scores := w.AllScores(domain.ScoreQuery{})
		Equal(t, "the scores", []any{len(scores), scores[0].TraceID}, []any{1, w.List(w.Lead, domain.Filter{Q: "Uno"})[0]})
	})
}

func TestAnImportSaysWhatItFoundThereAndWhatItReplaced(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		ok := records.Label{Field: "ok"}
		Equal(t, "at first", importRecords(w, "a.csv", "input,ok\nOne,yes\nTwo,yes\n", ok).Overlaps(), nil)
		Equal(t, "later", importRecords(w, "b.csv", "input,ok\nOne,no\nTwo,yes\nThree,no\n", ok).Overlaps(),
			[]string{"2 spans there already", "1 score there already", "1 earlier score replaced"})
	})
}

func TestAnArchiveOfImportedTracesKeepsBothMarksUnderOneKey(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		first := importRecords(w, "a.csv", "input\nOne\n")
		archive := w.Call(w.Lead, "GET /api/export?format=jsonl", "").Body
		w.Pass(apitest.Retention + time.Second)
		second := importRecords(w, "all.jsonl", string(archive))
		Equal(t, "found by each", []int{len(w.List(w.Lead, first.Filter)), len(w.List(w.Lead, second.Filter))}, []int{1, 1})
		again := string(w.Call(w.Lead, "GET /api/export?format=jsonl", "").Body)
		Equal(t, "marks", strings.Count(again, domain.ImportKey), 1)
	})
}

func TestRatingsGiveTheirCriterionTheirRange(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		file := "input,All Stars,Steps Taken\n" + strings.Repeat("a,1,1\nb,3.5,4\nc,5,6\n", 7)
		importRecords(w, "a.csv", file, records.Label{Field: "All Stars"}, records.Label{Field: "Steps Taken"})
		criteria := Must(w.Lead.Criteria(t.Context()))(t).Criteria
		Equal(t, "the ranges", apitest.AsJSON([]any{criteria[0].Min, criteria[0].Max, criteria[1].Max}), "[1,5,null]")
	})
}

func TestLabelsAreHeldToTheProjectsCriteria(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		categories := []domain.CriterionCategory{{Value: "good"}, {Value: "bad"}}
		Must(w.Lead.SetCriterion(t.Context(), "verdict",
			domain.CriterionRule{DataType: domain.Categorical, Title: new("How was it?"), Categories: categories}))(t)
		Must(w.Lead.SetCriterion(t.Context(), "safe", domain.CriterionRule{DataType: domain.Boolean}))(t)
		result := importRecords(w, "a.csv", "input,How was it?,safe,when\na,Good,1,2026-01-01\nb,meh,0,2199-01-01\n",
			records.Label{Field: "How was it?"}, records.Label{Field: "safe", TimeField: "when"})
		Contains(t, fmt.Sprint(result.Problems), "row 3 the score verdict was left out: value for verdict must be one of",
			"row 3 the score safe was left out: created_at must be between")
		scores := w.AllScores(domain.ScoreQuery{})
		Equal(t, "the values", []any{len(scores), scores[0].Value, scores[1].Value},
			[]any{2, domain.Category("good"), domain.Bool(true)})
	})
}

func TestNothingIsStoredByADryRunOrWithoutAdmin(t *testing.T) {
	apitest.InWorlds(t, func(t *testing.T, w *apitest.World) {
		options := importer.Options{Mapping: records.Mapping{Labels: []records.Label{relevance}}}
		_, err := importer.Run(t.Context(), w.Writer("Script").Client, strings.NewReader(reviewSheet), options)
		Equal(t, "being forbidden", domain.HasCode(err, domain.Forbidden), true)
		options.DryRun = true
		result := Must(importer.Run(t.Context(), w.Lead.Client, strings.NewReader(reviewSheet), options))(t)
		Equal(t, "the result", result.Describe(), "2 spans in 2 traces and 3 scores")
		Equal(t, "what is stored",
			len(w.List(w.Lead, domain.Filter{}))+len(Must(w.Lead.Criteria(t.Context()))(t).Criteria), 0)
	})
}

func TestAPreviewOfAFilesStartLeavesOutTheCutRow(t *testing.T) {
	options := importer.Options{Mapping: records.Mapping{Labels: []records.Label{relevance}}, IsCut: true}
	whole := Gzip([]byte(reviewSheet))
	for _, start := range [][]byte{[]byte(reviewSheet[:len(reviewSheet)-25]), whole[:len(whole)-20]} {
		preview := importer.Look(t.Context(), bytes.NewReader(start), options)
		row := preview.Rows[0]
		Equal(t, "the preview", []any{len(preview.Problems), len(preview.Rows), row.Input, row.Output, len(row.Scores)},
			[]any{0, 1, "Open?", "Yes", 2})
	}
}

func TestOnlyAPreviewReadsPartOfALogThatIsNewestFirst(t *testing.T) {
	const log = "session,time,role,text,stars\n" +
		"a,2026-06-17 10:03,bot,No,1\na,2026-06-17 10:02,user,Refund?,\n" +
		"a,2026-06-17 10:01,bot,Hello,5\na,2026-06-17 10:00,user,Hi there,\n"
	start := log[:len(log)-5]
	options := importer.Options{Mapping: records.Mapping{Labels: []records.Label{{Field: "stars"}}}}

	w := apitest.NewWorld(t, SQLite)
	broken := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
	result := Must(importer.Run(t.Context(), w.Lead.Client, broken, options))(t)
	Equal(t, "what is stored", result.Describe(), "nothing")
	Contains(t, fmt.Sprint(result.Problems), "not oldest first", "cut off")

	options.IsCut = true
	preview := importer.Look(t.Context(), strings.NewReader(start), options)
	row := preview.Rows[0]
	Equal(t, "the preview", []any{len(preview.Problems), len(preview.Rows), row.Input, row.Output, len(row.Scores)},
		[]any{0, 1, "Refund?", "No", 1})
}

func TestACategoryHasOneSpelling(t *testing.T) {
	w := apitest.NewWorld(t, SQLite)
	values := func(name string) (texts []string) {
		for _, score := range w.AllScores(domain.ScoreQuery{Name: name}) {
			texts = append(texts, score.Value.Text)
		}
		return slices.Sorted(slices.Values(texts))
	}
	ann := records.Label{Name: "How good", Field: "ann"}
	bob := records.Label{Name: "How good", Field: "bob"}
	importRecords(w, "a.csv", "input,ann,bob\nOne,Good,good\nTwo,Bad, BAD \n", ann, bob)
	Equal(t, "the first in the file", values("how_good"), []string{"Bad", "Bad", "Good", "Good"})
	Equal(t, "the criterion's categories", len(Must(w.Lead.Criteria(t.Context()))(t).Criteria[0].Categories), 2)

	w.Chats(1, 1)
	w.Score(w.Lead, 1, "ok", "Maybe")
	importRecords(w, "b.csv", "input,ok\na,yes\nb,maybe\nc,YES\n", records.Label{Field: "ok"})
	Equal(t, "the project's", values("ok"), []string{"Maybe", "Maybe", "yes", "yes"})

	w.Score(w.Reviewer("Reviewer A"), 1, "ok", "MAYBE")
	archive := w.Call(w.Lead, "GET /api/export?format=jsonl", "").Body
	w = w.NewOrg("other")
	importRecords(w, "all.jsonl", string(archive))
	Equal(t, "an archive's", values("ok"), []string{"MAYBE", "Maybe", "Maybe", "yes", "yes"})
}

func TestANameHasOneSpelling(t *testing.T) {
	w := apitest.NewWorld(t, SQLite)
	w.Chats(1, 1)
	w.Score(w.Lead, 1, "Tone", "warm")
	importRecords(w, "a.csv", "input,ann,bob,cy,TONE\nOne,yes,no,yes,curt\n",
		records.Label{Name: "correct", Field: "ann"}, records.Label{Name: "CORRECT ", Field: "bob"},
		records.Label{Name: "Correct?", Field: "cy"}, records.Label{Field: "TONE"})
	counts := map[string]int{}
	for _, score := range w.AllScores(domain.ScoreQuery{}) {
		counts[score.Name]++
	}
	Equal(t, "the scores of each name", counts, map[string]int{"correct": 3, "Tone": 2})
}

func TestEveryFieldOfAnInputCounts(t *testing.T) {
	w := apitest.NewWorld(t, SQLite)
	for file, each := range map[string]struct {
		input []string
		want  string
	}{
		"instruction,input,output\nShout,Hi,HI\n":        {nil, "instruction: Shout, input: Hi"},
		"instruction,input,output\nName a colour,,Red\n": {nil, "Name a colour"},
		"text,language,output\nHi,French,Salut\n":        {[]string{"text", "language"}, "text: Hi language: French"},
	} {
		options := importer.Options{Mapping: records.Mapping{Input: each.input}}
		result := Must(importer.Run(t.Context(), w.Lead.Client, strings.NewReader(file), options))(t)
		trace := Must(w.Lead.Traces(t.Context(), domain.TraceQuery{Filter: result.Filter}))(t).Traces[0]
		Equal(t, file, *trace.InputPreview, each.want)
	}
}

func TestANumberToFilterByKeepsItsSpelling(t *testing.T) {
	w := apitest.NewWorld(t, SQLite)
	ok := records.Label{Field: "ok", AuthorField: "rater"}
	importRecords(w, "a.jsonl", `{"id": 3.0, "input": "One", "version": 2.0, "tags": [1.10], "ok": 1.0, "rater": 7.0}
		{"id": 4, "input": "Two", "version": 2, "ok": true, "rater": 7}`, ok)
	again := importRecords(w, "a.csv", "id,input,version,tags,ok,rater\n3,One,2.0,[1.10],1.0,7.0\n4,Two,2,,yes,7\n", ok)
	Equal(t, "the CSV copy", again.Overlaps(), []string{"2 spans there already", "2 scores there already"})
	one := w.List(w.Lead, domain.Filter{Q: "One"})
	for _, query := range []map[string][]string{{"version": {"2.0"}}, {"tag": {"1.10"}}} {
		Equal(t, fmt.Sprint(query), w.List(w.Lead, domain.DecodeFilter(query)), one)
	}
}
