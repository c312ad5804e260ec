package scores_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestAnAuthorHasOneScorePerNameAndTarget(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		judge := w.Judge("Judge")
		path := "/api/traces/" + w.Chats(1, 1)[0] + "/scores"
		put := func(by Actor, body string, status int) domain.Score {
			t.Helper()
			reply := w.Call(by, "PUT "+path, body)
			Equal(t, body, reply.Status, status)
			return DataOf[domain.Score](t, reply)
		}
		first := put(a, `{"name":"tone","value":0.1,"comment":"flat","span_id":null}`, 201)
		w.Pass(time.Minute)
		Equal(t, "replaced", put(a, `{"name":"tone","value":"warm","data_type":"categorical"}`, 200), domain.Score{
			ID: first.ID, TraceID: TraceID(1), Name: "tone", DataType: "categorical", Value: domain.Category("warm"),
			Source: "human", Author: a.Author, CreatedAt: Epoch, UpdatedAt: w.Now(),
		})
		long := fmt.Sprintf(`{"name":"%s","value":"%s","comment":"%s"}`, strings.Repeat("a", 64),
			strings.Repeat("😀", 128), strings.Repeat("😀", 2000))
		onSpan := put(a, `{"name":"tone","value":-1.7976931348623157e308,"span_id":"`+SpanID(1)+`"}`, 201)
		judged := put(judge, `{"name":"tone","value":false}`, 201)
		longest := put(a, long, 201)
		Equal(t, "a machine's source", judged.Source, "api")
		Equal(t, "as stored", w.AllScores(domain.ScoreQuery{Limit: 1, Trace: TraceID(1)})[1:],
			[]domain.Score{onSpan, judged, longest})
		Equal(t, "by name and author", w.AllScores(domain.ScoreQuery{Name: "tone", Author: "judge"}),
			[]domain.Score{judged})
		Equal(t, "by name", len(w.AllScores(domain.ScoreQuery{Name: "tone", Limit: 2})), 3)
		Contains(t, string(w.Call(w.Lead, "GET /api/scores?trace="+TraceID(9), "").Body), `"scores":[],"next":null`)
		Equal(t, "names in use", len(Must(a.ScoreNames(ctx))(t).Names), 2)

		Refused(t, w.Call(a, "PUT "+path, `{"name":"a","value":1,"span_id":"`+SpanID(9)+`"}`), 404, domain.NotFound,
			"exporter may not have sent it yet")
		Refused(t, w.Call(a, "PUT /api/traces/"+TraceID(9)+"/scores", `{"name":"a","value":1}`), 404, domain.NotFound,
			"exporter may not have sent it yet")

		Refused(t, w.Call(a, "DELETE "+path+"/"+judged.ID, ""), 403, domain.Forbidden, "traces:write")
		Equal(t, "through another trace", CodeOf(a.DeleteScore(ctx, w.Chats(2, 2)[0], first.ID)), domain.NotFound)
		Equal(t, "one's own", Must(a.DeleteScore(ctx, TraceID(1), first.ID))(t).Deleted, first.ID)
		Equal(t, "again", CodeOf(a.DeleteScore(ctx, TraceID(1), first.ID)), domain.NotFound)
		Equal(t, "by a judge", CodeOf(judge.DeleteScore(ctx, TraceID(1), onSpan.ID)), domain.Forbidden)
		Must(w.Writer("Script").DeleteScore(ctx, TraceID(1), onSpan.ID))(t)
		Equal(t, "left", w.AllScores(domain.ScoreQuery{}), []domain.Score{judged, longest})
	})
}

func TestATraceHolds200Scores(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		trace := w.Chats(1, 1)[0]
		var writers sync.WaitGroup
		var limited atomic.Int64
		for writer := range 6 {
			writers.Go(func() {
				for i := range 35 {
					if CodeOf(
						w.Lead.SetScore(ctx, trace, domain.Judgement{Name: fmt.Sprint("s", writer*35+i), Value: domain.Number(1)}),
					) == domain.ScoreLimit {
						limited.Add(1)
					}
				}
			})
		}
		writers.Wait()
		scores := w.AllScores(domain.ScoreQuery{})
		Equal(t, "stored and refused", []int{len(scores), int(limited.Load())}, []int{200, 10})
		Equal(t, "the default page", len(Must(w.Lead.Scores(ctx, domain.ScoreQuery{}))(t).Scores), 100)
		Refused(t, w.Call(w.Lead, "PUT /api/traces/"+trace+"/scores", `{"name":"more","value":1}`), 409,
			domain.ScoreLimit, "200")
		w.Score(w.Lead, 1, scores[0].Name, 2)
		Must(w.Lead.DeleteScore(ctx, trace, scores[0].ID))(t)
		w.Score(w.Lead, 1, "more", 1)
	})
}

