package chat

import (
	"slices"

	"divergent/internal/domain"
)

// Retell takes the next turn's story, and returns it without what the turns before it hold.
func (t *Transcript) Retell(story domain.Story) domain.Story {
	fresh := t.Next(OfStory(story))
	if story.Conversation.Input != nil || fresh.Tools != nil {
		asked := slices.Concat(fresh.System, fresh.Earlier, fresh.Asked)
		story.Conversation.Input = &domain.Content{Messages: asked, Value: fresh.Input, Tools: fresh.Tools}
	}
	if story.Conversation.Output != nil {
		story.Conversation.Output = &domain.Content{Messages: fresh.Answer, Value: fresh.Output}
	}
	if story.LastCall != nil {
		last := contentOf(*story.LastCall)
		last.Input = fromQuestion(last.Input)
		story.LastCall = &last
	}
	story.Steps = slices.Clone(story.Steps)
	for i, step := range story.Steps {
		if step.LeftOut == 0 {
			story.Steps[i].Span = t.retellStep(step.Span)
		}
	}
	return story
}

func (t *Transcript) retellStep(step domain.Span) domain.Span {
	step = contentOf(step)
	switch {
	case step.ParentID == nil && step.Failed(): // its input and output are the turn's own
		step.Input, step.Output = nil, nil
	case step.Kind == domain.KindGeneration && len(domain.OrZero(step.Input).Messages) > 0:
		call := Of(step.Input, nil)
		given := slices.Concat(call.System, t.notShown(call.Earlier), call.Asked)
		step.Input = &domain.Content{Messages: given, Value: call.Input, Tools: call.Tools}
	}
	return step
}

// contentOf leaves out a span's attributes and events, which hold the whole history and its files once more.
func contentOf(span domain.Span) domain.Span {
	none := []byte("{}")
	span.Name = StepName(span)
	span.Attributes, span.Resource, span.Scope.Attributes = none, none, none
	span.Events = slices.DeleteFunc(slices.Clone(span.Events), func(event domain.SpanEvent) bool {
		return !domain.IsException(event.Name)
	})
	return span
}

func fromQuestion(input *domain.Content) *domain.Content {
	if input == nil {
		return nil
	}
	return &domain.Content{Messages: input.Messages[QuestionStart(input.Messages):], Value: input.Value}
}
