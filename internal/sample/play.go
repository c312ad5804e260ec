package sample

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"divergent/internal/domain"
)

const (
	internalSpan = tracepb.Span_SPAN_KIND_INTERNAL
	clientSpan   = tracepb.Span_SPAN_KIND_CLIENT
)

// convention writes attributes as one family of instrumentation does. A nil output is a failure.
type convention interface {
	describeRoot(root span, a *app, sessionID string, question message, answer *message)
	describeModelCall(s span, call modelCall)
}

type modelCall struct {
	app                       *app
	model                     model
	input                     []message // after the system prompt
	output                    *message
	inputTokens, outputTokens int
}

// player acts out one turn of a session.
type player struct {
	session
	*recorder
	convention
	root     span
	messages []message // what the model is sent
	faults   []spanFault
}

// play records a trace for each turn.
func (s session) play(noise dice) (exchanges []exchange) {
	sessionID := noise.id("ses_")
	release := "2.4.0"
	if s.earlier {
		release = "2.3.1"
	}
	conventions := map[string]convention{"genai": genAI{}, "openinference": openInference{}}
	var past []message
	for i, t := range s.Turns {
		if s.earlier && t.Earlier != nil {
			t.Reply = *t.Earlier
		}
		t.Reply.Expected = s.fill(t.Reply.Expected)
		question := say(domain.RoleUser, "", s.fill(t.User))
		if t.Chart != nil {
			question.Parts = append(question.Parts, imagePart(barChart(t.Chart)))
		}
		p := player{
			session:    s,
			recorder:   &recorder{noise: noise, traceID: noise.bytes(16)},
			convention: conventions[s.app.Convention],
			messages:   append(slices.Clone(past), question),
		}
		answer := p.run(t)
		p.describeRoot(p.root, s.app, sessionID, question, answer)
		p.root.set("session.id", sessionID)
		p.root.set("user.id", s.user)
		past = append(past, question)
		if answer != nil {
			past = append(past, say(domain.RoleAssistant, "", answer.text()))
		}
		request := p.export(s.arrivals[i].Add(-noise.between(100*time.Millisecond, time.Second)),
			attribute("service.name", s.app.Service), attribute("service.version", release),
			attribute("deployment.environment.name", s.environment))
		exchanges = append(exchanges, exchange{
			Trace: Trace{
				ID:         hex.EncodeToString(p.traceID),
				ReceivedAt: s.arrivals[i],
				Request:    request,
			},
			sessionID: sessionID,
			turn:      t,
			faults:    p.faults,
			earlier:   s.earlier,
		})
	}
	return exchanges
}

// run gives the final answer, or nil if the turn failed.
func (p *player) run(t turn) *message {
	p.root = p.start(span{}, p.app.Root, internalSpan)
	for _, st := range t.Steps {
		var acted span
		switch {
		case st.Retrieve != nil:
			acted = p.retrieve(st.Retrieve)
		case st.Fail != "":
			acted = p.failModelCall(p.app.Failures[st.Fail])
		default:
			acted = p.useTools(st)
		}
		if st.Fault != "" {
			p.faults = append(p.faults, spanFault{hex.EncodeToString(acted.SpanId), st.Fault})
		}
	}
	if t.Reply.Answer == "" {
		p.fail(p.root, p.app.Failures[t.Steps[len(t.Steps)-1].Fail])
		return nil
	}
	answer := say(domain.RoleAssistant, t.Reply.Think, p.fill(t.Reply.Answer))
	answer.FinishReason = "stop"
	p.callModel(answer)
	p.end(p.root)
	return &answer
}

func (p *player) callModel(output message) span {
	const tokensPerTool = 70
	call := modelCall{
		app:          p.app,
		model:        p.model,
		input:        p.messages,
		output:       &output,
		outputTokens: tokens(output),
		inputTokens: tokens(say(domain.RoleSystem, "", p.app.System)) + tokens(
			p.messages...) + tokensPerTool*len(p.app.Tools),
	}
	s := p.start(p.root, "chat "+p.model.Name, clientSpan)
	p.pass(250*time.Millisecond, 800*time.Millisecond) // until the first token
	p.clock += time.Duration(call.outputTokens) * p.noise.between(9*time.Millisecond, 20*time.Millisecond)
	p.describeModelCall(s, call)
	p.end(s)
	output.FinishReason = ""
	p.messages = append(p.messages, output)
	return s
}

func (p *player) failModelCall(cause failure) span {
	s := p.start(p.root, "chat "+p.model.Name, clientSpan)
	p.clock += cause.duration()
	p.describeModelCall(s, modelCall{app: p.app, model: p.model, input: p.messages})
	p.fail(s, cause)
	p.pass(500*time.Millisecond, time.Second) // backing off
	return s
}

// retrieve searches for the question, and puts what it finds into the prompt.
func (p *player) retrieve(documents []string) span {
	prompt := &p.messages[len(p.messages)-1]
	query := prompt.text()
	search := p.start(p.root, "search-docs", internalSpan)
	embed := p.start(search, "embed-query", clientSpan)
	p.pass(40*time.Millisecond, 140*time.Millisecond)
	describeEmbedding(embed, query, tokens(*prompt))
	p.end(embed)
	p.pass(15*time.Millisecond, 90*time.Millisecond)
	describeSearch(search, query, documents, p.app, p.noise)
	p.end(search)

	var passages strings.Builder
	for i, id := range documents {
		fmt.Fprintf(&passages, "[%d] %s: %s\n\n", i+1, id, p.app.Documents[id])
	}
	*prompt = say(domain.RoleUser, "", "<context>\n\n"+passages.String()+"</context>\n\n"+query)
	return search
}
