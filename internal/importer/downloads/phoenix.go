package downloads

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// phoenix reads spans and annotations, as Phoenix's API and command line give them and as
// pandas writes its data frames. An item is either, or what is left of a trace beside its spans.
var phoenix = tool{
	name:  "Phoenix",
	lists: []string{"data", "spans"},
	isItem: func(item object) bool {
		return isPhoenixSpan(item) || isAnnotation(item) || isAnnotatedTrace(item)
	},
	newReader: func(out *output) func(item) error { return phoenixReader{out: out, spans: spanIndex{}}.read },
}

func isPhoenixSpan(item object) bool {
	hasIDs := item.child("context").mentions("trace_id", "span_id") || item.mentions("context.trace_id")
	return hasIDs && item.mentions("start_time")
}

func isAnnotation(item object) bool {
	hasResult := item.mentions("result") || item.mentions("result.label") || item.mentions("result.score")
	return hasResult && item.mentions("annotator_kind")
}

func isAnnotatedTrace(item object) bool {
	isTrace := item.mentions("traceId", "rootSpan") || item.mentions("traceId", "startTime", "duration", "status")
	return isTrace && item.has("annotations", "notes")
}

type phoenixReader struct {
	out   *output
	spans spanIndex
}

func (r phoenixReader) read(found item) error {
	switch {
	case isPhoenixSpan(found.object):
		s, err := phoenixSpan(found)
		if r.out.span(s, err) {
			r.spans.add(s)
			about, _ := r.spans.target(s.id)
			r.readAnnotationsIn(found.object, about)
		}
	case isAnnotation(found.object):
		about, err := r.targetOf(found.object)
		r.readAnnotation(found.object, about, err)
	default:
		r.readAnnotationsIn(found.object, targetOf(found.text("traceId"), ""))
	}
	return nil
}

func phoenixSpan(found item) (*span, error) {
	ids := found.child("context")
	s := &span{
		trace:         cmp.Or(ids.text("trace_id"), found.text("context.trace_id")),
		id:            cmp.Or(ids.text("span_id"), found.text("context.span_id")),
		parent:        found.text("parent_id"),
		name:          found.text("name"),
		statusMessage: cmp.Or(found.text("status_message"), found.child("status").text("description")),
	}
	s.readStatus(cmp.Or(found.text("status_code"), found.child("status").text("status_code")))
	eachField(unwrap(found.get("attributes")), func(key string, value gjson.Result) {
		s.attributes.setFlat(key, value, 0)
	})
	eachField(gjson.Parse(found.raw), func(column string, value gjson.Result) {
		if key, isAttribute := strings.CutPrefix(column, "attributes."); isAttribute {
			s.attributes.setFlat(key, value, 0)
		}
	})
	s.attributes.setText("openinference.span.kind", found.text("span_kind"))
	s.resource.setAll("", found.child("resource").get("attributes"))
	for _, event := range found.objects("events") {
		at, err := event.time("timestamp")
		if err != nil {
			return s, err
		}
		var fields attributes
		fields.setAll("", event.get("attributes"))
		s.addEvent(event.text("name"), at, fields)
	}
	return s, s.readTimes(found.object, "start_time", "end_time")
}

// wholeValues end the keys that OpenInference fills with JSON, and which Phoenix gives back parsed.
var wholeValues = []string{
	"input.value", "output.value", "metadata", "json_schema", "tool.parameters", "invocation_parameters",
	"prompt_template.variables", "function.arguments", "message.content",
}

// maxKeyDepth is deeper than any key of OpenInference. Below it, a value is kept whole.
const maxKeyDepth = 12

// setFlat undoes Phoenix's nesting of dotted keys, such as llm.input_messages.0.message.role.
func (a *attributes) setFlat(key string, value gjson.Result, depth int) {
	isWhole := slices.ContainsFunc(wholeValues, func(ending string) bool { return strings.HasSuffix(key, ending) })
	switch {
	case value.Type != gjson.JSON || depth > maxKeyDepth:
		a.set(key, value)
	case isWhole:
		a.setContent(key, value)
	case isPlainList(value):
		a.set(key, value)
	case value.IsArray():
		for i, element := range value.Array() {
			a.setFlat(key+"."+strconv.Itoa(i), element, depth+1)
		}
	default:
		eachField(value, func(name string, field gjson.Result) { a.setFlat(key+"."+name, field, depth+1) })
	}
}

func (r phoenixReader) targetOf(annotation object) (target, error) {
	span := annotation.text("span_id", "context.span_id")
	if about, found := r.spans.target(span); found {
		return about, nil
	}
	switch {
	case annotation.has("trace_id"):
		return targetOf(annotation.text("trace_id"), span), nil
	case annotation.has("session_id"):
		return target{session: annotation.text("session_id")}, nil
	default:
		return target{}, errors.New("it doesn't name its span's trace, so that span must come before it in the " +
			"same file: cat spans.json annotations.json > both.json")
	}
}

func (r phoenixReader) readAnnotationsIn(annotated object, about target) {
	for _, annotation := range slices.Concat(annotated.objects("annotations"), annotated.objects("notes")) {
		r.readAnnotation(annotation, about, nil)
	}
}

func (r phoenixReader) readAnnotation(annotation object, about target, err error) {
	result := func(name string) gjson.Result {
		if value := annotation.child("result").get(name); value.Exists() {
			return value
		}
		return annotation.get("result."+name, name)
	}
	l := label{
		target:  about,
		id:      annotation.text("id"),
		name:    annotation.text("name", "annotation_name"),
		author:  phoenixAuthor(annotation),
		comment: result("explanation").String(),
	}
	l.readValue(result("label"), result("score"))
	r.out.label(l, cmp.Or(err, l.readDates(annotation, []string{"created_at"}, []string{"updated_at"})))
}

func phoenixAuthor(annotation object) domain.ImportedAuthor {
	switch annotation.text("annotator_kind") {
	case "HUMAN":
		return person("Phoenix", annotation.child("user").text("username"), annotation.text("user_id"))
	case "LLM":
		return machine("Phoenix evaluator")
	default:
		return machine("Phoenix code")
	}
}
