package downloads

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// langfuse reads a trace's or a session's download, the public API's replies, and the JSON exports of its
// tables. An item is a trace with what it holds, an observation, or a score.
var langfuse = tool{
	name:  "Langfuse",
	lists: []string{"data", "traces"},
	isItem: func(item object) bool {
		return isLangfuseTrace(item) || isObservation(item) || isLangfuseScore(item) || isLangfuseDownload(item)
	},
	newReader: func(out *output) func(item) error { return langfuseReader{out}.read },
}

func isLangfuseTrace(item object) bool {
	isFromLangfuse := item.mentions("bookmarked") || item.mentions("htmlPath") || item.mentions("observations") ||
		item.mentions("userId", "sessionId", "release", "tags")
	return item.mentions("id", "timestamp") && isFromLangfuse
}

func isObservation(item object) bool {
	return item.mentions("id", "traceId", "startTime", "type") &&
		(item.mentions("parentObservationId") || item.mentions("projectId") || item.mentions("level"))
}

func isLangfuseScore(item object) bool {
	return item.mentions("name", "source", "dataType", "traceId")
}

func isLangfuseDownload(item object) bool {
	trace := objectOf(item.get("trace"))
	firstObservation := objectOf(item.get("observations").Get("0"))
	firstScore := objectOf(item.get("scores").Get("0"))
	return isLangfuseTrace(trace) || isLangfuseScore(firstScore) ||
		firstObservation.mentions("id", "traceId", "startTime")
}

type langfuseReader struct{ out *output }

func (r langfuseReader) read(found item) error {
	switch {
	case isObservation(found.object):
		r.out.span(observationSpan(found.object, found.text("traceId")))
	case isLangfuseScore(found.object):
		r.readScore(found.object, "")
	case isLangfuseTrace(found.object):
		if found.envelope.list == "traces" && !found.has("sessionId") { // a session's download
			found.object[fold("sessionId")] = gjson.GetBytes(found.envelope.before, "id")
		}
		r.readDownload(found.object, nil)
	default:
		r.readDownload(found.child("trace"), found.object)
	}
	return nil
}

// readDownload reads a trace, and what lies beside it. The newest downloads have no trace, only observations.
func (r langfuseReader) readDownload(trace, beside object) {
	// Where both have the observations, those in the trace lack their content.
	observations := beside.objects("observations")
	if len(observations) == 0 {
		observations = trace.objects("observations")
	}
	var spans []*span
	for _, observation := range observations {
		s, err := observationSpan(observation, cmp.Or(trace.text("id"), observation.text("traceId")))
		if err != nil {
			r.out.span(s, err)
			continue
		}
		spans = append(spans, s)
	}
	if trace.has("id") {
		spans = r.withTrace(trace, spans, observations)
	}
	for _, s := range spans {
		r.out.span(s, nil)
	}
	for _, score := range slices.Concat(trace.objects("scores"), trace.objects("corrections"), beside.objects("scores")) {
		r.readScore(score, trace.text("id"))
	}
}

// withTrace puts what the trace says on its root. Langfuse shows a trace as a step above its observations,
// so it gets a span of its own unless it has a single outermost one that says nothing different.
func (r langfuseReader) withTrace(trace object, spans []*span, observations []object) []*span {
	roots := outermost(spans)
	if len(roots) == 1 && agreesWith(trace, observations, roots[0].id) {
		roots[0].parent = ""
		roots[0].readLangfuseTrace(trace)
		return spans
	}
	root := &span{trace: trace.text("id"), id: "trace " + trace.text("id"), name: cmp.Or(trace.text("name"), "trace")}
	var err error
	root.start, err = trace.time("timestamp")
	if err != nil {
		r.out.span(root, err)
		return spans
	}
	if len(spans) == 0 {
		root.end = root.start.Add(time.Duration(trace.get("latency").Float() * float64(time.Second)))
	}
	for _, s := range spans {
		root.start = slices.MinFunc([]time.Time{cmp.Or(root.start, s.start), s.start}, time.Time.Compare)
		root.end = slices.MaxFunc([]time.Time{root.end, s.end}, time.Time.Compare)
	}
	for _, s := range roots {
		s.parent = root.id
	}
	root.readLangfuseTrace(trace)
	return slices.Insert(spans, 0, root)
}

