package otlp

import (
	"slices"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	logspb "go.opentelemetry.io/proto/otlp/logs/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// messageType is a message's descriptor, flattened for fast look-up.
type messageType struct {
	byNumber   []*fieldType
	byName     map[string]*fieldType
	isEnvelope bool // it holds the records, or groups of them
}

type fieldType struct {
	protoreflect.FieldDescriptor
	jsonName string
	isList   bool
	number   protowire.Number
	kind     protoreflect.Kind
	wireType protowire.Type
	message  *messageType
	isID     bool // bytes that OTLP's JSON writes as hex, not base64
}

var (
	messageTypes = map[protoreflect.FullName]*messageType{}

	tracesType    = typeOf(&tracepb.TracesData{})
	logsType      = typeOf(&logspb.LogsData{})
	spanType      = typeOf(&tracepb.Span{})
	logRecordType = typeOf(&logspb.LogRecord{})
	resourceType  = typeOf(&resourcepb.Resource{})
	scopeType     = typeOf(&commonpb.InstrumentationScope{})
	keyValueType  = typeOf(&commonpb.KeyValue{})
	valueType     = typeOf(&commonpb.AnyValue{})
	arrayType     = typeOf(&commonpb.ArrayValue{})
	mapType       = typeOf(&commonpb.KeyValueList{})
)

var envelopes = []protoreflect.Name{
	"TracesData",
	"ResourceSpans",
	"ScopeSpans",
	"LogsData",
	"ResourceLogs",
	"ScopeLogs",
}

// formerNames are what fields were called before OTLP 0.15. Protobuf, which goes by number, reads them anyway.
var formerNames = map[string][]string{
	"scope":       {"instrumentationLibrary", "instrumentation_library"},
	"scope_spans": {"instrumentationLibrarySpans", "instrumentation_library_spans"},
	"scope_logs":  {"instrumentationLibraryLogs", "instrumentation_library_logs"},
}

func typeOf(message proto.Message) *messageType { return flatten(message.ProtoReflect().Descriptor()) }

func flatten(descriptor protoreflect.MessageDescriptor) *messageType {
	if known := messageTypes[descriptor.FullName()]; known != nil {
		return known
	}
	message := &messageType{byName: map[string]*fieldType{}}
	message.isEnvelope = slices.Contains(envelopes, descriptor.Name())
	messageTypes[descriptor.FullName()] = message
	for i := range descriptor.Fields().Len() {
		fd := descriptor.Fields().Get(i)
		name := string(fd.Name())
		field := &fieldType{
			FieldDescriptor: fd, number: fd.Number(), kind: fd.Kind(), wireType: wireTypeOf(fd.Kind()),
			jsonName: fd.JSONName(), isList: fd.IsList(),
			isID: name == "trace_id" || name == "span_id" || name == "parent_span_id",
		}
		if fd.Message() != nil {
			field.message = flatten(fd.Message())
		}
		for len(message.byNumber) <= int(field.number) {
			message.byNumber = append(message.byNumber, nil)
		}
		message.byNumber[field.number] = field
		message.byName[name] = field
		message.byName[fd.JSONName()] = field
		for _, former := range formerNames[name] {
			message.byName[former] = field
		}
	}
	return message
}

func (m *messageType) field(number protowire.Number) *fieldType {
	if int(number) >= len(m.byNumber) {
		return nil
	}
	return m.byNumber[number]
}

func wireTypeOf(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.MessageKind, protoreflect.StringKind, protoreflect.BytesKind:
		return protowire.BytesType
	case protoreflect.Fixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	case protoreflect.Fixed32Kind:
		return protowire.Fixed32Type
	default:
		return protowire.VarintType
	}
}
