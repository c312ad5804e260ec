package downloads_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/testkit/captures"
)

func export(w *World, query string) []byte { return w.Call(w.Lead, "GET /api/export?"+query, "").Body }

// ofTheProject matches what an import doesn't keep: the ids of authors, that they
// could sign in, when traces were received, and the mark that says where they came from.
var ofTheProject = regexp.MustCompile(`key_[0-9a-f]{20}|,"(former|imported)":true|"received_at":"[^"]*"` +
	`|,?"divergent.import":"\w+"`)

func withoutProject(reply []byte) string { return ofTheProject.ReplaceAllString(string(reply), "") }

// linesOf gives an export's lines without their spans, in an order that doesn't depend on arrival.
func linesOf(w *World) []string {
	return slices.Sorted(strings.Lines(withoutProject(export(w, "no_spans=true"))))
}

// csvRowsOf gives the CSV export's rows, sorted, without the columns that an import doesn't keep.
func csvRowsOf(t Failer, w *World) (rows []string) {
	file := bytes.TrimPrefix(export(w, "format=csv"), []byte("\ufeff"))
	records := Must(csv.NewReader(bytes.NewReader(file)).ReadAll())(t)
	for _, cells := range records[1:] {
		cells[slices.Index(records[0], "received_at")] = ""
		cells[slices.Index(records[0], "author_id")] = ""
		rows = append(rows, AsJSON(cells))
	}
	return slices.Sorted(slices.Values(rows))
}

func TestEverySpanOfEveryLibrarySurvivesTheRoundTrip(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, capture := range captures.All(t) {
			w.SendCapture(t, w.Lead.Secret, capture)
		}
		other := w.NewOrg("other")
		Equal(t, "format", importWhole(t, other, export(w, "")).Format, "Divergent")
		Equal(t, "the export", linesOf(other), linesOf(w))
		Equal(t, "the order", other.List(other.Lead, domain.Filter{}), w.List(w.Lead, domain.Filter{}))
		for _, trace := range w.List(w.Lead, domain.Filter{}) {
			for _, span := range Must(w.Lead.WholeTrace(ctx, trace))(t).Spans {
				read := func(from *World) string {
					return withoutProject(from.Call(from.Lead, "GET /api/traces/"+trace+"/spans/"+span.ID, "").Body)
				}
				Equal(t, "the span", read(other), read(w))
			}
		}
	})
}

// scene is a project in which people do things at random.
type scene struct {
	*World
	t      *rapid.T
	actors []Actor
	traces int
	notes  []domain.Note
}

var (
	texts  = rapid.StringMatching(`[a-c"\\é😀<\n]{0,8}x`)
	values = map[string][]any{"correct": {true, false}, "stars": {1, 2, 4.5, 5}, "tone": {"warm", "cold"}}
	names  = []string{"correct", "stars", "tone"}
)

func pick[T any](s *scene, what string, from []T) T { return rapid.SampledFrom(from).Draw(s.t, what) }

func (s *scene) trace() uint64 { return rapid.Uint64Range(1, uint64(s.traces)).Draw(s.t, "trace") }

func sessionOf(trace uint64) string { return fmt.Sprint("visit ", trace%2) }

