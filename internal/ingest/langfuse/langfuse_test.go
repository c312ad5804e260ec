package langfuse_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestEachScoreOfABatchStandsAlone(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		app := w.As(AddKey(t, w.Lead.Client, "Shop", "App"))
		var events []string
		for i, body := range []string{
			`{"traceId":"` + TraceID(1) + `","name":"good","value":0,"dataType":"BOOLEAN","comment":null}`,
			`{"sessionId":"chat","name":"resolved","value":"yes"}`,
			`{"traceId":"not-hex","name":"good","value":1}`,
			`{"datasetRunId":"run","name":"good","value":1}`,
			`{"traceId":"` + TraceID(1) + `","name":"good","value":[1]}`,
		} {
			events = append(events, fmt.Sprintf(`{"id":"%d","type":"score-create","body":%s}`, i, body))
		}
		batch := `{"batch":[` + strings.Join(events, ",") + `,{"id":"5","type":"trace-create","body":{}}]}`
		reply := w.Call(app, "POST /api/public/ingestion", batch)
		got := []any{reply.Status, gjson.GetBytes(reply.Body, "[successes.#.id,errors.#.id]").Raw}
		Equal(t, "the reply", got, []any{207, `[["0","1"],["3","4","5","2"]]`})

		chat := Chat(1, "a", "b")
		chat.Attributes["session.id"] = "chat"
		w.SendSpans(chat)
		Equal(t, "the trace's", w.AllScores(domain.ScoreQuery{Name: "good"})[0].Value, domain.Bool(false))
		Equal(t, "the session's", w.AllScores(domain.ScoreQuery{Name: "resolved"})[0].SessionID, new("chat"))

		one := `{"id":"mine","traceId":"` + TraceID(1) + `","name":"length","value":3}`
		Equal(t, "an evaluator's", string(w.Call(w.Judge("Judge"), "POST /api/public/scores", one).Body), `{"id":"mine"}`)
		Equal(t, "a reviewer's", w.Call(w.Reviewer("Reviewer A"), "POST /api/public/scores", one).Status, 403)
		Equal(t, "with no key", w.Call(Actor{}, "POST /api/public/ingestion", batch).Status, 401)
		Equal(t, "scores", len(w.AllScores(domain.ScoreQuery{})), 3)
		Equal(t, "another org's", w.NewOrg("other").AllScores(domain.ScoreQuery{}), nil)
	})
}

func TestAnUploadedFileGoesBackIntoItsSpan(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		file := []byte("\x89PNG\r\n\x1a\n and so on")
		hash := sha256.Sum256(file)
		offer := func(by Actor, trace uint64, contentType string, length int) Reply {
			return w.Call(by, "POST /api/public/media", AsJSON(Attributes{
				"traceId": TraceID(trace), "observationId": SpanID(1), "field": "input",
				"contentType": contentType, "contentLength": length, "sha256Hash": hash[:],
			}))
		}
		put := func(path string, body []byte) int { return Must(w.Try(http.MethodPut, path, "", body))(t).Status }
		upload := func(trace uint64) string {
			path := strings.TrimPrefix(gjson.GetBytes(offer(w.Lead, trace, "image/png", 20).Body, "uploadUrl").Str, w.URL)
			Equal(t, "uploads", []int{put(path, file), put(path, file)}, []int{200, 200})
			return path
		}
		tag := "@@@langfuseMedia:type=image/png|id=" + base64.URLEncoding.EncodeToString(hash[:])[:22] + "|source=bytes@@@"
		input := `[{"role":"user","content":[{"type":"image_url","image_url":{"url":"` + tag + `"}}]}]`

		path := upload(1)
		for trace := range uint64(2) {
			w.SendSpans(Span{Trace: trace + 1, ID: 1, Attributes: Attributes{"langfuse.observation.input": input}})
		}
		Contains(t, AsJSON(w.Span(2, 1).Input), tag)
		upload(2)
		for trace := range uint64(2) {
			Contains(t, AsJSON(w.Span(trace+1, 1).Input), `"blob"`, base64.StdEncoding.EncodeToString(file))
			Must(w.Lead.DeleteTrace(ctx, TraceID(trace+1)))(t)
		}

		Equal(t, "other bytes", put(path, []byte("another file")), domain.InvalidRequest.Status())
		Equal(t, "a mistyped address", put(path[:len(path)-8], file), 403)
		Equal(t, "a type with a quote", offer(w.Lead, 3, `image/"`, 20).Status, domain.InvalidRequest.Status())
		Equal(t, "too large", offer(w.Lead, 3, "image/png", 33<<20).Status, 413)
		Equal(t, "by a reviewer", offer(w.Reviewer("Reviewer A"), 3, "image/png", 20).Status, 403)
	})
}