// outermost lists the spans whose parent, if they have one, wasn't sent to Langfuse.
func outermost(spans []*span) (roots []*span) {
	isPresent := map[string]bool{}
	for _, s := range spans {
		isPresent[s.id] = true
	}
	for _, s := range spans {
		if !isPresent[s.parent] {
			roots = append(roots, s)
		}
	}
	return roots
}

// agreesWith reports whether an observation has the trace's input and output, wherever both have one.
func agreesWith(trace object, observations []object, id string) bool {
	at := slices.IndexFunc(observations, func(observation object) bool { return observation.text("id") == id })
	for _, side := range []string{"input", "output"} {
		ofTrace := unwrap(trace.get(side))
		own := unwrap(observations[at].get(side))
		if !isBlank(ofTrace) && !isBlank(own) && !reflect.DeepEqual(ofTrace.Value(), own.Value()) {
			return false
		}
	}
	return true
}

func (s *span) readLangfuseTrace(trace object) {
	s.attributes.setText("langfuse.trace.name", trace.text("name"))
	for _, side := range []string{"input", "output"} {
		if !s.attributes.isSet["langfuse.observation."+side] {
			s.attributes.setContent("langfuse.trace."+side, unwrap(trace.get(side)))
		}
	}
	s.readLangfuseContext(trace)
	s.readLangfuseMetadata("langfuse.trace.metadata.", trace.get("metadata"))
}

// readLangfuseContext reads what is said of a whole trace, which the newest downloads repeat on each observation.
func (s *span) readLangfuseContext(fields object) {
	s.attributes.setText("langfuse.trace.name", fields.text("traceName"))
	s.attributes.setText("langfuse.session.id", fields.text("sessionId"))
	s.attributes.setText("langfuse.user.id", fields.text("userId"))
	s.attributes.setText("langfuse.environment", fields.text("environment"))
	s.attributes.setText("langfuse.release", fields.text("release"))
	s.attributes.setText("langfuse.version", fields.text("version"))
	if tags := unwrap(fields.get("tags", "traceTags")); len(elements(tags)) > 0 {
		s.attributes.set("langfuse.trace.tags", tags)
	}
	if s.parent == "" && !isKept(s.trace) {
		s.attributes.setText("langfuse.trace.id", s.trace)
	}
}

func observationSpan(observation object, trace string) (*span, error) {
	s := &span{
		trace:  trace,
		id:     observation.text("id"),
		parent: observation.text("parentObservationId"),
		name:   cmp.Or(observation.text("name"), strings.ToLower(observation.text("type"))),
	}
	const prefix = "langfuse.observation."
	// Langfuse calls a span whatever it doesn't know. The attributes that it was sent with may say more.
	if kind := strings.ToLower(observation.text("type")); kind != "span" {
		s.attributes.setText(prefix+"type", kind)
	}
	s.attributes.setContent(prefix+"input", unwrap(observation.get("input")))
	s.attributes.setContent(prefix+"output", unwrap(observation.get("output")))
	s.attributes.setText(prefix+"model.name", observation.text("model", "providedModelName"))
	s.attributes.setText(prefix+"usage_details", langfuseUsage(observation))
	s.attributes.setFilled(prefix+"model.parameters", observation.get("modelParameters"))
	s.attributes.setFilled(prefix+"cost_details", observation.get("costDetails"))
	s.attributes.setText(prefix+"prompt.name", observation.text("promptName"))
	s.attributes.set(prefix+"prompt.version", observation.get("promptVersion"))
	s.statusMessage = observation.text("statusMessage")
	switch level := observation.text("level"); level {
	case "ERROR":
		s.fail(s.statusMessage)
	case "WARNING", "DEBUG":
		s.attributes.setText(prefix+"level", level)
	}
	s.readLangfuseContext(observation)
	s.readLangfuseMetadata(prefix+"metadata.", observation.get("metadata"))
	return s, s.readTimes(observation, "startTime", "endTime")
}

