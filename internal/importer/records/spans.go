package records

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"divergent/internal/domain"
)

// knownAttributes are the fields that also mean something to the product, and are kept without being asked for.
var knownAttributes = []struct {
	key   string
	names []string // folded
}{
	{"gen_ai.request.model", []string{"model", "modelname"}},
	{"service.version", []string{"version", "appversion", "release"}},
	{"deployment.environment.name", []string{"environment", "env"}},
	{"user.id", []string{"userid"}},
	{"tags", []string{"tags"}},
}

// digest stands for some content, from which a trace's id is made.
type digest [sha256.Size]byte

// with is the digest of this one followed by some texts.
func (d digest) with(texts ...string) digest {
	data := append(make([]byte, 0, 1024), d[:]...)
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return sha256.Sum256(data)
}

func (d digest) traceID() string { return hex.EncodeToString(d[:16]) }
func (d digest) short() uint64   { return binary.BigEndian.Uint64(d[:]) }

type attributes []*commonpb.KeyValue

func textValue(text string) *commonpb.AnyValue {
	return &commonpb.AnyValue{Value: &commonpb.AnyValue_StringValue{StringValue: strings.ToValidUTF8(text, "\ufffd")}}
}

// with leaves out an empty text.
func (a attributes) with(key, text string) attributes {
	if text == "" {
		return a
	}
	return append(a, &commonpb.KeyValue{Key: key, Value: textValue(text)})
}

// withList sets a value that filters find by any of its items.
func (a attributes) withList(key string, items []value) attributes {
	list := &commonpb.ArrayValue{}
	for _, item := range items {
		list.Values = append(list.Values, textValue(textOf(item)))
	}
	return append(a, &commonpb.KeyValue{Key: key, Value: &commonpb.AnyValue{
		Value: &commonpb.AnyValue_ArrayValue{ArrayValue: list},
	}})
}

// withContent sets the input or the output. Text stays text, whatever it looks like.
func (a attributes) withContent(side string, content value) attributes {
	if !content.Exists() {
		return a
	}
	if content.Type == gjson.JSON {
		return a.with(side+".value", content.Raw).with(side+".mime_type", "application/json")
	}
	return a.with(side+".value", textOf(content)).with(side+".mime_type", "text/plain")
}

func (a attributes) withMessages(key string, messages []domain.Message) attributes {
	if len(messages) == 0 {
		return a
	}
	return a.with(key, encodeMessages(messages))
}

func encodeMessages(messages []domain.Message) string {
	encoded, _ := json.Marshal(messages, domain.JSONOutput) // their parts are valid JSON
	return string(encoded)
}

// textOf is a string's text, and anything else as it was written.
func textOf(found value) string {
	if found.Type == gjson.String {
		return found.Str
	}
	return found.Raw
}

// jsonOf writes a value as JSON, which a cell isn't yet.
func jsonOf(found value) string {
	if found.Type == gjson.String {
		return quote(found.Str)
	}
	return found.Raw
}

// step is how far apart spans are put to keep their order, since a record doesn't say how long anything took.
const step = time.Microsecond

// newSpan makes a trace's root, which is number 1, or a child of it.
func newSpan(trace digest, number uint64, name string, start time.Time, values attributes) *tracepb.Span {
	idOf := func(number uint64) []byte {
		return binary.BigEndian.AppendUint64(nil, binary.BigEndian.Uint64(trace[16:])<<24|number)
	}
	span := &tracepb.Span{
		TraceId: trace[:16], SpanId: idOf(number), Name: strings.ToValidUTF8(name, "\ufffd"), Attributes: values,
		StartTimeUnixNano: uint64(start.UnixNano()), EndTimeUnixNano: uint64(start.UnixNano()),
	}
	if number > 1 {
		span.ParentSpanId = idOf(1)
	}
	return span
}

// spans makes the turn a root with its question and answer, and a child for each tool call.
func (t turn) spans(trace digest, name string, start time.Time, shared attributes) []*tracepb.Span {
	own := attributes{}.
		with("gen_ai.operation.name", "invoke_agent").
		withMessages("gen_ai.input.messages", t.asked).
		withMessages("gen_ai.output.messages", t.answer)
	root := newSpan(trace, 1, name, start, append(own, shared...))
	spans := []*tracepb.Span{root}
	for _, call := range t.calls {
		start = start.Add(step)
		span := newSpan(trace, uint64(len(spans)+1), cmp.Or(call.name, "tool"), start, attributes{}.
			with("gen_ai.operation.name", "execute_tool").
			with("gen_ai.tool.name", call.name).
			with("gen_ai.tool.call.id", call.id).
			with("gen_ai.tool.call.arguments", textOf(call.arguments)).
			with("gen_ai.tool.call.result", textOf(call.result)))
		if call.failed {
			span.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_ERROR}
		}
		root.EndTimeUnixNano = span.EndTimeUnixNano
		spans = append(spans, span)
	}
	return spans
}

// after is the digest of a conversation up to and with this turn.
func (t turn) after(earlier digest) digest {
	said := earlier.with(encodeMessages(t.asked), encodeMessages(t.answer))
	for _, call := range t.calls {
		said = said.with(call.name, call.arguments.Raw, call.result.Raw)
	}
	return said
}

func grouped(spans ...*tracepb.Span) *tracepb.ResourceSpans {
	return &tracepb.ResourceSpans{ScopeSpans: []*tracepb.ScopeSpans{{Spans: spans}}}
}
