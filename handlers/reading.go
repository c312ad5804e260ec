package handlers

import (
	"divergent/internal/domain"
	"divergent/internal/traces/chat"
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
func (v *Visit) conversation(detail domain.TraceDetail) (reading.Reading, error) {
	traceID := detail.Trace.ID
	conversation, err := v.api.LinkedConversation(v.ctx, traceID)
	if err != nil {
		return reading.Reading{}, err
	}
	story, err := chat.StoryOf(conversation, detail.Spans, func(spanID string) (domain.Span, error) {
		return v.api.LinkedSpan(v.ctx, traceID, spanID)
	})
	return reading.Reading{TraceID: traceID, Story: story}, err
}
