// Package spantree puts a trace's spans in the order of its tree.
package spantree

import (
	"slices"

	"divergent/internal/domain"
)

// Why a span that has a parent is shown at the top.
const (
	ParentMissing = "parent missing"
	InCycle       = "in a cycle"
)

// Node is a span at its place in the tree.
type Node struct {
	Span  *domain.SpanRow
	Depth int
	Last  bool   // among its siblings
	Note  string // ParentMissing, InCycle or nothing
}

// Arrange lists every span once, parents before their children, and siblings in
// the order given. It doesn't recurse, so a chain of any depth is fine.
func Arrange(spans []domain.SpanRow) []Node {
	places := make(map[string]int, len(spans))
	for i := range spans {
		places[spans[i].ID] = i
	}
	const top = -1
	parents := make([]int, len(spans))
	notes := make([]string, len(spans))
	for i := range spans {
		parent, known := places[domain.OrZero(spans[i].ParentID)]
		parents[i] = parent
		if !known {
			parents[i] = top
			if spans[i].ParentID != nil {
				notes[i] = ParentMissing
			}
		}
	}
	// Walk up from each span. Coming back to a span of the same walk means a cycle, which is cut there.
	walkOf := make([]int, len(spans))
	for start := range spans {
		at := start
		for ; at != top && walkOf[at] == 0; at = parents[at] {
			walkOf[at] = start + 1
		}
		if at != top && walkOf[at] == start+1 {
			parents[at], notes[at] = top, InCycle
		}
	}
	children := make([][]int, len(spans)+1) // the top's come first
	for i, parent := range parents {
		children[parent+1] = append(children[parent+1], i)
	}

	nodes := make([]Node, 0, len(spans))
	var stack []Node
	push := func(parent, depth int) {
		for n, i := range slices.Backward(children[parent+1]) {
			stack = append(stack, Node{&spans[i], depth, n == len(children[parent+1])-1, notes[i]})
		}
	}
	for push(top, 0); len(stack) > 0; {
		node := stack[len(stack)-1]
		nodes = append(nodes, node)
		stack = stack[:len(stack)-1]
		push(places[node.Span.ID], node.Depth+1)
	}
	return nodes
}
