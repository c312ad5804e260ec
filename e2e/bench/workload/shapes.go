package workload

import (
	"encoding/base64"
	"fmt"
	"iter"
	"math/rand/v2"
)

// The sizes of the shapes that resend their content.
const (
	RunSteps   = 500
	ChatTurns  = 100
	ImageBytes = 300_000
)

// Streamed yields the spans of Agents as SDKs flush them on a timer. Each trace
// comes in three parts among those of other traces, and its root comes last.
func Streamed(traces []Facts) iter.Seq[Span] {
	// More spans lie between two parts of a trace than 16 senders have in flight, so the parts arrive in order.
	const tracesApart = 64
	return func(yield func(Span) bool) {
		due := map[int][]Span{}
		for now := range len(traces) + 2*tracesApart {
			if now < len(traces) {
				for i, part := range inThreeParts(traces[now].Agent()) {
					due[now+i*tracesApart] = append(due[now+i*tracesApart], part...)
				}
			}
			for _, span := range due[now] {
				if !yield(span) {
					return
				}
			}
			delete(due, now)
		}
	}
}

// inThreeParts leaves the answer and the root, which end together, for the last part.
func inThreeParts(spans []Span) [3][]Span {
	ending := len(spans) - 2
	return [3][]Span{spans[:ending/2], spans[ending/2 : ending], spans[ending:]}
}

// Small writes a trace of three spans and about 4 kB: one retrieval, one model call and the root.
func (f *Facts) Small() []Span {
	random := f.Seed.random(f.Number, forText)
	write := pick(random, []convention{genAI{}, openInference{}})
	question := f.question(random)
	documents := []string{prose(random, 330)}
	answer := message{role: "assistant", text: prose(random, 450)}

	retrieval := f.span(1, "search documents")
	write.retrieval(retrieval, question, documents)
	chat := f.span(2, "chat "+f.Model)
	write.chat(chat, []message{f.systemPrompt(documents), {role: "user", text: question}}, answer)
	return []Span{retrieval, chat, f.root(write, question, answer.text)}
}

// LongRun writes one trace of an agent that calls a tool at each of RunSteps steps, and
// sends the model all that came before each time. It is too large to hold at once.
func (f Facts) LongRun() iter.Seq[Span] {
	f.Spans = 2*RunSteps + 1
	return func(yield func(Span) bool) {
		random := f.Seed.random(f.Number, forText)
		question := f.question(random)
		history := []message{f.systemPrompt(nil), {role: "user", text: question}}
		for step := range RunSteps {
			call, result := toolUse(random)
			chat := f.span(2*step+1, "chat "+f.Model)
			genAI{}.chat(chat, history, call)
			tool := f.span(2*step+2, "execute_tool "+call.tool)
			genAI{}.tool(tool, call, result)
			if !yield(chat) || !yield(tool) {
				return
			}
			history = append(history, call, result)
		}
		yield(f.root(genAI{}, question, prose(random, 2000)))
	}
}

// SpansPerTurn is the size of each trace of ImageChat.
const SpansPerTurn = 2

// ImageChat writes a session that starts with an image. Each turn is a trace, whose model call resends all before it.
func ImageChat(turns []Facts) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		first := turns[0]
		random := first.Seed.random(first.Number, forText)
		history := []message{first.systemPrompt(nil), {role: "user", image: image(random)}}
		for _, turn := range turns {
			turn.Spans = SpansPerTurn
			turn.Session = fmt.Sprint("chat-", first.Number)
			turn.Name, turn.Model = first.Name, first.Model
			turn.Service, turn.Environment = first.Service, first.Environment
			question := turn.question(random)
			answer := message{role: "assistant", text: prose(random, 450)}
			history = append(history, message{role: "user", text: question})
			chat := turn.span(1, "chat "+turn.Model)
			genAI{}.chat(chat, history, answer)
			if !yield(chat) || !yield(turn.root(genAI{}, question, answer.text)) {
				return
			}
			history = append(history, answer)
		}
	}
}

// image is base64 of bytes that, like a photograph's, don't compress.
func image(random *rand.Rand) string {
	data := []byte("\xff\xd8\xff\xe0")
	for len(data) < ImageBytes {
		data = append(data, byte(random.Uint32()))
	}
	return base64.StdEncoding.EncodeToString(data)
}