func TestCriteriaRefuseWhatDoesNotFit(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		path := "PUT /api/traces/" + w.Chats(1, 1)[0]
		early := w.Score(w.Judge("Judge"), 1, "stars", "many")
		for name, c := range map[string]struct{ rule, fits, misfits, accepts string }{
			"stars": {`{"data_type":"numeric","min":0,"max":1,"step":0.1}`, `0 0.3 1`, `-0.1 0.35 1.1 "1" true`,
				"from 0 up to 1 in steps of 0.1"},
			"correct": {`{"data_type":"boolean","description":"Is it?"}`, `true false`, `1 "true"`, "true or false"},
			"verdict": {`{"data_type":"categorical","categories":[{"value":"bad"},{"value":"good"}],"ordered":true}`,
				`"good"`, `"Good" 0`, "one of bad, good"},
		} {
			Equal(t, "made", w.Call(w.Lead, "PUT /api/criteria/"+name, c.rule).Status, 201)
			Equal(t, "replaced", w.Call(w.Lead, "PUT /api/criteria/"+name, c.rule).Status, 200)
			for _, route := range []string{"/scores", "/rulings"} {
				for value := range strings.FieldsSeq(c.fits) {
					Equal(t, "the value",
						DataOf[domain.Score](t, w.Call(w.Lead, path+route, `{"name":"`+name+`","value":`+value+`}`)).Value.JSON(),
						value)
				}
				for value := range strings.FieldsSeq(c.misfits) {
					Refused(t, w.Call(w.Lead, path+route, `{"name":"`+name+`","value":`+value+`}`), 422,
						domain.InvalidRequest, "value", c.accepts)
				}
			}
		}
		Equal(t, "the score from before", w.AllScores(domain.ScoreQuery{Author: "Judge"}), []domain.Score{early})
		Equal(t, "the first by name", Must(w.Lead.Criteria(ctx))(t).Criteria[0].Description, new("Is it?"))
		Must(w.Lead.DeleteCriterion(ctx, "stars"))(t)
		Equal(t, "deleting again", CodeOf(w.Lead.DeleteCriterion(ctx, "stars")), domain.NotFound)
		w.Score(w.Lead, 1, "stars", 99)
	})
}

func TestEveryReviewerIsAskedANameInItsUsualType(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 3)
		queue := w.Queue(domain.QueueChange{Criteria: &[]string{"safe"}}, ids...)
		w.Score(w.Lead, 1, "safe", true)
		w.Score(w.Lead, 2, "safe", false)
		w.Score(w.Lead, 3, "safe", "yes")
		w.Score(w.Lead, 3, "unasked", 4)
		for _, reviewer := range []Actor{w.Reviewer("Reviewer A"), w.Annotator("Annotator B", queue)} {
			names := Must(reviewer.ScoreNames(ctx))(t).Names
			names = slices.DeleteFunc(names, func(name domain.ScoreName) bool { return name.Criterion != nil })
			Equal(t, "names", len(names), 1)
			Equal(t, "the type, with no values", []any{names[0].DataType, len(names[0].Values)}, []any{domain.Boolean, 0})
		}
	})
}

func TestANameThatWasNotUsedLatelyIsListedWhenAllAre(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 2)
		judge := w.Judge("Judge")
		w.Score(judge, 1, "tone", "warm")
		w.Score(judge, 2, "tone", "rude")
		var newer []map[string]any
		for i := range 300 {
			newer = append(newer, map[string]any{"trace_id": ids[i%2], "name": fmt.Sprint("z", i/2), "value": 1})
		}
		Equal(t, "scoring", w.Call(judge, "PUT /api/scores", AsJSON(map[string]any{"scores": newer})).Status, 200)
		Equal(t, "the first used lately", Must(w.Lead.ScoreNames(ctx))(t).Names[0].Name[:1], "z")
		Equal(t, "the first of all", Must(w.Lead.AllScoreNames(ctx))(t).Names[0], domain.ScoreName{
			Name:     "tone",
			DataType: domain.Categorical,
			Values:   []domain.Value{domain.Category("rude"), domain.Category("warm")},
		})
		Equal(t, "for an annotator", len(Must(w.Annotator("Annotator A").AllScoreNames(ctx))(t).Names), 0)
	})
}

func TestOneNameCanBeAskedForHoweverManyComeBeforeIt(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 4)
		judge := w.Judge("Judge")
		w.Score(judge, 1, "tone", "warm")
		var newer []map[string]any
		for i := range 400 {
			newer = append(newer, map[string]any{"trace_id": ids[i%4], "name": fmt.Sprint("a", i), "value": 1})
		}
		Equal(t, "scoring", w.Call(judge, "PUT /api/scores", AsJSON(map[string]any{"scores": newer})).Status, 200)
		names := Must(w.Lead.ScoreNamesWith(ctx, "tone"))(t).Names
		Equal(t, "the last", names[len(names)-1], domain.ScoreName{
			Name:     "tone",
			DataType: domain.Categorical,
			Values:   []domain.Value{domain.Category("warm")},
		})
		Equal(t, "with one that has no scores", len(Must(w.Lead.ScoreNamesWith(ctx, "unused"))(t).Names), len(names)-1)
		Equal(t, "for an annotator", len(Must(w.Annotator("Annotator A").ScoreNamesWith(ctx, "tone"))(t).Names), 0)
	})
}
