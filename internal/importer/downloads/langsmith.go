package downloads

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// langSmith reads runs and feedback, as LangSmith's API, SDKs and command line give them. An item is either.
var langSmith = tool{
	name:   "LangSmith",
	lists:  []string{"runs", "traces"},
	isItem: func(item object) bool { return isRun(item) || isRunEnding(item) || isFeedback(item) },
	newReader: func(out *output) func(item) error {
		return langSmithReader{out: out, runs: spanIndex{}, begun: map[string]object{}}.read
	},
}

func isRun(item object) bool { return item.mentions("run_type", "start_time") }

// isRunEnding knows the second half of a run, where a file has what the SDK sent: a run's start, and later its end.
func isRunEnding(item object) bool { return item.mentions("id", "dotted_order", "end_time") }

func isFeedback(item object) bool { return item.mentions("run_id", "key", "feedback_source") }

type langSmithReader struct {
	out   *output
	runs  spanIndex
	begun map[string]object // runs that wait for their end, by id
}

func (r langSmithReader) read(found item) error {
	id := found.text("id")
	switch {
	case isFeedback(found.object):
		r.readFeedback(found.object, "")
	case r.begun[id] != nil:
		for name, value := range found.object {
			if !isBlank(value) {
				r.begun[id][name] = value
			}
		}
		r.readBegun(id)
	case !isRun(found.object):
		return fmt.Errorf("the end of the run %.60q was left out: its start doesn't come before it", id)
	case found.has("dotted_order") && !found.mentions("end_time"):
		r.begun[id] = found.object
		r.out.atEnd(func() { r.readBegun(id) })
	default:
		r.readRun(found.object, &span{}, 0)
	}
	return nil
}

func (r langSmithReader) readBegun(id string) {
	if run, isWaiting := r.begun[id]; isWaiting {
		delete(r.begun, id)
		r.readRun(run, &span{}, 0)
	}
}

// maxRunDepth bounds how deep runs are read inside one another, since each level is parsed again.
const maxRunDepth = 200

// readRun reads a run, and those inside it. outer is the one that it is inside, if any.
func (r langSmithReader) readRun(run object, outer *span, depth int) {
	s := &span{id: run.text("id", "run_id"), parent: cmp.Or(run.text("parent_run_id"), outer.id), name: run.text("name")}
	s.trace = cmp.Or(run.text("trace_id"), outer.trace, r.traceOf(s, run.text("dotted_order")))
	s.readRunAttributes(run)
	err := s.readTimes(run, "start_time", "end_time")
	if depth > maxRunDepth {
		r.out.span(s, fmt.Errorf("it is inside more than %d runs", maxRunDepth))
		return
	}
	if r.out.span(s, err) {
		r.runs.add(s)
		r.readFeedbackOf(run, s)
	}
	for _, child := range run.objects("child_runs") {
		r.readRun(child, s, depth+1)
	}
}

// traceOf finds the trace of a run that doesn't name it. A trace has the id of its root run.
func (r langSmithReader) traceOf(s *span, dottedOrder string) string {
	root, _, _ := strings.Cut(dottedOrder, ".")
	if _, id, _ := strings.Cut(root, "Z"); id != "" {
		return id
	}
	if parent, found := r.runs.target(s.parent); found {
		return parent.trace
	}
	return cmp.Or(s.parent, s.id)
}

func (s *span) readRunAttributes(run object) {
	extra := run.child("extra")
	settings := extra.child("invocation_params")
	s.attributes.setText("langsmith.span.kind", run.text("run_type"))
	s.attributes.setText("langsmith.span.id", s.id)
	s.attributes.setFilled("gen_ai.prompt", run.get("inputs"))
	s.attributes.setFilled("gen_ai.completion", run.get("outputs"))
	s.attributes.setText("gen_ai.request.model", settings.text("model", "model_name"))
	s.attributes.setContent("gen_ai.tool.definitions", settings.get("tools"))
	s.readRunUsage(run)
	if tags := run.get("tags"); len(elements(tags)) > 0 {
		s.attributes.set("langsmith.span.tags", tags)
	}
	const metadata = "langsmith.metadata."
	s.attributes.setAll(metadata, extra.get("metadata"))
	s.attributes.setAll(metadata, run.get("custom_metadata", "metadata"))
	s.attributes.set(metadata+"thread_id", run.get("thread_id"))
	s.resource.setAll("langsmith.runtime.", extra.get("runtime"))
	if run.has("error") || run.text("status") == "error" {
		s.fail(run.text("error"))
	}
}

