package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/ingest/genai"
	"divergent/views/layout"
)

// How many steps a conversation shows. The tree has them all.
const (
	firstSteps  = 8
	lastSteps   = 4
	failedSteps = 100
)

// Step is a span between a trace's question and its answer, or a run of them that is left out.
type Step struct {
	domain.Span
	LeftOut, LeftOutFailed int
}

// ConversationSteps chooses the steps of a trace: its tools, retrievals and errors, and its model calls if asked.
// They have only their rows, for the caller to load.
func ConversationSteps(spans []domain.SpanRow, withModelCalls bool) (steps []Step) {
	candidates := stepCandidates(spans, withModelCalls)
	failures := 0
	for i, span := range candidates {
		if failed(span) {
			failures++
		}
		isAtAnEnd := i < firstSteps || i >= len(candidates)-lastSteps
		if isAtAnEnd || failed(span) && failures <= failedSteps {
			steps = append(steps, Step{Span: domain.Span{SpanRow: span}})
			continue
		}
		if steps[len(steps)-1].LeftOut == 0 {
			steps = append(steps, Step{})
		}
		gap := &steps[len(steps)-1]
		gap.LeftOut++
		if failed(span) {
			gap.LeftOutFailed++
		}
	}
	return steps
}

// stepCandidates passes over a span that failed because its child did. A failed root comes last, as the outcome.
func stepCandidates(spans []domain.SpanRow, withModelCalls bool) (candidates []domain.SpanRow) {
	calls := modelCalls(spans)
	hasFailedChild := map[string]bool{}
	for _, span := range spans {
		if parent := domain.OrZero(span.ParentID); failed(span) && parent != span.ID {
			hasFailedChild[parent] = true
		}
	}
	var failedRoots []domain.SpanRow
	for _, span := range spans {
		isLookup := span.Kind == domain.KindTool || span.Kind == domain.KindRetrieval
		switch {
		case failed(span) && span.ParentID == nil:
			failedRoots = append(failedRoots, span)
		case isLookup, failed(span) && !hasFailedChild[span.ID], withModelCalls && calls[span.ID]:
			candidates = append(candidates, span)
		}
	}
	return append(candidates, failedRoots...)
}

func failed(span domain.SpanRow) bool { return span.Status == domain.StatusError }

// shownSteps leaves out a failed root that only repeats the reason of a step.
func (r Reading) shownSteps() (shown []Step) {
	for _, step := range r.Steps {
		reason := domain.OrZero(step.StatusMessage)
		givesReason := func(earlier Step) bool {
			return failed(earlier.SpanRow) && strings.Contains(domain.OrZero(earlier.StatusMessage), reason)
		}
		isRepeat := failed(step.SpanRow) && step.ParentID == nil && slices.ContainsFunc(shown, givesReason)
		if !isRepeat {
			shown = append(shown, step)
		}
	}
	return shown
}

// showsTool reports whether a tool's calls are among the steps.
func (r Reading) showsTool(name string) bool {
	return name != "" && slices.ContainsFunc(r.Steps, func(step Step) bool {
		return step.Kind == domain.KindTool && strings.Contains(stepName(step.Span), name)
	})
}

func (s Step) gapLabel() string {
	label := words.Count(s.LeftOut, "more step")
	if s.LeftOutFailed > 0 {
		label += ", of which " + words.Number(s.LeftOutFailed) + " failed"
	}
	return label
}

// stepName is the tool's name, where a library gives every tool's span the same one.
func stepName(step domain.Span) string {
	if step.Kind == domain.KindTool {
		for _, key := range []string{`gen_ai\.tool\.name`, `ai\.toolCall\.name`} {
			if name := gjson.GetBytes(step.Attributes, key).Str; name != "" {
				return gist(name)
			}
		}
	}
	return layout.TraceName(step.Name)
}

// stepInput is what a step was given, unless that only repeats the question above it.
func (r Reading) stepInput(step domain.Span) string {
	input := gist(genai.Question(step.Input))
	if value := domain.OrZero(step.Input).Value; step.Kind == domain.KindTool && value != nil {
		input = gist(genai.Outline(value))
	}
	return layout.Pick(input == gist(genai.Question(r.Conversation.Input)), "", input)
}

func stepOutcome(step domain.Span) string {
	if failed(step.SpanRow) {
		return gist(cmp.Or(domain.OrZero(step.StatusMessage), "Failed, and gave no reason"))
	}
	if found := documents(gjson.ParseBytes(domain.OrZero(step.Output).Value)); len(found) > 0 {
		return words.Count(len(found), "document")
	}
	return gist(genai.Answer(step.Output))
}
