package cli

import (
	"math"
	"slices"
	"strings"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

// Past this depth a number stands for the indent, which would leave no room for names.
const deepestIndent = 10

// branch is a span's place in the tree.
type branch struct {
	span   int // its index
	depth  int
	rails  string // the lines of its ancestors' later siblings
	isLast bool
	remark string
}

// arrange orders spans as a tree, each exactly once, though parents may be missing or form a loop.
func arrange(spans []domain.SpanRow) []branch {
	indexes := make(map[string]int, len(spans))
	for i, span := range spans {
		indexes[span.ID] = i
	}
	parents, children := make([]int, len(spans)), make([][]int, len(spans))
	var roots []branch
	for i, span := range spans {
		switch parent, known := indexes[domain.OrZero(span.ParentID)]; {
		case known:
			parents[i], children[parent] = parent, append(children[parent], i)
		case span.ParentID == nil:
			roots = append(roots, branch{span: i})
		default:
			roots = append(roots, branch{span: i, remark: "parent not received"})
		}
	}

	arranged, placed := make([]branch, 0, len(spans)), make([]bool, len(spans))
	grow := func(root branch) {
		for stack := []branch{root}; len(stack) > 0; {
			at := stack[len(stack)-1]
			stack, arranged, placed[at.span] = stack[:len(stack)-1], append(arranged, at), true
			below := slices.DeleteFunc(children[at.span], func(child int) bool { return placed[child] })
			for n, child := range slices.Backward(below) {
				stack = append(stack, branch{span: child, depth: at.depth + 1, rails: at.railsBelow(), isLast: n == len(below)-1})
			}
		}
	}
	for _, root := range roots {
		grow(root)
	}
	// What is left hangs from a loop. Climbing from it ends on the loop itself.
	climbed := make([]bool, len(spans))
	for i := range spans {
		for ; !placed[i] && !climbed[i]; i = parents[i] {
			climbed[i] = true
		}
		if !placed[i] {
			grow(branch{span: i, remark: "its own ancestor"})
		}
	}
	return arranged
}

func (b branch) railsBelow() string {
	switch {
	case b.depth == 0 || b.depth >= deepestIndent:
		return b.rails
	case b.isLast:
		return b.rails + "  "
	default:
		return b.rails + "│ "
	}
}

func (b branch) label(span domain.SpanRow) screen.Text {
	var label screen.Text
	switch {
	case b.depth > deepestIndent:
		label = screen.Dim.F("%s  ↳%d ", b.rails, b.depth)
	case b.depth > 0 && b.isLast:
		label = screen.Dim.Of(b.rails + "└ ")
	case b.depth > 0:
		label = screen.Dim.Of(b.rails + "├ ")
	}
	if span.Status == domain.StatusError {
		label = screen.Join(label, screen.Red.Of("✗ "), screen.Red.Of(span.Name))
	} else {
		label = screen.Join(label, screen.Plain.Of(span.Name))
	}
	if b.remark != "" {
		label = screen.Join(label, screen.Dim.F(" (%s)", b.remark))
	}
	return label
}

func printTree(out *screen.Screen, detail domain.TraceDetail) {
	table := out.Table(
		screen.Column{Title: "SPAN"}, screen.Column{Title: "NAME", CutTo: 36}, screen.Column{Title: "KIND", Spare: 1},
		screen.Column{Title: "STATUS", Spare: 5}, screen.Column{Title: "MODEL", CutTo: 14, Spare: 4}, screen.Column{Title: "TOKENS", Right: true, Spare: 2},
		screen.Column{Title: "TOOK", Right: true}, screen.Column{Title: "TIMELINE", Spare: 3},
	)
	for _, branch := range arrange(detail.Spans) {
		span := detail.Spans[branch.span]
		var status, bar screen.Text
		if out.Terminal {
			bar = timeline(span, detail.Trace.DurationUS)
		} else if span.Status == domain.StatusError {
			status = screen.Plain.Of(string(span.Status)) // a word to search for
		}
		table.Row(
			screen.Cyan.Of(span.ID), branch.label(span), kindCell(span.Kind), status, screen.Plain.Of(domain.OrZero(span.Model)),
			screen.Plain.Of(tokens(domain.OrZero(span.InputTokens), domain.OrZero(span.OutputTokens))), screen.Plain.Of(screen.Duration(span.DurationUS)), bar,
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
