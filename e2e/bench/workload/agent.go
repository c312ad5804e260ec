package workload

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Epoch is when the first trace starts.
var Epoch = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

const step, betweenTraces = 400 * time.Millisecond, 100 * time.Millisecond

// End is when the trace's root ends.
func (f *Facts) End() time.Time {
	return Epoch.Add(time.Duration(f.Number)*betweenTraces + time.Duration(f.Spans)*step)
}

// Span is one span, with the trace that it is of.
type Span struct {
	Of *Facts
	ptrace.Span
}

// span starts one of a trace's spans. Each follows the one before, and the root covers them all.
func (f *Facts) span(index int, name string) Span {
	span := ptrace.NewSpan()
	id := f.SpanID(index)
	span.SetTraceID(f.ID)
	span.SetSpanID(id)
	span.SetName(name)
	span.SetKind(ptrace.SpanKindInternal)
	start := Epoch.Add(time.Duration(f.Number)*betweenTraces + time.Duration(index)*step)
	end := start.Add(step / (1 << 16) * (1 + time.Duration(id[0])<<8 + time.Duration(id[1])))
	if index == 0 {
		end = f.End()
	} else {
		span.SetParentSpanID(f.SpanID(0))
	}
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(end))
	return Span{f, span}
}

// put sets text attributes, given as names and values in turn.
func (s Span) put(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		s.Attributes().PutStr(pairs[i], pairs[i+1])
	}
}

func (s Span) fail(message string) {
	s.Status().SetCode(ptrace.StatusCodeError)
	s.Status().SetMessage(message)
	event := s.Events().AppendEmpty()
	event.SetName("exception")
	event.SetTimestamp(s.EndTimestamp())
	event.Attributes().PutStr("exception.type", "TimeoutError")
	event.Attributes().PutStr("exception.message", message)
}

// message is a turn of a conversation. One with a call id asks for a tool, or is the tool's answer.
type message struct {
	role, text, callID, tool string
	image                    string // base64
}

// convention writes each kind of step as one family of libraries does.
type convention interface {
	agent(span Span, question, answer string)
	retrieval(span Span, query string, documents []string)
	chat(span Span, history []message, reply message)
	tool(span Span, call, result message)
}

// Agent writes the trace's spans in the order that they end, so the root is last. The
// agent retrieves, calls tools and answers, and each model call repeats all that came before.
func (f *Facts) Agent() (spans []Span) {
	random := f.Seed.random(f.Number, forText)
	write := pick(random, []convention{genAI{}, openInference{}})
	next := func(name string) Span {
		spans = append(spans, f.span(len(spans)+1, name))
		return spans[len(spans)-1]
	}
	question := f.question(random)
	next("check input").put("guardrail.result", "pass", "code.function.name", "guardrails.check_input")
	documents := []string{prose(random, 330), prose(random, 330), prose(random, 330)}
	write.retrieval(next("search documents"), question, documents)

	history := []message{f.systemPrompt(documents), {role: "user", text: question}}
	for len(spans) < f.Spans-2 {
		call, result := toolUse(random)
		write.chat(next("chat "+f.Model), history, call)
		write.tool(next("execute_tool "+call.tool), call, result)
		history = append(history, call, result)
	}
	answer := message{role: "assistant", text: prose(random, 2000)}
	if f.Failed {
		spans[len(spans)-1].fail("the tool timed out after 30s")
	}
	write.chat(next("chat "+f.Model), history, answer)
	return append(spans, f.root(write, question, answer.text))
}

// question ends with the trace's topic, for a search to find.
func (f *Facts) question(random *rand.Rand) string {
	question := prose(random, 120) + " What about my " + f.Topic + "?"
	if f.HasSecret {
		question += " My key is " + secret(random)
	}
	return question
}

// systemPrompt starts with instructions that all traces of one name share.
func (f *Facts) systemPrompt(documents []string) message {
	instructions := prose(f.Seed.random(int(crc32.ChecksumIEEE([]byte(f.Name))), forSystemPrompt), 450)
	return message{role: "system", text: fmt.Sprint(instructions, " Context: ", documents)}
}

func toolUse(random *rand.Rand) (call, result message) {
	call = message{
		role:   "assistant",
		text:   prose(random, 40),
		callID: fmt.Sprintf("call_%016x", random.Uint64()),
		tool:   pick(random, []string{"search_orders", "read_page", "run_query"}),
	}
	return call, message{role: "tool", text: prose(random, 700), callID: call.callID, tool: call.tool}
}

func (f *Facts) root(write convention, question, answer string) Span {
	root := f.span(0, f.Name)
	if f.Failed {
		root.fail("a tool failed")
	}
	write.agent(root, question, answer)
	root.put("session.id", f.Session, "user.id", f.User)
	return root
}

// secret has the shape of a GitHub token.
func secret(random *rand.Rand) string {
	token := []byte("ghp_")
	for range 36 {
		token = append(token, pick(random, []byte("ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz0123456789")))
	}
	return string(token)
}

// Tiny writes a span with no content, as HTTP and database instrumentation does.
func (f *Facts) Tiny(index int) Span {
	span := f.span(index, []string{"GET /orders/{id}", "SELECT orders", "cache get"}[index%3])
	span.put("server.address", "orders.internal")
	span.Attributes().PutInt("attempt", int64(1+index%2))
	return span
}

// Step writes one small model call of a long-running agent.
func (f *Facts) Step(index int) Span {
	random := f.Seed.random(f.Number<<20|index, forText)
	span := f.span(index, "chat "+f.Model)
	genAI{}.chat(span, []message{{role: "user", text: prose(random, 80)}},
		message{role: "assistant", text: prose(random, 80)})
	return span
}
