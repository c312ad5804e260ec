package reading

import (
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/traces/chat"
)

// Session is what the turns on one page share, so that each file is fetched once. Its zero value is ready.
type Session struct {
	files gallery
}

// exchange is the trace's question and answer, less what its steps show.
func (r Reading) exchange() chat.Exchange {
	exchange := chat.OfStory(r.Story)
	exchange.Answer = chat.WithoutCalls(exchange.Answer, r.showsTool)
	return exchange
}

// hasNoContent reports whether no prompts or answers were found, as when content capture is off.
func (r Reading) hasNoContent() bool {
	c := r.Conversation
	if c.Output != nil || genai.Question(c.Input) != "" || len(c.Media) > 0 {
		return false
	}
	return !slices.ContainsFunc(r.Steps, func(step domain.Step) bool {
		return step.Output != nil || genai.Question(step.Input) != ""
	})
}

func (r Reading) hasFailedStep() bool {
	return slices.ContainsFunc(r.Steps, func(step domain.Step) bool { return step.Failed() })
}

// textValue is a text as a JSON string, which valueView shows as a tree if it holds JSON.
func textValue(text string) gjson.Result { return gjson.ParseBytes(gjson.AppendJSONString(nil, text)) }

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

// movesOn reports whether the trace's answer is its last model call's, to another question than the first.
func (r Reading) movesOn() bool {
	last := domain.OrZero(r.LastCall)
	return last.ID == domain.OrZero(r.Conversation.OutputSpanID) && chat.AsksSomethingElse(last, r.Conversation)
}

// firstReply is the model call that answered the first question, in a trace that moves on to another.
func (r Reading) firstReply() (call domain.Span, found bool) {
	if !r.movesOn() {
		return call, false
	}
	for _, step := range slices.Backward(r.Steps) {
		isReply := step.Kind == domain.KindGeneration && !step.Failed() && len(domain.OrZero(step.Output).Messages) > 0
		if isReply && !chat.AsksSomethingElse(step.Span, r.Conversation) {
			return step.Span, true
		}
	}
	return call, false
}

// leadUp is what the model was last told before it gave the trace's answer, where the steps don't show that.
func (r Reading) leadUp() []domain.Message {
	last := domain.OrZero(r.LastCall)
	messages := domain.OrZero(last.Input).Messages
	if last.ID != domain.OrZero(r.Conversation.OutputSpanID) || genai.Question(last.Input) == "" {
		return nil
	}
	if r.movesOn() {
		return messages[chat.QuestionStart(messages):] // or its answer would seem to be to the first question
	}
	if slices.ContainsFunc(r.Steps, func(step domain.Step) bool { return step.Kind == domain.KindTool }) {
		return nil
	}
	return chat.AfterQuestion(messages)
}