// usagePaths are where a model call's outputs have its tokens, before LangSmith has counted them.
var usagePaths = []string{
	"usage_metadata",
	"generations.0.0.message.kwargs.usage_metadata",
	"llm_output.token_usage",
	"usage",
}

// readRunUsage reads counts that include those of the runs inside this one, which a trace's total allows for.
func (s *span) readRunUsage(run object) {
	candidates := []object{run, run.child("token_usage")}
	if run.text("run_type") == "llm" {
		for _, path := range usagePaths {
			candidates = append(candidates, objectOf(run.get("outputs").Get(path)))
		}
	}
	for _, usage := range candidates {
		input := usage.get("prompt_tokens", "input_tokens")
		output := usage.get("completion_tokens", "output_tokens")
		if input.Int() > 0 || output.Int() > 0 {
			s.attributes.set("gen_ai.usage.input_tokens", input)
			s.attributes.set("gen_ai.usage.output_tokens", output)
			return
		}
	}
}

// readFeedbackOf reads the feedback that a script put in a run or, without that, the run's own summary of it.
func (r langSmithReader) readFeedbackOf(run object, s *span) {
	given := run.objects("feedback", "feedbacks")
	for _, feedback := range given {
		r.readFeedback(feedback, s.id)
	}
	if len(given) > 0 {
		return
	}
	about, _ := r.runs.target(s.id)
	eachField(unwrap(run.get("feedback_stats")), func(key string, value gjson.Result) {
		for _, l := range summarised(objectOf(value)) {
			l.target = about
			l.name = key
			l.author = machine("LangSmith summary")
			l.created = s.end
			r.out.label(l, nil)
		}
	})
}

// summarised gives a label for each category that a summary counts, or else one for its mean.
func summarised(stats object) (labels []label) {
	var comments []string
	for _, comment := range elements(stats.get("comments")) {
		comments = append(comments, comment.String())
	}
	describe := func(counted string, count int64) string {
		if count <= 1 {
			return strings.Join(comments, "\n")
		}
		return strings.TrimSpace(
			fmt.Sprintf(counted, words.Count(int(count), "score")) + "\n" + strings.Join(comments, "\n"),
		)
	}
	eachField(stats.get("values"), func(category string, count gjson.Result) {
		l := label{comment: describe("Given in %s.", count.Int())}
		l.readValue(gjson.Result{Type: gjson.String, Str: category}, gjson.Result{})
		labels = append(labels, l)
	})
	if !stats.has("avg") {
		return labels
	}
	mean := valueOf(stats.get("avg"))
	if len(labels) > 0 {
		labels[0].number = mean
		return labels
	}
	return []label{{value: mean, comment: describe("The mean of %s.", stats.get("n").Int())}}
}

func (r langSmithReader) readFeedback(feedback object, run string) {
	l := label{
		id:      feedback.text("id"),
		name:    feedback.text("key"),
		author:  langSmithAuthor(feedback.child("feedback_source")),
		comment: feedback.text("comment"),
	}
	l.readValue(feedback.get("value"), feedback.get("score"))
	if correction := feedback.get("correction"); correction.Raw != "{}" {
		l.correction = correction.String()
	}
	err := l.readDates(feedback, []string{"created_at"}, []string{"modified_at"})
	run = cmp.Or(feedback.text("run_id"), run)
	if run == "" {
		err = errors.New("it is of no run")
	}
	l.target = r.targetOf(run, feedback.text("trace_id"))
	r.out.label(l, err)
}

// targetOf takes a run of which nothing else is known to be a trace's root, as most with feedback are.
func (r langSmithReader) targetOf(run, trace string) target {
	if about, found := r.runs.target(run); found {
		return about
	}
	if trace == "" || trace == run {
		return targetOf(run, "")
	}
	return targetOf(trace, run)
}

func langSmithAuthor(source object) domain.ImportedAuthor {
	switch source.text("type") {
	case "app":
		return person("LangSmith", source.text("user_name"), source.text("user_id"))
	case "", "api":
		return machine("LangSmith API")
	default:
		return machine("LangSmith evaluator")
	}
}
