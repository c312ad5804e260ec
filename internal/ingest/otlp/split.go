package otlp

import "google.golang.org/protobuf/encoding/protowire"

// TraceID and SpanID are ids as OTLP sends them. All zeros means none.
type (
	TraceID [16]byte
	SpanID  [8]byte
)

// Origin is the encoded resource and instrumentation scope that a run of records shares.
type Origin struct {
	Resource, Scope []byte
}

// Each calls visit with every span of a trace request, or every record of a log
// request: the two have the same envelope. The records are still encoded.
func Each(request []byte, visit func(origin *Origin, record []byte)) error {
	const requestResources, header, children = 1, 1, 2
	return eachField(request, requestResources, func(resourceGroup []byte) error {
		resource := lastField(resourceGroup, header)
		return eachField(resourceGroup, children, func(scopeGroup []byte) error {
			origin := &Origin{Resource: resource, Scope: lastField(scopeGroup, header)}
			return eachField(scopeGroup, children, func(record []byte) error {
				visit(origin, record)
				return nil
			})
		})
	})
}

func eachField(message []byte, number protowire.Number, visit func([]byte) error) error {
	r := readFields(message)
	for r.next() {
		if r.number != number {
			continue
		}
		if r.wireType != protowire.BytesType {
			return ErrMalformed
		}
		if err := visit(r.bytes); err != nil {
			return err
		}
	}
	return r.err
}

func lastField(message []byte, number protowire.Number) (value []byte) {
	for r := readFields(message); r.next(); {
		if r.number == number {
			value = r.bytes
		}
	}
	return value
}

// SpanIDs reads an encoded span's ids, and whether they and its parent's are valid.
func SpanIDs(span []byte) (trace TraceID, id SpanID, valid bool, err error) {
	return readIDs(span, spanTraceID, spanSpanID, spanParentID)
}

// LogIDs reads the ids of the span that an encoded log record belongs to, if any.
func LogIDs(record []byte) (trace TraceID, span SpanID, valid bool, err error) {
	return readIDs(record, logTraceID, logSpanID, 0)
}

func readIDs(message []byte, traceField, spanField, parentField protowire.Number) (TraceID, SpanID, bool, error) {
	var trace, span, parent []byte
	r := readFields(message)
	for r.next() {
		switch r.number {
		case traceField:
			trace = r.bytes
		case spanField:
			span = r.bytes
		case parentField:
			parent = r.bytes
		}
	}
	isParentValid := len(parent) == 0 || len(parent) == len(SpanID{})
	if len(trace) != len(TraceID{}) || len(span) != len(SpanID{}) || !isParentValid {
		return TraceID{}, SpanID{}, false, r.err
	}
	isValid := TraceID(trace) != TraceID{} && SpanID(span) != SpanID{}
	return TraceID(trace), SpanID(span), isValid, r.err
}
