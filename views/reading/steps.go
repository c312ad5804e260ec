package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/ingest/genai"
	"divergent/internal/traces/chat"
	"divergent/views/layout"
)

func failed(span domain.SpanRow) bool { return span.Failed() }

// shownSteps leaves out a failed root that only repeats the reason of a step, and the calls that are shown as messages.
func (r Reading) shownSteps() (shown []domain.Step) {
	reply, hasReply := r.firstReply()
	movesOn := r.movesOn()
	for _, step := range r.Steps {
		if hasReply && step.ID == reply.ID || movesOn && step.ID == r.LastCall.ID {
			continue
		}
		reason := domain.OrZero(step.StatusMessage)
		givesReason := func(earlier domain.Step) bool {
			return failed(earlier.SpanRow) && strings.Contains(domain.OrZero(earlier.StatusMessage), reason)
		}
		isRepeat := failed(step.SpanRow) && step.ParentID == nil && slices.ContainsFunc(shown, givesReason)
		if !isRepeat {
			shown = append(shown, step)
		}
	}
	return shown
}

// showsTool reports whether a tool's calls are among the steps.
func (r Reading) showsTool(name string) bool {
	return name != "" && slices.ContainsFunc(r.Steps, func(step domain.Step) bool {
		return step.Kind == domain.KindTool && strings.Contains(stepName(step.Span), name)
	})
}

func gapLabel(s domain.Step) string {
	label := words.Count(s.LeftOut, "more step")
	if s.LeftOutFailed > 0 {
		label += ", of which " + words.Number(s.LeftOutFailed) + " failed"
	}
	return label
}

func stepName(step domain.Span) string { return layout.TraceName(chat.StepName(step)) }

// stepInput is what a step was given, unless that only repeats the question above it.
func (r Reading) stepInput(step domain.Span) string {
	input := gist(genai.Question(step.Input))
	if value := domain.OrZero(step.Input).Value; step.Kind == domain.KindTool && value != nil {
		input = gist(genai.Outline(value))
	}
	return layout.Pick(input == gist(genai.Question(r.Conversation.Input)), "", input)
}

func stepOutcome(step domain.Span) string {
	if failed(step.SpanRow) {
		return gist(cmp.Or(domain.OrZero(step.StatusMessage), "Failed, and gave no reason"))
	}
	if found := documents(gjson.ParseBytes(domain.OrZero(step.Output).Value)); len(found) > 0 {
		return words.Count(len(found), "document")
	}
	return gist(genai.Answer(step.Output))
}
