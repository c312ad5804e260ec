package reading

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
	"divergent/internal/domain/spantree"
	"divergent/views/layout"
)

// Tree is a trace's spans, for the script that draws them. It draws only the rows
// in view, which is what lets a trace of 100,000 spans open.
type Tree struct {
	Trace    domain.Trace
	Selected string
	nodes    []spantree.Node
	scores   map[string]int
}

// NewTree arranges a trace's spans.
func NewTree(detail domain.TraceDetail, selected string) Tree {
	return Tree{Trace: detail.Trace, Selected: selected, nodes: spantree.Arrange(detail.Spans), scores: map[string]int{}}
}

// MarkScores notes which spans have scores.
func (t Tree) MarkScores(scores []domain.Score) {
	for _, score := range scores {
		t.scores[domain.OrZero(score.SpanID)]++
	}
}

// previousCalls maps each model call to the one before it. A call inside a call is the same one, traced twice.
func (t Tree) previousCalls() map[string]string {
	previous := map[string]string{}
	last, lastDepth, inside := "", 0, false
	for _, node := range t.nodes {
		inside = inside && node.Depth > lastDepth
		if node.Span.Kind == domain.KindGeneration && !inside {
			previous[node.Span.ID] = last
			last, lastDepth, inside = node.Span.ID, node.Depth, true
		}
	}
	return previous
}

// PreviousCall is the model call before the selected one, if there is one.
func (t Tree) PreviousCall() string { return t.previousCalls()[t.Selected] }

// data is the rows as JSON, in the order of the Row type in tree.js. It holds no "<".
func (t Tree) data() (string, error) {
	previous := t.previousCalls()
	rows := make([][11]any, 0, len(t.nodes)+1)
	rows = append(rows, [...]any{"", 0, "Conversation", "conversation", 0, 0, 0, "", t.scores[""], "", ""})
	for _, node := range t.nodes {
		span := node.Span
		measures := layout.Duration(span.DurationUS)
		if tokens := domain.OrZero(span.InputTokens) + domain.OrZero(span.OutputTokens); tokens > 0 {
			measures = layout.ShortCount(tokens) + " tok · " + measures
		}
		rows = append(rows, [...]any{
			span.ID,
			node.Depth,
			layout.TraceName(span.Name),
			string(span.Kind),
			layout.Pick(span.Status == domain.StatusError, 1, 0),
			span.OffsetUS,
			span.DurationUS,
			measures,
			t.scores[span.ID],
			node.Note,
			previous[span.ID],
		})
	}
	encoded, err := json.Marshal(rows, jsontext.EscapeForHTML(true))
	return string(encoded), err
}

var kindIcons = map[domain.SpanKind]string{
	domain.KindAgent:      "bot",
	domain.KindGeneration: "sparkles",
	domain.KindTool:       "wrench",
	domain.KindRetrieval:  "book-open",
	domain.KindSpan:       "circle-dot",
	"conversation":        "messages-square",
}
