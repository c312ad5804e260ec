package cli

import (
	"fmt"
	"math"
	"strings"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/spantree"
)

// Past this depth a number stands for the indent, which would leave no room for names.
const deepestIndent = 10

// rails remembers, for each level, whether a sibling is still to come there.
type rails [deepestIndent + 1]bool

// indent draws the lines that lead to a node. It is called for each node in turn.
func (r *rails) indent(node spantree.Node) string {
	var lines strings.Builder
	for level := 1; level <= min(node.Depth, deepestIndent); level++ {
		if level == node.Depth {
			r[level] = !node.Last
		}
		switch {
		case level < node.Depth && r[level]:
			lines.WriteString("│ ")
		case level < node.Depth:
			lines.WriteString("  ")
		case node.Last:
			lines.WriteString("└ ")
		default:
			lines.WriteString("├ ")
		}
	}
	if node.Depth > deepestIndent {
		fmt.Fprintf(&lines, "↳%d ", node.Depth)
	}
	return lines.String()
}

func spanLabel(node spantree.Node) screen.Text {
	label := screen.Plain.Of(node.Span.Name)
	if node.Span.Status == domain.StatusError {
		label = screen.Red.Of("✗ " + node.Span.Name)
	}
	if node.Note != "" {
		label = screen.Join(label, screen.Dim.F(" (%s)", node.Note))
	}
	return label
}

func printTree(out *screen.Screen, detail domain.TraceDetail) {
	table := out.Table(
		screen.Column{Title: "SPAN"},
		screen.Column{Title: "NAME", CutTo: 36},
		screen.Column{Title: "KIND", Spare: 1},
		screen.Column{
			Title: "STATUS",
			Spare: 5,
		},
		screen.Column{Title: "MODEL", CutTo: 14, Spare: 4},
		screen.Column{Title: "TOKENS", Right: true, Spare: 2},
		screen.Column{Title: "TOOK", Right: true},
		screen.Column{Title: "TIMELINE", Spare: 3},
	)
	var rails rails
	for _, node := range spantree.Arrange(detail.Spans) {
		span := *node.Span
		var status, bar screen.Text
		if out.Terminal {
			bar = timeline(span, detail.Trace.DurationUS)
		} else if span.Status == domain.StatusError {
			status = screen.Plain.Of(string(span.Status)) // a word to search for
		}
		table.Row(
			screen.Cyan.Of(span.ID),
			screen.Join(screen.Dim.Of(rails.indent(node)), spanLabel(node)),
			kindCell(span.Kind),
			status,
			screen.Plain.Of(domain.OrZero(span.Model)),
			screen.Plain.Of(tokens(domain.OrZero(span.InputTokens), domain.OrZero(span.OutputTokens))),
			screen.Plain.Of(screen.Duration(span.DurationUS)),
			bar,
		)
	}
	table.Print()
}

// timeline draws when a span ran, within its trace.
func timeline(span domain.SpanRow, traceUS int64) screen.Text {
	const cells = 20
	cell := func(microseconds int64) int {
		return int(math.Round(cells * min(max(float64(microseconds)/float64(max(traceUS, 1)), 0), 1)))
	}
	start := min(cell(span.OffsetUS), cells-1)
	end := max(cell(span.OffsetUS+span.DurationUS), start+1)
	style := kindStyle(span.Kind)
	if span.Status == domain.StatusError {
		style = screen.Red
	}
	return screen.Join(screen.Plain.Of(strings.Repeat(" ", start)), style.Of(strings.Repeat("━", end-start)))
}
