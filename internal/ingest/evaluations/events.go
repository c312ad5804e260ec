package evaluations

import (
	"bytes"
	"cmp"
	"encoding/hex"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

const resultEvent = "gen_ai.evaluation.result"

// InSpans finds the evaluations among the span events of a trace request.
func InSpans(request []byte) []Evaluation {
	return inRecords(request, otlp.SpanIDs, otlp.CleanSpan, func(span []byte) []otlp.Event {
		return otlp.DecodeSpan(span, &otlp.Source{}).Events
	})
}

// InLogs finds the evaluations in a log request.
func InLogs(request []byte) []Evaluation {
	return inRecords(request, otlp.LogIDs, otlp.CleanLog, func(record []byte) []otlp.Event {
		return []otlp.Event{otlp.DecodeLog(record)}
	})
}

// inRecords passes over a record that is invalid, since storing the request has refused it already.
func inRecords(
	request []byte,
	idsOf func([]byte) (otlp.TraceID, otlp.SpanID, bool, error),
	clean func([]byte) ([]byte, int, error),
	eventsOf func([]byte) []otlp.Event,
) (found []Evaluation) {
	_ = otlp.Each(request, func(_ *otlp.Origin, record []byte) {
		if !bytes.Contains(record, []byte(resultEvent)) {
			return // as nearly all do, without being decoded again
		}
		trace, span, isValid, _ := idsOf(record)
		record, _, err := clean(record)
		if !isValid || err != nil {
			return
		}
		for _, event := range eventsOf(record) {
			judgement, isResult := judgementIn(event)
			if isResult {
				judgement.SpanID = hex.EncodeToString(span[:])
				found = append(found, Evaluation{judgement, hex.EncodeToString(trace[:]), true})
			}
		}
	})
	return found
}

// judgementIn prefers a result's number to its label, which then serves as the comment if there is no other.
func judgementIn(event otlp.Event) (judgement domain.Judgement, isResult bool) {
	if event.Name != resultEvent {
		return judgement, false
	}
	fields := append(event.Body.Fields(), event.Attributes...)
	number := fields.Text("gen_ai.evaluation.score.value")
	label := fields.Text("gen_ai.evaluation.score.label")
	judgement.Name = fields.Text("gen_ai.evaluation.name")
	judgement.Comment = fields.Text("gen_ai.evaluation.explanation")
	switch {
	case number != "":
		judgement.Value = numberOrBoolean(number)
		judgement.Comment = cmp.Or(judgement.Comment, label)
	case label != "":
		judgement.Value = domain.Category(label)
	default:
		return judgement, false // the evaluator failed, or only explained itself
	}
	return judgement, true
}

// numberOrBoolean is null for anything else, such as NaN.
func numberOrBoolean(text string) domain.Value {
	value, err := domain.ParseValue(text, "")
	if err != nil || value.Type == domain.Categorical {
		return domain.Value{}
	}
	return value
}
