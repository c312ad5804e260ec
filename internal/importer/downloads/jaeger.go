package downloads

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
)

// jaeger reads the JSON that Jaeger's UI downloads and its query service returns. An item is a trace.
var jaeger = tool{
	name:  "Jaeger",
	lists: []string{"data"},
	isItem: func(trace object) bool {
		return objectOf(trace.get("spans").Get("0")).mentions("spanID", "operationName")
	},
	newReader: func(out *output) func(item) error {
		return func(trace item) error {
			processes := trace.get("processes").Map()
			for _, fields := range trace.objects("spans") {
				process := fields.child("process")
				if fields.has("processID") {
					process = objectOf(processes[fields.text("processID")])
				}
				out.span(jaegerSpan(fields, process), nil)
			}
			return nil
		}
	},
}

func jaegerSpan(fields, process object) *span {
	s := &span{
		trace: withLeadingZeros(fields.text("traceID"), 32),
		id:    withLeadingZeros(fields.text("spanID"), 16),
		name:  fields.text("operationName"),
	}
	if fields.has("startTime") {
		s.start = time.UnixMicro(fields.get("startTime").Int())
		s.end = s.start.Add(time.Duration(fields.get("duration").Int()) * time.Microsecond)
	}
	s.readJaegerReferences(fields)
	for _, tag := range fields.objects("tags") {
		s.readJaegerTag(tag)
	}
	for _, log := range fields.objects("logs") {
		s.readJaegerLog(log)
	}
	s.resource.setText("service.name", process.text("serviceName"))
	for _, tag := range process.objects("tags") {
		s.resource.setJaegerTag(tag)
	}
	return s
}

// withLeadingZeros puts back those that Jaeger leaves off an id. One of nothing but zeros means none.
func withLeadingZeros(id string, length int) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return strings.Repeat("0", max(length-len(id), 0)) + id
}

// readJaegerReferences takes the first span that this is a child of as its parent, and the others as links.
// With none, a span that it follows from in the same trace is its parent, as in Jaeger's own tree.
func (s *span) readJaegerReferences(fields object) {
	s.parent = withLeadingZeros(fields.text("parentSpanID"), 16)
	var followed string
	for _, reference := range fields.objects("references") {
		trace := withLeadingZeros(reference.text("traceID"), 32)
		id := withLeadingZeros(reference.text("spanID"), 16)
		isInTrace := trace == s.trace || trace == ""
		if isInTrace && reference.text("refType") == "CHILD_OF" && (s.parent == "" || s.parent == id) {
			s.parent = id
			continue
		}
		if isInTrace {
			followed = cmp.Or(followed, id)
		}
		s.links = append(s.links, &tracepb.Span_Link{TraceId: traceID(cmp.Or(trace, s.trace)), SpanId: spanID(id)})
	}
	s.parent = cmp.Or(s.parent, followed)
}

// readJaegerTag gives back the fields of OTLP that Jaeger keeps as tags.
func (s *span) readJaegerTag(tag object) {
	value := tag.text("value")
	switch tag.text("key") {
	case "span.kind":
		s.kind = tracepb.Span_SpanKind(tracepb.Span_SpanKind_value["SPAN_KIND_"+strings.ToUpper(value)])
	case "otel.status_code":
		s.readStatus(value)
	case "otel.status_description":
		s.statusMessage = value
	case "otel.scope.name", "otel.library.name":
		s.scopeName = value
	case "otel.scope.version", "otel.library.version":
		s.scopeVersion = value
	case "error":
		if tag.get("value").Bool() {
			s.fail(s.statusMessage)
		} else {
			s.attributes.setJaegerTag(tag)
		}
	default:
		s.attributes.setJaegerTag(tag)
	}
}

func (s *span) readJaegerLog(log object) {
	name := "log"
	var fields attributes
	for _, field := range log.objects("fields") {
		if field.text("key") == "event" {
			name = field.text("value")
		} else {
			fields.setJaegerTag(field)
		}
	}
	s.addEvent(name, time.UnixMicro(log.get("timestamp").Int()), fields)
}

func (a *attributes) setJaegerTag(tag object) {
	key := tag.text("key")
	value := tag.get("value")
	switch tag.text("type") {
	case "binary":
		if decoded, err := base64.StdEncoding.DecodeString(value.Str); err == nil {
			a.put(key, &commonpb.AnyValue{Value: &commonpb.AnyValue_BytesValue{BytesValue: decoded}})
			return
		}
	case "int64", "float64", "bool": // a number that JavaScript would round comes as text
		if value.Type == gjson.String && gjson.Valid(value.Str) {
			value = gjson.Parse(value.Str)
		}
	}
	a.set(key, value)
}
