package reading

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/ingest/genai"
	"divergent/views/layout"
)

// The most steps that a conversation shows. The tree has them all.
const maxSteps = 12

// ConversationSteps chooses the spans to show between a trace's question and its answer: its tools,
// retrievals and first errors, and its model calls if asked. more counts those that didn't fit.
func ConversationSteps(spans []domain.SpanRow, withModelCalls bool) (ids []string, more int) {
	calls := modelCalls(spans)
	hasFailedChild := map[string]bool{}
	for _, span := range spans {
		if parent := domain.OrZero(span.ParentID); span.Status == domain.StatusError && parent != span.ID {
			hasFailedChild[parent] = true
		}
	}
	for _, span := range spans {
		isLookup := span.Kind == domain.KindTool || span.Kind == domain.KindRetrieval
		isFirstError := span.Status == domain.StatusError && !hasFailedChild[span.ID]
		if isLookup || isFirstError || (withModelCalls && calls[span.ID]) {
			ids = append(ids, span.ID)
		}
	}
	shown := min(len(ids), maxSteps)
	return ids[:shown], len(ids) - shown
}

// LastModelCall is the id of the last model call that succeeded, apart from the one that holds the question.
func (r Reading) LastModelCall(spans []domain.SpanRow) string {
	calls := modelCalls(spans)
	for _, span := range slices.Backward(spans) {
		if calls[span.ID] && span.Status != domain.StatusError && span.ID != domain.OrZero(r.Conversation.InputSpanID) {
			return span.ID
		}
	}
	return ""
}

// DiffersFrom reports whether a model call was asked, or answered, something else than the trace was.
func (r Reading) DiffersFrom(call domain.Span) bool {
	return r.asksSomethingElse(call) || !strings.Contains(r.Answer(), genai.Answer(call.Output))
}

func (r Reading) asksSomethingElse(call domain.Span) bool {
	asked := genai.Question(call.Input)
	return asked != "" && !strings.Contains(asked, genai.Question(r.Conversation.Input))
}

// LeadUpTo is what the model was last told before it gave the trace's answer, where the steps don't show that.
func (r Reading) LeadUpTo(last domain.Span, spans []domain.SpanRow) []domain.Message {
	messages := domain.OrZero(last.Input).Messages
	if last.ID != domain.OrZero(r.Conversation.OutputSpanID) || len(messages) == 0 {
		return nil
	}
	if r.asksSomethingElse(last) {
		return messages[beforeQuestion(last.Input):] // or its answer would seem to be to the first question
	}
	hasToolSpans := slices.ContainsFunc(spans, func(span domain.SpanRow) bool { return span.Kind == domain.KindTool })
	if hasToolSpans || genai.Question(last.Input) == "" {
		return nil
	}
	return messages[beforeQuestion(last.Input)+1:]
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

// stepName is the tool's name, where a library gives every tool's span the same one.
func stepName(step domain.Span) string {
	for _, attribute := range attributesOf(step.Attributes) {
		if step.Kind == domain.KindTool && (attribute.key == "gen_ai.tool.name" || attribute.key == "ai.toolCall.name") &&
			attribute.value.Str != "" {
			return gist(attribute.value.Str)
		}
	}
	return layout.TraceName(step.Name)
}

// beforeQuestion counts the messages that come before what the user last asked.
func beforeQuestion(content *domain.Content) int {
	for i, m := range slices.Backward(domain.OrZero(content).Messages) {
		asks := func(raw domain.Part) bool { return gjson.GetBytes(raw, "type").Str != domain.PartToolResponse }
		if m.Role == domain.RoleUser && slices.ContainsFunc(m.Parts, asks) {
			return i
		}
	}
	return 0
}

// finalAnswer leaves out of an agent's output the tool calls that its steps already show.
func finalAnswer(r Reading) *domain.Content {
	messages := domain.OrZero(r.Conversation.Output).Messages
	if len(r.Steps) == 0 || len(messages) == 0 {
		return r.Conversation.Output
	}
	last := messages[len(messages)-1]
	for i, raw := range slices.Backward(last.Parts) {
		if gjson.GetBytes(raw, "type").Str == domain.PartToolResponse && i < len(last.Parts)-1 {
			last.Parts = last.Parts[i+1:]
			return &domain.Content{Messages: []domain.Message{last}}
		}
	}
	return r.Conversation.Output
}

// stepInput is what a step was given, unless that only repeats the question above it.
func (r Reading) stepInput(step domain.Span) string {
	input := gist(genai.Question(step.Input))
	return layout.Pick(input == gist(genai.Question(r.Conversation.Input)), "", input)
}

func stepOutcome(step domain.Span) string {
	if step.Status == domain.StatusError {
		return gist(layout.Pick(step.StatusMessage != nil, domain.OrZero(step.StatusMessage), "failed"))
	}
	if found := documents(gjson.ParseBytes(domain.OrZero(step.Output).Value)); len(found) > 0 {
		return words.Count(len(found), "document")
	}
	return gist(genai.Answer(step.Output))
}
