package downloads

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
)

// span is a span on its way to OTLP. Its ids are as the tool wrote them.
type span struct {
	trace, id, parent string
	name              string
	kind              tracepb.Span_SpanKind
	start, end        time.Time
	status            tracepb.Status_StatusCode
	statusMessage     string
	attributes        attributes
	events            []*tracepb.Span_Event
	links             []*tracepb.Span_Link

	resource                attributes
	scopeName, scopeVersion string
}

// readTimes sets the span's start and end from two fields. One that never ended takes no time.
func (s *span) readTimes(from object, start, end string) (err error) {
	s.start, err = from.time(start)
	if err != nil {
		return err
	}
	s.end, err = from.time(end)
	s.end = cmp.Or(s.end, s.start)
	return err
}

func (s *span) fail(message string) {
	s.status = tracepb.Status_STATUS_CODE_ERROR
	s.statusMessage = message
}

// readStatus reads OK or ERROR, however it is spelled.
func (s *span) readStatus(code string) {
	name := "STATUS_CODE_" + strings.TrimPrefix(strings.ToUpper(code), "STATUS_CODE_")
	s.status = tracepb.Status_StatusCode(tracepb.Status_StatusCode_value[name])
}

func (s *span) addEvent(name string, at time.Time, fields attributes) {
	event := &tracepb.Span_Event{Name: validText(name), TimeUnixNano: nanoseconds(at), Attributes: fields.list}
	s.events = append(s.events, event)
}

func (s *span) encode() (*tracepb.ResourceSpans, error) {
	if s.trace == "" || s.id == "" {
		return nil, errors.New("it has no id, or no trace id")
	}
	if s.start.IsZero() {
		return nil, errors.New("it has no start time")
	}
	encoded := &tracepb.Span{
		TraceId:           traceID(s.trace),
		SpanId:            spanID(s.id),
		ParentSpanId:      spanID(s.parent),
		Name:              validText(s.name),
		Kind:              s.kind,
		StartTimeUnixNano: nanoseconds(s.start),
		EndTimeUnixNano:   nanoseconds(s.end),
		Attributes:        s.attributes.list,
		Events:            s.events,
		Links:             s.links,
		Status:            &tracepb.Status{Code: s.status, Message: validText(s.statusMessage)},
	}
	scope := &commonpb.InstrumentationScope{Name: validText(s.scopeName), Version: validText(s.scopeVersion)}
	return &tracepb.ResourceSpans{
		Resource:   &resourcepb.Resource{Attributes: s.resource.list},
		ScopeSpans: []*tracepb.ScopeSpans{{Scope: scope, Spans: []*tracepb.Span{encoded}}},
	}, nil
}

// leftOut says which span an error cost.
func (s *span) leftOut(err error) error {
	return fmt.Errorf("the span %.60q was left out: %w", cmp.Or(s.id, s.name), err)
}

func nanoseconds(at time.Time) uint64 {
	if at.IsZero() {
		return 0
	}
	return uint64(at.UnixNano())
}

// traceID keeps an id that is OTLP's or a UUID, so that it can still be looked up.
func traceID(id string) []byte { return sizedID(id, 16) }

// spanID keeps an id that is OTLP's. No half of a UUID is sure to be unique, so that is hashed.
func spanID(id string) []byte { return sizedID(id, 8) }

func sizedID(id string, size int) []byte {
	if id == "" {
		return nil
	}
	decoded, err := hex.DecodeString(strings.ReplaceAll(strings.TrimPrefix(id, "0x"), "-", ""))
	if err == nil && len(decoded) == size {
		return decoded
	}
	hash := sha256.Sum256([]byte(id))
	return hash[:size]
}

// isKept reports whether a trace has the same id here as in the tool.
func isKept(trace string) bool { return strings.EqualFold(trace, hex.EncodeToString(traceID(trace))) }

func validText(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

// attributes are in the order set. The first value of a key stands, and a blank one is not set.
type attributes struct {
	list  []*commonpb.KeyValue
	isSet map[string]bool
}

func (a *attributes) put(key string, value *commonpb.AnyValue) {
	if a.isSet[key] {
		return
	}
	if a.isSet == nil {
		a.isSet = map[string]bool{}
	}
	a.isSet[key] = true
	a.list = append(a.list, &commonpb.KeyValue{Key: validText(key), Value: value})
}

func (a *attributes) setText(key, text string) {
	if text != "" {
		a.put(key, textValue(text))
	}
}

// set keeps the type of a plain value, or a list of them. Anything deeper is kept as JSON text, as SDKs send it.
func (a *attributes) set(key string, value gjson.Result) {
	if !isBlank(value) {
		a.put(key, anyValue(value))
	}
}

// setContent keeps an input or an output as text, which is how conventions look for it.
func (a *attributes) setContent(key string, value gjson.Result) {
	if value.Type == gjson.String {
		a.setText(key, value.Str)
	} else if !isBlank(value) {
		a.setText(key, compact(value))
	}
}

// setAll sets each field of an object, with a prefix before its name.
func (a *attributes) setAll(prefix string, fields gjson.Result) {
	eachField(fields, func(name string, value gjson.Result) { a.set(prefix+name, value) })
}

func compact(value gjson.Result) string { return gjson.Get(value.Raw, "@ugly").Raw }

func textValue(text string) *commonpb.AnyValue {
	return &commonpb.AnyValue{Value: &commonpb.AnyValue_StringValue{StringValue: validText(text)}}
}

func wholeValue(whole int64) *commonpb.AnyValue {
	return &commonpb.AnyValue{Value: &commonpb.AnyValue_IntValue{IntValue: whole}}
}

func anyValue(value gjson.Result) *commonpb.AnyValue {
	switch {
	case value.Type == gjson.String:
		return textValue(value.Str)
	case value.IsBool():
		return &commonpb.AnyValue{Value: &commonpb.AnyValue_BoolValue{BoolValue: value.Bool()}}
	case value.Type == gjson.Number:
		if whole, err := strconv.ParseInt(value.Raw, 10, 64); err == nil {
			return wholeValue(whole)
		}
		return &commonpb.AnyValue{Value: &commonpb.AnyValue_DoubleValue{DoubleValue: value.Num}}
	case isPlainList(value):
		list := &commonpb.ArrayValue{}
		for _, element := range value.Array() {
			list.Values = append(list.Values, anyValue(element))
		}
		return &commonpb.AnyValue{Value: &commonpb.AnyValue_ArrayValue{ArrayValue: list}}
	default:
		return textValue(compact(value))
	}
}

func isPlainList(value gjson.Result) bool {
	isNested := func(element gjson.Result) bool { return element.Type == gjson.JSON }
	return value.IsArray() && !slices.ContainsFunc(value.Array(), isNested)
}
