package downloads

// A line without otlp, as in a snapshot or an export from an earlier version, has its spans made from its content.

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// standIns gives spans that are needed only if the project lacks their trace. The server
// keeps the first span of each id, so one that a later line repeats is harmless.
func (o *output) standIns(spans []*span) {
	for _, s := range spans {
		encoded, err := s.encode()
		if err != nil {
			o.report(s.leftOut(err))
			continue
		}
		o.sink.StandIn(o.at, s.trace, encoded)
	}
}

func standInsFor(row *domain.ExportRow) (spans []*span) {
	start := cmp.Or(row.StartedAt, row.ReceivedAt)
	if row.Turns != nil {
		return standInsForTurns(row, start)
	}
	root := standInRoot(row, row.TraceID, start)
	root.end = start.Add(time.Duration(row.DurationUS) * time.Microsecond)
	step := func(id, name, kind string, input, output *domain.Content) *span {
		s := &span{trace: row.TraceID, id: id, parent: root.id, name: name, start: root.start, end: root.end}
		s.attributes.setText("gen_ai.operation.name", kind)
		s.setContents(input, output)
		spans = append(spans, s)
		return s
	}
	for _, call := range row.ToolCalls {
		s := step(call.SpanID, call.Name, "execute_tool", call.Arguments, call.Result)
		if call.Failed {
			s.fail("")
		}
	}
	for _, found := range row.Retrieved {
		step(found.SpanID, "retrieval", "retrieval", found.Query, found.Documents)
	}
	if row.SpanID == nil {
		root.setContents(row.Input, row.Output)
	} else if !slices.ContainsFunc(spans, func(s *span) bool { return s.id == *row.SpanID }) {
		step(*row.SpanID, "span", "", row.Input, row.Output)
	}
	root.setUsage(row.TraceFacts)
	return slices.Insert(spans, 0, root)
}

// standInForSideB was asked what side a was, as far as the line tells.
func standInForSideB(row *domain.ExportRow, pair domain.ExportedPair) *span {
	start := cmp.Or(row.StartedAt, row.ReceivedAt)
	root := &span{trace: pair.OtherTraceID, id: format.StandInRoot, name: row.TraceName, start: start, end: start}
	root.setContents(row.Input, pair.OtherOutput)
	return root
}

// standInsForTurns gives a session's turns in order, a microsecond apart, since a line has only the last one's time.
func standInsForTurns(row *domain.ExportRow, last time.Time) (spans []*span) {
	for i, turn := range row.Turns {
		root := standInRoot(row, turn.TraceID, last.Add(time.Duration(i+1-len(row.Turns))*time.Microsecond))
		root.setContents(turn.Conversation.Input, turn.Conversation.Output)
		spans = append(spans, root)
	}
	return spans
}

func standInRoot(row *domain.ExportRow, trace string, start time.Time) *span {
	root := &span{trace: trace, id: format.StandInRoot, name: row.TraceName, start: start, end: start}
	root.attributes.setText("session.id", domain.OrZero(row.SessionID))
	root.attributes.setText("user.id", domain.OrZero(row.UserID))
	root.resource.setText("deployment.environment.name", domain.OrZero(row.Environment))
	return root
}

func (s *span) setUsage(facts domain.TraceFacts) {
	if len(facts.Models) > 0 {
		s.attributes.setText("gen_ai.response.model", facts.Models[len(facts.Models)-1])
	}
	if facts.InputTokens > 0 || facts.OutputTokens > 0 {
		s.attributes.put("gen_ai.usage.input_tokens", wholeValue(facts.InputTokens))
		s.attributes.put("gen_ai.usage.output_tokens", wholeValue(facts.OutputTokens))
	}
}

func (s *span) setContents(input, output *domain.Content) {
	s.setSide("input", domain.OrZero(input))
	s.setSide("output", domain.OrZero(output))
	if tools := domain.OrZero(input).Tools; len(tools) > 0 {
		s.attributes.setText("gen_ai.tool.definitions", asJSON(tools))
	}
}

func (s *span) setSide(side string, content domain.Content) {
	if content.Messages != nil {
		s.attributes.setText("gen_ai."+side+".messages", asJSON(content.Messages))
	} else if content.Value != nil {
		s.attributes.setText(side+".value", string(content.Value))
		s.attributes.setText(side+".mime_type", "application/json")
	}
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value, domain.JSONOutput) // it was read from JSON
	return string(encoded)
}
