package traces

import (
	"context"
	"time"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// Trace returns a trace with one page of its spans.
func (s Service) Trace(
	ctx context.Context,
	caller domain.Caller,
	id string,
	query domain.SpanQuery,
) (domain.TraceDetail, error) {
	after := beforeAllRows
	if query.After != "" {
		if err := store.ParseCursor("after", "p", query.After, &after.Start, (*int64)(&after.ID)); err != nil {
			return domain.TraceDetail{}, err
		}
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (detail domain.TraceDetail, _ error) {
		trace, isMasked, err := findToCompare(tx, id)
		if err != nil {
			return detail, err
		}
		if isMasked {
			return maskedDetail(trace), nil
		}
		var rows []SpanRow
		spans := SpansOf(tx, trace)
		detail.Damaged = spans.surviveDamage(func() { rows = spans.rowsAfter(after, query.Limit+1) })
		rows, more := store.Page(rows, query.Limit)
		detail.Trace = Present(tx, trace)[0]
		detail.Spans = make([]domain.SpanRow, len(rows))
		for i := range rows {
			detail.Spans[i] = rows[i].Present(trace.Start)
		}
		if more {
			last := rows[len(rows)-1]
			detail.SpansNext = store.MakeCursor("p", last.Start, int64(last.ID))
		}
		return detail, nil
	})
}

// Span returns one span with all its content.
func (s Service) Span(
	ctx context.Context,
	caller domain.Caller,
	traceID, spanID string,
	query domain.ContentQuery,
) (domain.Span, error) {
	span, traceStart, err := s.storedSpan(ctx, caller, Find, traceID, spanID)
	if err != nil {
		return domain.Span{}, err
	}
	return span.present(traceStart, query), nil
}

// storedSpan loads a span, and says when its trace started.
func (s Service) storedSpan(
	ctx context.Context,
	caller domain.Caller,
	find func(*store.Tx, string) (*Row, error),
	traceID, spanID string,
) (span *StoredSpan, traceStart int64, err error) {
	spanID, err = domain.ParseSpanID("span", spanID)
	if err != nil {
		return nil, 0, err
	}
	span, err = store.Read(ctx, s.Store, caller, func(tx *store.Tx) (*StoredSpan, error) {
		trace, err := find(tx, traceID)
		if err != nil {
			return nil, err
		}
		traceStart = trace.Start
		if span := SpansOf(tx, trace).Load(rollup.ParseID(spanID)); span != nil {
			return span, nil
		}
		return nil, errNoSpan(spanID)
	})
	return span, traceStart, err
}

// contentReader gives a reply's input and output in the form that was asked for, and lists the media taken out.
type contentReader struct {
	query domain.ContentQuery
	files genai.Attachments
}

func (r *contentReader) read(
	span *StoredSpan,
	side func(*otlp.Span) *domain.Content,
) (content *domain.Content, truncated bool) {
	content = side(&span.Span)
	if r.query.Media == domain.MediaLinked {
		content = r.files.Link(content, span.row.ID.String())
	}
	return genai.Cut(content, domain.MaxContentBytes)
}

// present reads the span's conventions, which is done on each read: only one
// copy of a message is stored, and a better reading applies to old spans too.
func (s *StoredSpan) present(traceStart int64, query domain.ContentQuery) domain.Span {
	asJSON := func(attributes otlp.Attributes) []byte {
		return attributes.Clipped(domain.MaxContentBytes).AppendJSON(nil)
	}
	span := domain.Span{
		SpanRow: s.row.Present(traceStart), Attributes: asJSON(s.Attributes), Resource: asJSON(s.Source.Resource),
		Scope: domain.Scope{Name: s.Source.ScopeName, Version: s.Source.ScopeVersion,
			Attributes: asJSON(s.Source.ScopeAttributes)},
		StatusMessage: domain.Optional(genai.StatusMessage(&s.Span)), RedactedCount: s.redacted,
		DroppedAttributes: s.DroppedAttributes, Damaged: s.Damaged,
	}
	content := contentReader{query: query}
	span.Input, span.InputTruncated = content.read(s, genai.Input)
	span.Output, span.OutputTruncated = content.read(s, genai.Output)
	span.Media = content.files.List()
	for _, event := range s.Events {
		shown := domain.SpanEvent{Name: event.Name, Time: time.Unix(0, event.Time).UTC(),
			Attributes: asJSON(event.Attributes)}
		if event.Body.Kind != otlp.Null {
			shown.Body = event.Body.AppendJSON(nil)
		}
		span.Events = append(span.Events, shown)
	}
	for _, link := range s.Links {
		span.Links = append(span.Links, domain.SpanLink{TraceID: link.TraceID, SpanID: link.SpanID,
			Attributes: asJSON(link.Attributes)})
	}
	return span
}

// Conversation returns a trace's own input and output.
func (s Service) Conversation(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	query domain.ContentQuery,
) (domain.Conversation, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Conversation, error) {
		trace, isMasked, err := findToCompare(tx, traceID)
		if err != nil {
			return domain.Conversation{}, err
		}
		conversation := SpansOf(tx, trace).Conversation(trace.Input.Span, trace.Output.Span, query)
		if isMasked {
			return maskedConversation(conversation), nil
		}
		return conversation, nil
	})
}

// Conversation reads one span's input and another's output.
func (r *SpanReader) Conversation(input, output rollup.SpanID, query domain.ContentQuery) domain.Conversation {
	conversation := domain.Conversation{InputSpanID: domain.Optional(input.String()),
		OutputSpanID: domain.Optional(output.String())}
	content := contentReader{query: query}
	if span := r.Load(input); span != nil {
		conversation.Input, conversation.InputTruncated = content.read(span, genai.Input)
		conversation.DroppedAttributes = span.DroppedAttributes
		conversation.RedactedCount = span.redacted
		conversation.Damaged = span.Damaged
	}
	if span := r.Load(output); span != nil {
		conversation.Output, conversation.OutputTruncated = content.read(span, genai.Output)
		conversation.Damaged = conversation.Damaged || span.Damaged
		if output != input {
			conversation.RedactedCount += span.redacted
			conversation.DroppedAttributes += span.DroppedAttributes
		}
	}
	conversation.Media = content.files.List()
	return conversation
}
