package otlp

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// JSONWriter writes cleaned spans, or log records, as one export request in OTLP's JSON.
type JSONWriter struct {
	out                       []byte
	resources, scopes, fields string // what the request calls its lists
	record                    *messageType
	origin                    *Origin // of the last record
}

// NewTraceJSON starts a request of spans.
func NewTraceJSON() *JSONWriter {
	return &JSONWriter{resources: "resourceSpans", scopes: "scopeSpans", fields: "spans", record: spanType}
}

// NewLogJSON starts a request of log records.
func NewLogJSON() *JSONWriter {
	return &JSONWriter{resources: "resourceLogs", scopes: "scopeLogs", fields: "logRecords", record: logRecordType}
}

// Add writes a record. One with the same origin as the last joins its group.
func (w *JSONWriter) Add(origin *Origin, record []byte) {
	switch {
	case w.origin == nil:
		w.write(`{"`, w.resources, `":[`)
		w.openResource(origin)
	case string(origin.Resource) != string(w.origin.Resource):
		w.write(`]}]},`)
		w.openResource(origin)
	case string(origin.Scope) != string(w.origin.Scope):
		w.write(`]},`)
		w.openScope(origin)
	default:
		w.write(`,`)
	}
	w.origin = origin
	w.out = appendMessage(w.out, record, w.record)
}

// Finish returns the request.
func (w *JSONWriter) Finish() []byte {
	if w.origin == nil {
		return []byte(`{}`)
	}
	return append(w.out, `]}]}]}`...)
}

func (w *JSONWriter) openResource(origin *Origin) {
	w.write(`{"resource":`)
	w.out = appendMessage(w.out, origin.Resource, resourceType)
	w.write(`,"`, w.scopes, `":[`)
	w.openScope(origin)
}

func (w *JSONWriter) openScope(origin *Origin) {
	w.write(`{"scope":`)
	w.out = appendMessage(w.out, origin.Scope, scopeType)
	w.write(`,"`, w.fields, `":[`)
}

func (w *JSONWriter) write(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

func appendMessage(dst, encoded []byte, message *messageType) []byte {
	dst = append(dst, '{')
	start := len(dst)
	var listsWritten uint64 // a bit for each field number
	for r := readFields(encoded); r.next(); {
		field := message.field(r.number)
		if field == nil || listsWritten&(1<<r.number) != 0 {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = append(dst, '"')
		dst = append(dst, field.jsonName...)
		dst = append(dst, `":`...)
		if field.isList {
			listsWritten |= 1 << r.number
			dst = appendList(dst, r, field)
		} else {
			dst = appendField(dst, &r, field)
		}
	}
	return append(dst, '}')
}

// appendList writes the item that a reader is at, and the later ones, which protobuf lets other fields come between.
func appendList(dst []byte, r fieldReader, field *fieldType) []byte {
	dst = appendField(append(dst, '['), &r, field)
	for r.next() {
		if r.number == field.number {
			dst = appendField(append(dst, ','), &r, field)
		}
	}
	return append(dst, ']')
}

func appendField(dst []byte, r *fieldReader, field *fieldType) []byte {
	switch {
	case field.message != nil:
		return appendMessage(dst, r.bytes, field.message)
	case field.kind == protoreflect.StringKind:
		return appendQuoted(dst, r.text())
	case field.isID:
		return append(hex.AppendEncode(append(dst, '"'), r.bytes), '"')
	case field.kind == protoreflect.BytesKind:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), r.bytes), '"')
	case field.kind == protoreflect.BoolKind:
		return strconv.AppendBool(dst, protowire.DecodeBool(r.scalar))
	case field.kind == protoreflect.DoubleKind:
		return Value{Kind: Double, bits: r.scalar}.AppendJSON(dst)
	case field.kind == protoreflect.Int64Kind: // as text, since JavaScript would round it
		return append(strconv.AppendInt(append(dst, '"'), int64(r.scalar), 10), '"')
	case field.kind == protoreflect.Fixed64Kind:
		return append(strconv.AppendUint(append(dst, '"'), r.scalar, 10), '"')
	default:
		return strconv.AppendInt(dst, int64(r.scalar), 10)
	}
}
