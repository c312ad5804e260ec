package downloads_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/importer"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestMain(m *testing.M) { Run(m) }

var ctx = context.Background()

// theTrace is the one that the files in testdata tell of.
const theTrace = "0af7651916cd43dd8448eb211c80319c"

func sample(t Failer, name string) []byte {
	return Must(os.ReadFile(filepath.Join("testdata", name)))(t)
}

func tryImport(t Failer, w *World, file []byte) importer.Result {
	return Must(importer.Run(ctx, w.Lead.Client, bytes.NewReader(file), importer.Options{}))(t)
}

// importWhole fails the test if anything is left out.
func importWhole(t Failer, w *World, file []byte) importer.Result {
	t.Helper()
	result := tryImport(t, w, file)
	Equal(t, "problems", result.Problems, nil)
	return result
}

func TestTheSmallestDownloadOfEachToolIsOneSpan(t *testing.T) {
	w := NewWorld(t, SQLite)
	for _, file := range Must(filepath.Glob("testdata/smallest-*"))(t) {
		result := importWhole(t, w, sample(t, filepath.Base(file)))
		found := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: result.Filter}))(t).Traces
		Equal(t, file, []any{len(found), found[0].SpanCount, *found[0].InputPreview}, []any{1, 1, "Is the pool open?"})
	}
}

// saidOf describes each score, correction and note of a trace on a line.
func saidOf(w *World, trace domain.TraceDetail) (lines []string) {
	add := func(author domain.Author, span *string, at time.Time, what string) {
		for _, row := range trace.Spans {
			if row.ID == domain.OrZero(span) {
				what += " on " + row.Name
			}
		}
		lines = append(lines, fmt.Sprintf("%s (%s), %s: %s", author.Name, author.Kind, at.Format("Jan 2"), what))
	}
	for _, score := range w.AllScores(domain.ScoreQuery{}) {
		what := strings.TrimSpace(score.Name + "=" + score.Value.JSON() + " " + domain.OrZero(score.Comment))
		if score.SessionID != nil {
			what += " on " + *score.SessionID
		}
		add(score.Author, score.SpanID, score.CreatedAt, what)
	}
	for _, correction := range Must(w.Lead.Annotations(ctx, trace.Trace.ID))(w.T).Corrections {
		add(correction.Author, correction.SpanID, correction.UpdatedAt, "should be "+correction.Text)
	}
	notes := DataOf[domain.Notes](w.T, w.Call(w.Lead, "GET /api/traces/"+trace.Trace.ID+"/notes", ""))
	for _, note := range notes.Notes {
		add(note.Author, note.SpanID, note.CreatedAt, "notes "+note.Text)
	}
	slices.Sort(lines)
	return lines
}

var saidInLangfuse = []string{
	"Langfuse API (2) (machine), Mar 2: thumbs=0",
	"Langfuse API (machine), Mar 2: thumbs=1",
	"Langfuse evaluator (machine), Mar 2: solved=0.5 on visit-7",
	`Langfuse evaluator (machine), Mar 2: tone="curt" on chat`,
	"Langfuse user u1 (person), Mar 2: correct=true Matches the sign.",
	"Langfuse user u1 (person), Mar 2: notes remark: Say which day.",
	"Langfuse user u1 (person), Mar 3: should be Until eight tonight.",
}

var samples = []struct {
	file, format string
	said         []string
}{
	{"jaeger.json", "Jaeger", nil},
	{"tempo.json", "Tempo", nil},
	{"tempo-v2.json", "Tempo", nil},
	{"langfuse.json", "Langfuse", saidInLangfuse},
	{"langfuse-newest.json", "Langfuse", saidInLangfuse},
	{"langfuse-table.jsonl", "Langfuse", saidInLangfuse},
	{"langsmith.jsonl", "LangSmith", []string{
		`LangSmith evaluator (machine), Mar 2: tone="curt" on chat`,
		"LangSmith evaluator (machine), Mar 2: tone_score=0 on chat",
		"Reviewer A (person), Mar 2: correct=true Matches the sign.",
		"Reviewer A (person), Mar 3: should be Until eight tonight.",
	}},
	{"langsmith-nested.json", "LangSmith", []string{
		"LangSmith summary (machine), Mar 1: thumbs=0.5 The mean of 2 scores.",
		`LangSmith summary (machine), Mar 1: topic="hours"`,
	}},
	{"langsmith-halves.jsonl", "LangSmith", nil},
	{"phoenix-cli.json", "Phoenix", []string{
		"Phoenix evaluator (machine), Mar 2: tone=0.25 on chat",
		`Phoenix user u1 (person), Mar 2: correct="yes" Matches the sign.`,
	}},
	{"phoenix.json", "Phoenix", []string{
		"Phoenix evaluator (machine), Mar 2: tone=0.25 on chat",
		`Phoenix user u1 (person), Mar 2: correct="yes" Matches the sign.`,
		"Phoenix user u1 (person), Mar 2: correct_score=1",
		"Phoenix user u1 (person), Mar 2: notes Say which day.",
	}},
	{"phoenix-frame.jsonl", "Phoenix", nil},
}

func TestEachDownloadReadsAsTheSameConversation(t *testing.T) {
	server := NewWorld(t, SQLite)
	for _, download := range samples {
		t.Run(download.file, func(t *testing.T) {
			w := server.NewOrg(download.file)
			w.T = t
			result := importWhole(t, w, sample(t, download.file))
			Equal(t, "format", result.Format, download.format)
			detail := Must(w.Lead.WholeTrace(ctx, theTrace))(t)
			checkTheTrace(t, w, detail)
			Equal(t, "what was said", saidOf(w, detail), download.said)

			again := importWhole(t, w, sample(t, download.file))
			Equal(t, "scores that were there already", again.KnownScores, result.Scores)
			Equal(t, "the trace, imported again", Must(w.Lead.WholeTrace(ctx, theTrace))(t), detail)
			Equal(t, "what was said, imported again", saidOf(w, detail), download.said)
		})
	}
}

