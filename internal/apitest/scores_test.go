package apitest_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestAnAuthorHasOneScorePerNameAndTarget(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		judge := w.judge("Judge")
		path := "/api/traces/" + w.chats(1, 1)[0] + "/scores"
		put := func(by actor, body string, status int) domain.Score {
			t.Helper()
			reply := w.call(by, "PUT "+path, body)
			equal(t, body, reply.Status, status)
			return dataOf[domain.Score](t, reply)
		}
		first := put(a, `{"name":"tone","value":0.1,"comment":"flat","span_id":null}`, 201)
		w.pass(time.Minute)
		equal(t, "replaced", put(a, `{"name":"tone","value":"warm","data_type":"categorical"}`, 200), domain.Score{
			ID: first.ID, TraceID: TraceID(1), Name: "tone", DataType: "categorical", Value: domain.Category("warm"),
			Source: "human", Author: a.Author, CreatedAt: Epoch, UpdatedAt: w.now(),
		})
		long := fmt.Sprintf(
			`{"name":"%s","value":"%s","comment":"%s"}`,
			strings.Repeat("a", 64),
			strings.Repeat("😀", 128),
			strings.Repeat("😀", 2000),
		)
		onSpan := put(a, `{"name":"tone","value":-1.7976931348623157e308,"span_id":"`+SpanID(1)+`"}`, 201)
		judged := put(judge, `{"name":"tone","value":false}`, 201)
		longest := put(a, long, 201)
		equal(t, "a machine's source", judged.Source, "api")
		equal(
			t,
			"as stored",
			w.allScores(domain.ScoreQuery{Limit: 1, Trace: TraceID(1)})[1:],
			[]domain.Score{onSpan, judged, longest},
		)
		equal(
			t,
			"by name and author",
			w.allScores(domain.ScoreQuery{Name: "tone", Author: "judge"}),
			[]domain.Score{judged},
		)
		equal(t, "by name", len(w.allScores(domain.ScoreQuery{Name: "tone", Limit: 2})), 3)
		contains(t, string(w.call(w.lead, "GET /api/scores?trace="+TraceID(9), "").Body), `"scores":[],"next":null`)
		equal(t, "names in use", len(Must(a.ScoreNames(ctx))(t).Names), 2)

		refused(
			t,
			w.call(a, "PUT "+path, `{"name":"a","value":1,"span_id":"`+SpanID(9)+`"}`),
			404,
			domain.NotFound,
			"exporter may not have sent it yet",
		)
		refused(
			t,
			w.call(a, "PUT /api/traces/"+TraceID(9)+"/scores", `{"name":"a","value":1}`),
			404,
			domain.NotFound,
			"exporter may not have sent it yet",
		)

		refused(t, w.call(a, "DELETE "+path+"/"+judged.ID, ""), 403, domain.Forbidden, "traces:write")
		equal(t, "through another trace", codeOf(a.DeleteScore(ctx, w.chats(2, 2)[0], first.ID)), domain.NotFound)
		equal(t, "one's own", Must(a.DeleteScore(ctx, TraceID(1), first.ID))(t).Deleted, first.ID)
		equal(t, "again", codeOf(a.DeleteScore(ctx, TraceID(1), first.ID)), domain.NotFound)
		Must(judge.DeleteScore(ctx, TraceID(1), onSpan.ID))(t)
		equal(t, "left", w.allScores(domain.ScoreQuery{}), []domain.Score{judged, longest})
	})
}

func TestATraceHolds200Scores(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		trace := w.chats(1, 1)[0]
		var writers sync.WaitGroup
		var limited atomic.Int64
		for writer := range 6 {
			writers.Go(func() {
				for i := range 35 {
					if codeOf(
						w.lead.SetScore(ctx, trace, domain.Judgement{Name: fmt.Sprint("s", writer*35+i), Value: domain.Number(1)}),
					) == domain.ScoreLimit {
						limited.Add(1)
					}
				}
			})
		}
		writers.Wait()
		scores := w.allScores(domain.ScoreQuery{})
		equal(t, "stored and refused", []int{len(scores), int(limited.Load())}, []int{200, 10})
		equal(t, "the default page", len(Must(w.lead.Scores(ctx, domain.ScoreQuery{}))(t).Scores), 100)
		refused(
			t,
			w.call(w.lead, "PUT /api/traces/"+trace+"/scores", `{"name":"more","value":1}`),
			409,
			domain.ScoreLimit,
			"200",
		)
		w.score(w.lead, 1, scores[0].Name, 2)
		Must(w.lead.DeleteScore(ctx, trace, scores[0].ID))(t)
		w.score(w.lead, 1, "more", 1)
	})
}

func TestCriteriaRefuseWhatDoesNotFit(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		path := "PUT /api/traces/" + w.chats(1, 1)[0]
		early := w.score(w.judge("Judge"), 1, "stars", "many")
		for name, c := range map[string]struct{ rule, fits, misfits, accepts string }{
			"stars":   {`{"data_type":"numeric","min":0,"max":1,"step":0.1}`, `0 0.3 1`, `-0.1 0.35 1.1 "1" true`, "from 0 up to 1 in steps of 0.1"},
			"correct": {`{"data_type":"boolean","description":"Is it?"}`, `true false`, `1 "true"`, "true or false"},
			"verdict": {`{"data_type":"categorical","categories":[{"value":"bad"},{"value":"good"}],"ordered":true}`, `"good"`, `"Good" 0`, "one of bad, good"},
		} {
			equal(t, "made", w.call(w.lead, "PUT /api/criteria/"+name, c.rule).Status, 201)
			equal(t, "replaced", w.call(w.lead, "PUT /api/criteria/"+name, c.rule).Status, 200)
			for _, route := range []string{"/scores", "/rulings"} {
				for value := range strings.FieldsSeq(c.fits) {
					equal(
						t,
						"the value",
						dataOf[domain.Score](t, w.call(w.lead, path+route, `{"name":"`+name+`","value":`+value+`}`)).Value.JSON(),
						value,
					)
				}
				for value := range strings.FieldsSeq(c.misfits) {
					refused(
						t,
						w.call(w.lead, path+route, `{"name":"`+name+`","value":`+value+`}`),
						422,
						domain.InvalidRequest,
						"value",
						c.accepts,
					)
				}
			}
		}
		equal(t, "the score from before", w.allScores(domain.ScoreQuery{Author: "Judge"}), []domain.Score{early})
		equal(t, "the first by name", Must(w.lead.Criteria(ctx))(t).Criteria[0].Description, new("Is it?"))
		Must(w.lead.DeleteCriterion(ctx, "stars"))(t)
		equal(t, "deleting again", codeOf(w.lead.DeleteCriterion(ctx, "stars")), domain.NotFound)
		w.score(w.lead, 1, "stars", 99)
	})
}
