package reading

import (
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/traces/chat"
)

// Session is what the turns on one page share, so that each message and file is there once.
// Its zero value is ready, and the turns must be rendered in order.
type Session struct {
	transcript chat.Transcript
	files      gallery
}

// exchange is the trace's question and answer, less what its steps and any earlier turns show.
func (r Reading) exchange() chat.Exchange {
	exchange := chat.Of(r.Conversation.Input, r.Conversation.Output)
	if exchange.Tools == nil && r.LastCall != nil {
		exchange.Tools = domain.OrZero(r.LastCall.Input).Tools
	}
	if r.Session != nil {
		exchange = r.Session.transcript.Next(exchange)
	}
	exchange.Answer = chat.WithoutCalls(exchange.Answer, r.showsTool)
	return exchange
}

// hasNoContent reports whether the app sent no prompts or answers, as when content capture is off.
func (r Reading) hasNoContent() bool {
	c := r.Conversation
	if c.Output != nil || genai.Question(c.Input) != "" || len(c.Media) > 0 {
		return false
	}
	return !slices.ContainsFunc(r.Steps, func(step Step) bool {
		return step.Output != nil || genai.Question(step.Input) != ""
	})
}

// loadedSpans are those whose content the reading has.
func (r Reading) loadedSpans() (spans []domain.Span) {
	for _, step := range r.Steps {
		spans = append(spans, step.Span)
	}
	for _, span := range []*domain.Span{r.Span, r.LastCall} {
		if span != nil {
			spans = append(spans, *span)
		}
	}
	return spans
}

func (r Reading) gallery() gallery {
	files := gallery{}
	if r.Session != nil {
		if r.Session.files == nil {
			r.Session.files = files
		}
		files = r.Session.files
	}
	files.add(r.TraceID, r.Conversation.Media)
	for _, span := range r.loadedSpans() {
		files.add(r.TraceID, span.Media)
	}
	return files
}

// droppedAttributes counts what the app's SDK dropped from the spans that the conversation is read from.
func (r Reading) droppedAttributes() int {
	dropped := r.Conversation.DroppedAttributes
	counted := map[string]bool{
		domain.OrZero(r.Conversation.InputSpanID):  true,
		domain.OrZero(r.Conversation.OutputSpanID): true,
	}
	for _, span := range r.loadedSpans() {
		if !counted[span.ID] {
			dropped += span.DroppedAttributes
		}
		counted[span.ID] = true
	}
	return dropped
}

// LastModelCall is the id of the last model call that succeeded, apart from the one that holds the question.
func (r Reading) LastModelCall(spans []domain.SpanRow) string {
	calls := modelCalls(spans)
	for _, span := range slices.Backward(spans) {
		if calls[span.ID] && !failed(span) && span.ID != domain.OrZero(r.Conversation.InputSpanID) {
			return span.ID
		}
	}
	return ""
}

// modelCalls leaves out a call inside a call, which is the same one traced twice.
func modelCalls(spans []domain.SpanRow) map[string]bool {
	generations := map[string]bool{}
	calls := map[string]bool{}
	for _, span := range spans {
		generations[span.ID] = span.Kind == domain.KindGeneration
	}
	for _, span := range spans {
		calls[span.ID] = generations[span.ID] && !generations[domain.OrZero(span.ParentID)]
	}
	return calls
}

// NeedsModelCalls reports whether the last model call was asked, or answered, something else than the trace was.
func (r Reading) NeedsModelCalls() bool {
	if r.LastCall == nil {
		return false
	}
	return r.asksSomethingElse(*r.LastCall) || !strings.Contains(r.Answer(), genai.Answer(r.LastCall.Output))
}

func (r Reading) asksSomethingElse(call domain.Span) bool {
	asked := genai.Question(call.Input)
	return asked != "" && !strings.Contains(asked, genai.Question(r.Conversation.Input))
}

// leadUp is what the model was last told before it gave the trace's answer, where the steps don't show that.
func (r Reading) leadUp() []domain.Message {
	last := domain.OrZero(r.LastCall)
	messages := domain.OrZero(last.Input).Messages
	if last.ID != domain.OrZero(r.Conversation.OutputSpanID) || genai.Question(last.Input) == "" {
		return nil
	}
	if r.asksSomethingElse(last) {
		return messages[chat.QuestionStart(messages):] // or its answer would seem to be to the first question
	}
	if slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Kind == domain.KindTool }) {
		return nil
	}
	return chat.AfterQuestion(messages)
}