func newScene(t *rapid.T, w *World) *scene {
	s := &scene{World: w, t: t, traces: rapid.IntRange(2, 5).Draw(t, "traces")}
	s.actors = []Actor{w.Lead, w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B"), w.Judge("Judge")}
	for number := range uint64(s.traces) {
		span := Chat(number+1, texts.Draw(t, "question"), texts.Draw(t, "answer"))
		span.Attributes["session.id"] = sessionOf(number + 1)
		w.SendSpans(span)
	}
	return s
}

func (s *scene) judgement(trace uint64) domain.Judgement {
	name := pick(s, "name", names)
	judgement := domain.Judgement{Name: name, Value: ValueOf(pick(s, "value", values[name]))}
	judgement.Comment = pick(s, "comment", []string{"", texts.Draw(s.t, "text")})
	switch pick(s, "part", []string{"trace", "trace", "span", "session"}) {
	case "span":
		judgement.SpanID = SpanID(1)
	case "session":
		judgement.SessionID = sessionOf(trace)
	}
	return judgement
}

// act does one thing. The server may refuse it, as it does a score that no longer fits its criterion.
func (s *scene) act() {
	s.Elapsed.Add(int64(time.Hour))
	by := pick(s, "actor", s.actors)
	trace := s.trace()
	id := TraceID(trace)
	span := pick(s, "span", []string{"", SpanID(1)})
	switch pick(
		s,
		"act",
		[]string{"score", "score", "score", "rule", "correct", "prefer", "note", "criterion", "abstain"},
	) {
	case "score":
		_, _ = by.SetScore(ctx, id, s.judgement(trace))
	case "rule":
		_, _ = s.Lead.SetRuling(ctx, id, s.judgement(trace))
	case "correct":
		Must(by.SetCorrection(ctx, id, domain.NewCorrection{SpanID: span, Text: texts.Draw(s.t, "text")}))(s.t)
	case "prefer":
		s.prefer(by, trace)
	case "note":
		s.note(by, id, span)
	case "criterion":
		rule := domain.CriterionRule{DataType: domain.Numeric, Max: new(4.0), Title: new(texts.Draw(s.t, "title"))}
		Must(s.Lead.SetCriterion(ctx, "stars", rule))(s.t)
	case "abstain":
		queue := s.Queue(domain.QueueChange{Name: new(domain.NewID("queue"))}, id)
		s.Submit(s.actors[1], queue, s.Claim(s.actors[1], queue), nil)
	}
}

func (s *scene) prefer(by Actor, trace uint64) {
	other := s.trace()
	if other == trace {
		return
	}
	value := pick(s, "side", []string{"a", "b", "tie"})
	s.Prefer(by, trace, other, value)
	if rapid.Bool().Draw(s.t, "ruled") {
		path := "PUT /api/pairs/" + TraceID(trace) + "/" + TraceID(other) + "/rulings"
		DataOf[any](s.t, s.Call(s.Lead, path, `{"name":"better","value":"`+value+`"}`))
	}
}

func (s *scene) note(by Actor, trace, span string) {
	note := domain.NewNote{SpanID: span, Text: texts.Draw(s.t, "text")}
	note.Modes = pick(s, "modes", [][]string{nil, {"Made up"}, {"Rude", "Made up"}})
	note.Key = pick(s, "key", []string{"", "mine"})
	if len(s.notes) > 0 && rapid.Bool().Draw(s.t, "replies") {
		answered := pick(s, "answered", s.notes)
		trace = answered.TraceID
		note.ReplyTo = answered.ID
	}
	s.notes = append(s.notes, Must(by.AddNote(ctx, trace, note))(s.t))
}

// figuresOf gives the audit's figures with every list sorted, since some are in the order of authors' ids.
func figuresOf(t Failer, w *World, name string) any {
	var figures any
	Check(
		t,
		json.Unmarshal([]byte(withoutProject(w.Call(w.Lead, "GET /api/audit/figures?name="+name, "").Body)), &figures),
	)
	return sorted(figures)
}

func sorted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = sorted(field)
		}
	case []any:
		for i, item := range value {
			value[i] = sorted(item)
		}
		slices.SortFunc(value, func(a, b any) int { return strings.Compare(AsJSON(a), AsJSON(b)) })
	}
	return value
}

func TestLogRecordsSurviveTheRoundTrip(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Span{Trace: 1, ID: 1, Name: "chat"})
		logs := `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":"` + TraceID(1) + `","spanId":"` + SpanID(1) +
			`","eventName":"gen_ai.user.message","body":{"kvlistValue":{"values":[` +
			`{"key":"content","value":{"stringValue":"Is the pool open?"}}]}}}]}]}]}`
		importWhole(t, w, []byte(logs))
		other := w.NewOrg("other")
		Equal(t, "log events", importWhole(t, other, export(w, "")).LogEvents, 1)
		CheckContent(t, other.Span(1, 1).Input, []string{"user"}, []string{"Is the pool open?"})
	})
}

func TestAnExportImportsAsTheSameProject(t *testing.T) {
	InWorlds(t, func(t *testing.T, server *World) {
		rapid.Check(t, func(t *rapid.T) {
			w := server.NewOrg(domain.NewID("org"))
			s := newScene(t, w)
			for range rapid.IntRange(5, 30).Draw(t, "acts") {
				s.act()
			}
			archive := export(w, "")
			lines := linesOf(w)

			other := server.NewOrg(domain.NewID("org"))
			counts := importWhole(t, other, archive)
			Equal(t, "the spans, and those there already", []int{counts.Spans, counts.KnownSpans}, []int{s.traces, 0})
			Equal(t, "the export", linesOf(other), lines)
			Equal(t, "the CSV export", csvRowsOf(t, other), csvRowsOf(t, w))
			again := string(export(other, ""))
			Equal(
				t,
				"authors marked as imported",
				strings.Count(again, `"imported":true`),
				strings.Count(again, `"author":{`),
			)
			for _, name := range append(names, "better") {
				Equal(t, "the figures of "+name, figuresOf(t, other, name), figuresOf(t, w, name))
			}
			Equal(t, "the criteria", Must(other.Lead.Criteria(ctx))(t), Must(w.Lead.Criteria(ctx))(t))
			disputed := func(in *World) []string {
				return slices.Sorted(slices.Values(in.List(in.Lead, domain.Filter{Disputed: true})))
			}
			Equal(t, "the disputes", disputed(other), disputed(w))

			for _, into := range []*World{w, other} {
				result := importWhole(t, into, archive)
				Equal(t, "scores that were there already", result.KnownScores, result.Scores)
				Equal(t, "the export, after importing it again", linesOf(into), lines)
			}
		})
	})
}

