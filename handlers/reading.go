package handlers

import (
	"divergent/internal/domain"
	"divergent/views/reading"
)

// Reading is the content alone, with nobody's scores: for reviewing, and for showing long content in full.
func (v *Visit) Reading() error {
	detail, err := v.traceFor(v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	content, err := v.reading(detail, v.spanParam(), v.QueryParam("previous"))
	if err != nil {
		return err
	}
	content.Full = v.QueryParam("full") != ""
	return v.render(reading.View(content))
}

// Raw is a span as the API gives it.
func (v *Visit) Raw() error {
	span, err := v.api.Span(v.ctx, v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	return v.render(reading.Raw(span))
}

// traceFor loads a trace, with its spans only if its conversation is to be shown.
func (v *Visit) traceFor(traceID, spanID string) (domain.TraceDetail, error) {
	if spanID == "" {
		return v.api.WholeTrace(v.ctx, traceID)
	}
	return v.api.Trace(v.ctx, traceID, domain.SpanQuery{Limit: 1})
}

// reading loads a span, with the model call before it, or else the trace's conversation.
func (v *Visit) reading(detail domain.TraceDetail, spanID, previousID string) (reading.Reading, error) {
	if spanID == "" {
		return v.conversation(detail)
	}
	content := reading.Reading{TraceID: detail.Trace.ID}
	span, err := v.api.LinkedSpan(v.ctx, content.TraceID, spanID)
	if err != nil {
		return content, err
	}
	content.Span = &span
	if previousID != "" {
		previous, err := v.api.LinkedSpan(v.ctx, content.TraceID, previousID)
		if err != nil {
			return content, err
		}
		content.Previous = &previous
	}
	return content, nil
}

// conversation loads a trace's question and answer, and the steps between them.
func (v *Visit) conversation(detail domain.TraceDetail) (content reading.Reading, err error) {
	content.TraceID = detail.Trace.ID
	content.Conversation, err = v.api.LinkedConversation(v.ctx, content.TraceID)
	if err != nil {
		return content, err
	}
	content.AnswerRole = reading.AnswerRole(content.Conversation, detail.Spans)
	if id := content.LastModelCall(detail.Spans); id != "" {
		last, err := v.api.LinkedSpan(v.ctx, content.TraceID, id)
		if err != nil {
			return content, err
		}
		content.LastCall = &last
	}
	content.Steps = reading.ConversationSteps(detail.Spans, content.NeedsModelCalls())
	for i, step := range content.Steps {
		if step.LeftOut > 0 {
			continue
		}
		content.Steps[i].Span, err = v.api.LinkedSpan(v.ctx, content.TraceID, step.ID)
		if err != nil {
			return content, err
		}
	}
	return content, nil
}
