package traces_test

import (
	"encoding/base64"
	"io"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/testkit/captures"
)

func previewsOf(trace domain.Trace) [2]string {
	return [2]string{domain.OrZero(trace.InputPreview), domain.OrZero(trace.OutputPreview)}
}

func TestPreviewsOfTheCases(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for name, want := range map[string][2]string{
			"mastra":               {"Weather in Oslo?", "It is 21 degrees in Oslo."},
			"langgraph-repeats":    {"Cancel my plan", "Cancelled."},
			"langgraph-state":      {"Cancel my plan", "Cancelled."},
			"reasoning-think-tags": {"Is 91 prime?", "No."},
		} {
			org := w.NewOrg(name)
			org.SendCapture(t, org.Lead.Secret, captures.Case(t, name))
			traces := Must(org.Lead.Traces(ctx, domain.TraceQuery{}))(t).Traces
			latest := traces[0].Trace
			if last := traces[len(traces)-1].Trace; last.StartedAt.After(latest.StartedAt) {
				latest = last
			}
			Equal(t, name, previewsOf(latest), want)
			if name == "mastra" {
				Equal(t, "the user", latest.UserID, new("u-7"))
			}
		}
	})
}

func TestAPreviewPairsAnAnswerWithItsOwnQuestion(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		call := func(trace, id uint64, question, answer string) Span {
			span := Chat(trace, question, answer)
			span.ID = id
			span.Parent = 9
			span.Start = time.Duration(id) * time.Second
			span.End = span.Start + time.Second
			return span
		}
		w.SendSpans(call(1, 1, "Weather?", "Sunny."))
		w.SendSpans(call(1, 2, "Time?", "Noon."))
		w.SendSpans(call(2, 2, "Time?", "Noon."))
		w.SendSpans(call(2, 1, "Weather?", "Sunny."))
		w.SendSpans(call(3, 1, "Weather?", "forecast"), call(3, 2, "With these notes: Weather?", "Sunny."))
		Equal(t, "in order", previewsOf(w.Trace(1).Trace), [2]string{"Time?", "Noon."})
		Equal(t, "out of order", previewsOf(w.Trace(2).Trace), [2]string{"Time?", "Noon."})
		Equal(t, "one question in two prompts", previewsOf(w.Trace(3).Trace), [2]string{"Weather?", "Sunny."})

		w.SendSpans(Span{Trace: 1, ID: 9, Attributes: Attributes{"input.value": "Plan my day"}})
		Equal(t, "with a root", previewsOf(w.Trace(1).Trace), [2]string{"Plan my day", "Noon."})

		openLIT := captures.Named(t, "openlit-tools-stream-error")
		w.SendCapture(t, w.Lead.Secret, openLIT)
		for _, preview := range previewsOf(Must(w.Lead.WholeTrace(ctx, openLIT.Traces[0].ID))(t).Trace) {
			Equal(t, preview, strings.HasPrefix(preview, "灯台"), true)
		}
	})
}

func TestAToolDoesNotSpeakForItsTrace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		tool := Attributes{"gen_ai.tool.call.arguments": `{"city":"Oslo"}`, "gen_ai.tool.call.result": "21"}
		w.SendSpans(Span{Trace: 1, ID: 1}, Span{Trace: 1, ID: 2, Parent: 1, Attributes: tool})
		Equal(t, "a step", Must(w.Lead.Conversation(ctx, TraceID(1)))(t), domain.Conversation{})
		w.SendSpans(Span{Trace: 2, ID: 1, Attributes: tool})
		Equal(t, "the whole trace", previewsOf(w.Trace(2).Trace), [2]string{"city: Oslo", "21"})
	})
}

func TestMediaAreServedInertly(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const page = "<script>alert(1)</script>"
		const download = "application/octet-stream"
		encoded := base64.StdEncoding.EncodeToString([]byte(page))
		trace := uint64(0)
		for stated, served := range map[string]string{
			"IMAGE/PNG": "image/png", "audio/mp3": "audio/mpeg",
			"text/html": download, "image/svg+xml": download, "application/pdf": download, "": download,
		} {
			trace++
			part := `{"type":"blob","mime_type":"` + stated + `","filename":"a\r\nb: é\"","content":"` + encoded + `"}`
			w.SendSpans(Span{Trace: trace, ID: 1, Attributes: Attributes{
				"gen_ai.input.messages": `[{"role":"user","parts":[` + part + `]}]`,
			}})
			inline := Must(w.Lead.Conversation(ctx, TraceID(trace)))(t)
			Equal(t, "bytes by default", strings.Contains(string(inline.Input.Messages[0].Parts[0]), encoded), true)
			Equal(t, "media by default", inline.Media, nil)

			linked := Must(w.Lead.LinkedSpan(ctx, TraceID(trace), SpanID(1)))(t)
			Equal(t, "bytes when linked", strings.Contains(string(linked.Input.Messages[0].Parts[0]), encoded), false)
			file := linked.Media[0]
			response := Must(w.Lead.Media(ctx, TraceID(trace), file.SpanID, file.ID))(t)
			Equal(t, "the bytes", string(Must(io.ReadAll(response.Body))(t)), page)
			Check(t, response.Body.Close())
			header := response.Header
			Equal(t, stated, header.Get("Content-Type"), served)
			Equal(t, "saved", strings.HasPrefix(header.Get("Content-Disposition"), "attachment;"), served == download)
			Equal(t, "sniffing", header.Get("X-Content-Type-Options"), "nosniff")
			Equal(t, "sandboxed", strings.HasSuffix(header.Get("Content-Security-Policy"), "sandbox"), true)
		}
	})
}

func TestALinkedFileMayBeLargerThanAReply(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const size = 7 << 20
		w.SendSpans(Chat(1, "data:image/png;base64,"+base64.StdEncoding.EncodeToString(make([]byte, size)), "A dot."))
		linked := Must(w.Lead.LinkedConversation(ctx, TraceID(1)))(t)
		Equal(t, "truncated", linked.InputTruncated, false)
		Equal(t, "bytes", linked.Media[0].Bytes, size)
	})
}