func TestANarrowExportBringsTheOtherTracesThatItNeeds(t *testing.T) {
	w := NewWorld(t, SQLite)
	for trace := range uint64(4) {
		span := Chat(trace+1, "question", "answer")
		span.Attributes["session.id"] = sessionOf(trace + 1)
		w.SendSpans(span)
	}
	w.Prefer(w.Lead, 4, 2, "a")
	judgement := domain.Judgement{Name: "better", Value: domain.Bool(true), SessionID: sessionOf(3)}
	Must(w.Lead.SetScore(ctx, TraceID(3), judgement))(t)
	for _, query := range []string{"name=better", "name=better&no_spans=true"} {
		other := w.NewOrg(query)
		result := importWhole(t, other, export(w, query))
		Equal(t, query, []int{result.Traces, result.Scores, result.Others["preference"]}, []int{4, 1, 1})
	}
}

func TestAuthorsOfOneNameStayApartAndANewerArchiveWins(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		left := w.Reviewer("Reviewer A")
		w.Score(left, 1, "stars", 1)
		Equal(t, "revoking", w.Call(w.Lead, "DELETE /api/keys/"+left.ID, "").Status, 200)
		joined := w.Reviewer("Reviewer A")
		w.Score(joined, 1, "stars", 2)
		older := export(w, "")
		w.Pass(time.Hour)
		w.Score(joined, 1, "stars", 3)

		other := w.NewOrg("other")
		for _, archive := range [][]byte{older, export(w, ""), older} {
			importWhole(t, other, archive)
		}
		var said []string
		for _, score := range other.AllScores(domain.ScoreQuery{}) {
			said = append(said, score.Author.Name+": "+score.Value.String())
		}
		Equal(t, "scores", said, []string{"Reviewer A: 1", "Reviewer A (2): 3"})
	})
}

func TestTheSampleDataKeepsItsMarkAndItsFigures(t *testing.T) {
	w := NewWorld(t, SQLite)
	DataOf[any](t, w.Call(w.Lead, "POST /api/sample", ""))
	other := w.NewOrg("other")
	importWhole(t, other, export(w, ""))
	Equal(t, "the export", linesOf(other), linesOf(w))
	Equal(t, "the CSV export", csvRowsOf(t, other), csvRowsOf(t, w))
	for _, usage := range DataOf[domain.NameUsages](t, w.Call(w.Lead, "GET /api/audit/names", "")).Names {
		Equal(t, usage.Name, figuresOf(t, other, usage.Name), figuresOf(t, w, usage.Name))
	}
}

func TestAnswersToGoldItemsStayOutOfTheFigures(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		score := w.Score(w.Lead, 1, "correct", true)
		onGold := bytes.Replace(export(w, ""), []byte(`"otlp"`), []byte(`"gold_answers":["`+score.ID+`"],"otlp"`), 1)
		other := w.NewOrg("other")
		importWhole(t, other, onGold)
		Contains(t, string(export(other, "")), `"gold_answers":["`+score.ID+`"]`)
		Lacks(t, string(export(other, "no_spans=true")), "gold_answers")
		Lacks(t, string(other.Call(other.Judge("Judge"), "GET /api/export", "").Body), "gold_answers")
	})
}

func TestAnExportWithoutSpansIsMadeFromItsContent(t *testing.T) {
	w := NewWorld(t, SQLite)
	result := importWhole(t, w, sample(t, "divergent-released.jsonl"))
	Equal(t, "counts", result.Describe(), "2 spans in 1 trace, 2 scores, 1 correction and 1 ruling")
	trace := Must(w.Lead.WholeTrace(ctx, theTrace))(t).Trace
	Equal(t, "texts",
		[]string{trace.Name, *trace.InputPreview, *trace.OutputPreview, *trace.SessionID, *trace.UserID},
		[]string{"front-desk", "Is the pool open?", "Until eight.", "visit-7", "guest-3"})

	w = w.NewOrg("with the original")
	w.SendCapture(t, w.Lead.Secret, captures.Named(t, "langfuse-agent-rag-split"))
	snapshot := export(w, "no_spans=true")
	before := export(w, "")
	importWhole(t, w, snapshot)
	Equal(t, "the original", string(export(w, "")), string(before))

	other := w.NewOrg("without it")
	importWhole(t, other, snapshot)
	var got, want domain.ExportRow
	Check(t, json.Unmarshal(export(other, "no_spans=true"), &got))
	Check(t, json.Unmarshal(snapshot, &want))
	Equal(t, "content and facts",
		AsJSON([]any{got.Input, got.Output, got.TraceFacts}), AsJSON([]any{want.Input, want.Output, want.TraceFacts}))
}