func checkTheTrace(t *testing.T, w *World, detail domain.TraceDetail) {
	trace := detail.Trace
	Equal(t, "texts",
		[]string{trace.Name, *trace.InputPreview, *trace.OutputPreview, *trace.SessionID, *trace.UserID},
		[]string{"front-desk", "Is the pool open?", "Until eight.", "visit-7", "guest-3"})
	Equal(t, "start", trace.StartedAt, time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC))
	Equal(t, "duration, spans, errors and tokens",
		[]int64{trace.DurationUS, int64(trace.SpanCount), int64(trace.ErrorCount), trace.InputTokens, trace.OutputTokens},
		[]int64{2_000_000, 3, 1, 30, 4})
	spans := map[string]domain.Span{}
	for _, row := range detail.Spans {
		spans[row.Name] = Must(w.Lead.Span(ctx, theTrace, row.ID))(t)
	}
	call := spans["chat"]
	Equal(t, "the model call",
		[]any{call.Kind, *call.Model, *call.ParentID},
		[]any{domain.KindGeneration, "small-1", spans["front-desk"].ID})
	if call.Input != nil {
		CheckContent(t, call.Input, []string{"user"}, []string{"Is the pool open?"})
	}
	tool := spans["opening_hours"]
	Equal(t, "the tool",
		[]any{tool.Kind, string(tool.Input.Value), tool.Failed(), *tool.StatusMessage},
		[]any{domain.KindTool, `{"place":"pool"}`, true, "timed out"})
}

func TestALangfuseTraceKeepsItsTagsAndItsOwnAnswer(t *testing.T) {
	w := NewWorld(t, SQLite)
	importWhole(t, w, sample(t, "langfuse.json"))
	filter := domain.DecodeFilter(map[string][]string{"tag": {"spa"}, "version": {"v2"}, "attr": {"floor=3"}})
	Equal(t, "by tag, release and metadata", w.List(w.Lead, filter), []string{theTrace})

	result := importWhole(t, w, []byte(`{"id":"order 12","timestamp":"2026-03-01T09:00:00Z","name":"shop",
		"input":"Hello","output":"Shown to the user","observations":[{"id":"x","traceId":"order 12","type":"SPAN",
		"startTime":"2026-03-01T09:00:00Z","output":{"internal":true}}]}`))
	trace := Must(w.Lead.Traces(ctx, domain.TraceQuery{Filter: result.Filter}))(t).Traces[0]
	Equal(t, "a trace that differs from its observation",
		[]any{trace.Name, trace.SpanCount, *trace.OutputPreview}, []any{"shop", 2, "Shown to the user"})
	byOldID := domain.Filter{Attr: []string{"langfuse.trace.id=order 12"}}
	Equal(t, "by the id that it had", w.List(w.Lead, byOldID), []string{trace.ID})
}

func TestALangfuseCategoryIsOneScore(t *testing.T) {
	w := NewWorld(t, SQLite)
	importWhole(
		t,
		w,
		[]byte(`{"id":"t","timestamp":"2026-03-01T09:00:00Z","name":"shop","input":"Hello","observations":[],
		"scores":[{"id":"s","traceId":"t","name":"tone","dataType":"CATEGORICAL","stringValue":"warm","value":2}]}`),
	)
	scores := w.AllScores(domain.ScoreQuery{})
	Equal(t, "the scores", []any{len(scores), scores[0].Name, scores[0].Value}, []any{1, "tone", domain.Category("warm")})
}

func TestACommentTooLongForAScoreIsKeptWholeAsANote(t *testing.T) {
	w := NewWorld(t, SQLite)
	long := strings.Repeat("é", 3000)
	importWhole(t, w, bytes.Replace(sample(t, "langsmith.jsonl"), []byte("Matches the sign."), []byte(long), 1))
	said := strings.Join(saidOf(w, Must(w.Lead.WholeTrace(ctx, theTrace))(t)), "\n")
	Contains(t, said, "correct=true "+strings.Repeat("é", 1999)+"…", "notes correct: "+long)
}

func TestWhatIsWrongIsNamedAndTheRestGoesIn(t *testing.T) {
	w := NewWorld(t, SQLite)
	run := func(id, start string) string {
		return `{"id":"` + id + `","run_type":"chain","name":"ask","start_time":"` + start + `"}` + "\n"
	}
	const fine = "2026-03-01T09:00:00"
	result := tryImport(t, w, []byte(run("a", fine)+
		`{"id":"b","run_type":"cha`+"\n"+
		run("c", "yesterday")+
		"\n"+
		`{"question":"Hello?"}`+"\n"+
		run("d", fine)+
		`{"run_id":"absent","key":"correct","score":1,"feedback_source":{}}`+"\n"+
		`{"id":"e",`))
	Equal(t, "traces", result.Traces, 2)
	problems := map[string]string{}
	for _, problem := range result.Problems {
		problems[problem.Place.String()] = problem.Message
	}
	Equal(t, "problems", len(problems), 5)
	Contains(t, problems["line 2"], "not valid JSON")
	Contains(t, problems["line 3"], `the span "c" was left out: start_time is not a time: "yesterday"`)
	Contains(t, problems["line 5"], "not something that LangSmith gives out")
	Contains(t, problems["line 7"], "the score correct was left out", "there is no trace")
	Contains(t, problems["line 8"], "it ends too soon")
}
