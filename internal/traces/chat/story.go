package chat

import (
	"cmp"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// How many steps a story has. The tree of spans has them all.
const (
	firstSteps  = 8
	lastSteps   = 4
	failedSteps = 100
)

// StoryOf chooses the spans that tell what happened between a trace's question and its answer, and loads them.
func StoryOf(
	conversation domain.Conversation,
	spans []domain.SpanRow,
	load func(spanID string) (domain.Span, error),
) (story domain.Story, err error) {
	story = domain.Story{Conversation: conversation, AnswerRole: answerRole(conversation, spans)}
	if id := lastModelCall(conversation, spans); id != "" {
		last, err := load(id)
		if err != nil {
			return story, err
		}
		story.LastCall = &last
	}
	story.Steps = chooseSteps(stepCandidates(spans, needsModelCalls(story)))
	for i, step := range story.Steps {
		if step.LeftOut > 0 {
			continue
		}
		story.Steps[i].Span, err = load(step.ID)
		if err != nil {
			return story, err
		}
	}
	if lacksASide(conversation) && !conversation.Damaged {
		story.OtherText, story.SpansNotSearched, err = findOtherText(conversation, spans, load)
	}
	return story, err
}

func answerRole(conversation domain.Conversation, spans []domain.SpanRow) string {
	for _, span := range spans {
		if span.ID == domain.OrZero(conversation.OutputSpanID) {
			return OutputRole(span)
		}
	}
	return domain.RoleAssistant
}

// OutputRole says who wrote a span's output. An app's outermost span passes on its model's answer.
func OutputRole(span domain.SpanRow) string {
	isOutermost := span.Kind == domain.KindSpan && span.ParentID == nil
	if isOutermost || span.Kind == domain.KindGeneration || span.Kind == domain.KindAgent {
		return domain.RoleAssistant
	}
	return domain.RoleTool
}

// lastModelCall is the id of the last model call that succeeded, apart from the one that holds the question.
func lastModelCall(conversation domain.Conversation, spans []domain.SpanRow) string {
	calls := modelCalls(spans)
	for _, span := range slices.Backward(spans) {
		if calls[span.ID] && !span.Failed() && span.ID != domain.OrZero(conversation.InputSpanID) {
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

// needsModelCalls reports whether the last model call was asked, or answered, something else than the trace was.
func needsModelCalls(story domain.Story) bool {
	if story.LastCall == nil {
		return false
	}
	givesItsAnswer := strings.Contains(genai.Answer(story.Conversation.Output), genai.Answer(story.LastCall.Output))
	return AsksSomethingElse(*story.LastCall, story.Conversation) || !givesItsAnswer
}

// AsksSomethingElse reports whether a model call's question is not the trace's own.
func AsksSomethingElse(call domain.Span, conversation domain.Conversation) bool {
	asked := genai.Question(call.Input)
	return asked != "" && !strings.Contains(asked, genai.Question(conversation.Input))
}

// stepCandidates lists a trace's tools, retrievals and errors, and its model calls if asked. It passes
// over a span that failed because its child did. A failed root comes last, as the outcome.
func stepCandidates(spans []domain.SpanRow, withModelCalls bool) (candidates []domain.SpanRow) {
	calls := modelCalls(spans)
	hasFailedChild := map[string]bool{}
	for _, span := range spans {
		if parent := domain.OrZero(span.ParentID); span.Failed() && parent != span.ID {
			hasFailedChild[parent] = true
		}
	}
	var failedRoots []domain.SpanRow
	for _, span := range spans {
		isLookup := span.Kind == domain.KindTool || span.Kind == domain.KindRetrieval
		switch {
		case span.Failed() && span.ParentID == nil:
			failedRoots = append(failedRoots, span)
		case isLookup, span.Failed() && !hasFailedChild[span.ID], withModelCalls && calls[span.ID]:
			candidates = append(candidates, span)
		}
	}
	return append(candidates, failedRoots...)
}

// chooseSteps keeps the first, the last and those that failed, and counts the runs between them.
func chooseSteps(candidates []domain.SpanRow) (steps []domain.Step) {
	failures := 0
	for i, span := range candidates {
		if span.Failed() {
			failures++
		}
		isAtAnEnd := i < firstSteps || i >= len(candidates)-lastSteps
		if isAtAnEnd || span.Failed() && failures <= failedSteps {
			steps = append(steps, domain.Step{Span: domain.Span{SpanRow: span}})
			continue
		}
		if steps[len(steps)-1].LeftOut == 0 {
			steps = append(steps, domain.Step{})
		}
		gap := &steps[len(steps)-1]
		gap.LeftOut++
		if span.Failed() {
			gap.LeftOutFailed++
		}
	}
	return steps
}

// StepName is the tool's name, where a library gives every tool's span the same one, or else the span's.
func StepName(step domain.Span) string {
	if step.Kind == domain.KindTool {
		return cmp.Or(genai.ToolName(step.Attributes), step.Name)
	}
	return step.Name
}

// OfStory arranges a trace's own input and output, with the tools that its model could call.
func OfStory(story domain.Story) Exchange {
	exchange := Of(story.Conversation.Input, story.Conversation.Output)
	if exchange.Tools == nil && story.LastCall != nil {
		exchange.Tools = domain.OrZero(story.LastCall.Input).Tools
	}
	return exchange
}