// setFilled keeps an object as JSON text, unless it is empty.
func (a *attributes) setFilled(key string, value gjson.Result) {
	if value = unwrap(value); len(objectOf(value)) > 0 {
		a.setContent(key, value)
	}
}

// langfuseUsage is the usage by bucket, made from the totals where a download is too old to have buckets.
func langfuseUsage(observation object) string {
	if len(observation.child("usageDetails")) > 0 {
		return compact(unwrap(observation.get("usageDetails")))
	}
	usage := observation.child("usage")
	input := cmp.Or(usage.get("input").Int(), observation.get("promptTokens", "inputUsage").Int())
	output := cmp.Or(usage.get("output").Int(), observation.get("completionTokens", "outputUsage").Int())
	if input == 0 && output == 0 {
		return ""
	}
	return fmt.Sprintf(`{"input":%d,"output":%d}`, input, output)
}

// readLangfuseMetadata gives back the parts of an OpenTelemetry span that Langfuse keeps among an app's metadata.
func (s *span) readLangfuseMetadata(prefix string, metadata gjson.Result) {
	metadata = unwrap(metadata)
	if !metadata.IsObject() {
		s.attributes.setContent(strings.TrimSuffix(prefix, "."), metadata)
	}
	eachField(metadata, func(name string, value gjson.Result) {
		part, key, isFlat := strings.Cut(name, ".")
		switch {
		case part == "attributes" && isFlat:
			s.attributes.set(key, value)
		case part == "resourceAttributes" && isFlat:
			s.resource.set(key, value)
		case name == "attributes" && unwrap(value).IsObject():
			s.attributes.setAll("", unwrap(value))
		case name == "resourceAttributes" && unwrap(value).IsObject():
			s.resource.setAll("", unwrap(value))
		case name == "scope" && unwrap(value).Get("name").Exists():
			s.scopeName = cmp.Or(s.scopeName, unwrap(value).Get("name").Str)
			s.scopeVersion = cmp.Or(s.scopeVersion, unwrap(value).Get("version").Str)
		default:
			s.attributes.set(prefix+name, value)
		}
	})
}

func (r langfuseReader) readScore(score object, trace string) {
	l := label{
		target:  targetOf(cmp.Or(score.text("traceId"), trace), score.text("observationId")),
		id:      score.text("id"),
		name:    score.text("name"),
		author:  langfuseAuthor(score),
		comment: score.text("comment"),
	}
	text := score.get("longStringValue", "stringValue", "value")
	switch score.text("dataType") {
	case "BOOLEAN":
		l.value = domain.Bool(score.get("value").Bool() || strings.EqualFold(text.Str, "true"))
	case "CATEGORICAL":
		l.readValue(text, gjson.Result{})
	case "TEXT":
		l.comment = strings.TrimSpace(text.String() + "\n\n" + l.comment)
	case "CORRECTION":
		l.correction = text.String()
	default:
		l.value = valueOf(score.get("value"))
	}
	err := l.readDates(score, []string{"timestamp", "createdAt"}, []string{"updatedAt"})
	if !score.has("traceId") && score.has("sessionId") {
		l.target = target{session: score.text("sessionId")}
	}
	if l.target == (target{}) {
		err = errors.New("it is of no trace and no session")
	}
	r.out.label(l, err)
}

func langfuseAuthor(score object) domain.ImportedAuthor {
	switch score.text("source") {
	case "ANNOTATION":
		return person("Langfuse", score.text("authorUserName"), score.text("authorUserId"))
	case "EVAL":
		return machine("Langfuse evaluator")
	default:
		return machine("Langfuse API")
	}
}
