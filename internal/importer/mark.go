package importer

import (
	"bytes"
	"slices"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	"google.golang.org/protobuf/proto"

	"divergent/internal/domain"
)

// marked gives an encoded resource a file's mark.
func marked(resource []byte, mark string) []byte {
	if joined, hadMark := withLaterMark(resource, mark); hadMark {
		return joined
	}
	attribute := appendField(appendField(nil, 1, []byte(domain.ImportKey)), 2, appendField(nil, 1, []byte(mark)))
	return appendField(slices.Clip(resource), 1, attribute)
}

// withLaterMark makes a list of the marks of a resource that was imported before, since OTLP allows a key only once.
func withLaterMark(encoded []byte, mark string) (_ []byte, hadMark bool) {
	var resource resourcepb.Resource
	if !bytes.Contains(encoded, []byte(domain.ImportKey)) || proto.Unmarshal(encoded, &resource) != nil {
		return nil, false
	}
	at := slices.IndexFunc(
		resource.Attributes,
		func(attribute *commonpb.KeyValue) bool { return attribute.Key == domain.ImportKey },
	)
	if at < 0 {
		return nil, false
	}
	earlier := resource.Attributes[at]
	marks := earlier.Value.GetArrayValue().GetValues()
	if marks == nil {
		marks = []*commonpb.AnyValue{earlier.Value}
	}
	if slices.ContainsFunc(marks, func(value *commonpb.AnyValue) bool { return value.GetStringValue() == mark }) {
		return encoded, true
	}
	marks = append(marks, &commonpb.AnyValue{Value: &commonpb.AnyValue_StringValue{StringValue: mark}})
	earlier.Value = &commonpb.AnyValue{
		Value: &commonpb.AnyValue_ArrayValue{ArrayValue: &commonpb.ArrayValue{Values: marks}},
	}
	joined, err := proto.Marshal(&resource)
	return joined, err == nil
}
