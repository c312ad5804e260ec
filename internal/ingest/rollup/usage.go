package rollup

import "divergent/internal/domain"

// Usage is a count of tokens. On a span, -1 is unknown.
type Usage struct {
	Input, Output int64
}

func (u Usage) reported() bool { return u.Input > 0 || u.Output > 0 }

// Mark says which of a span's nearest descendants report usage: none (nil), only
// some that were delegated to, one (its id) or several. Knowing the one lets a span
// in a cycle of parents tell that the usage below it is only its own.
type Mark = *int64

// These are stored, beside span ids.
const (
	several   int64 = 0
	delegated int64 = -0x21524110_35014542 // any number that no span is likely to have
)

// Node is a span's place in the count of tokens.
type Node struct {
	Arrived bool // false for a parent that is known only from its children
	Parent  SpanID
	Kind    domain.SpanKind
	Usage   Usage
	Below   Mark
	Changed bool // whether Below has changed since it was loaded
}

// Ledger counts each model call once. A span's usage is left out when a descendant
// has usage, since it then repeats or sums that. But a model call doesn't include
// what it delegated to a tool, an agent or a retrieval beneath it, so there both count.
//
// A mark changes at most three times, so the walks up the tree add up to a constant for each span.
type Ledger struct {
	Total Usage
	Nodes map[SpanID]*Node
	Load  func(SpanID) Node // for a span that isn't in Nodes; nil if the trace is new
}

// Node returns a span's node, loading it if need be.
func (l *Ledger) Node(id SpanID) *Node {
	node := l.Nodes[id]
	if node == nil {
		node = &Node{}
		if l.Load != nil {
			*node = l.Load(id)
		}
		l.Nodes[id] = node
	}
	return node
}

// Add counts a span. One that has arrived before may come again with more usage, from its log records.
func (l *Ledger) Add(row *Row) {
	node := l.Node(row.ID)
	l.count(row.ID, node, -1)
	node.Arrived = true
	node.Parent = row.Parent
	node.Kind = row.Kind
	node.Usage = row.Usage
	l.count(row.ID, node, +1)
	if row.Usage.reported() {
		l.markAncestors(node, int64(row.ID))
	} else if node.Below != nil {
		l.markAncestors(node, *node.Below)
	}
}

func (l *Ledger) markAncestors(child *Node, mark int64) {
	for child.Parent != 0 {
		if isDelegate(child.Kind) {
			mark = delegated
		}
		id := child.Parent
		node := l.Node(id)
		mark = combine(node.Below, mark)
		if node.Below != nil && *node.Below == mark {
			return
		}
		l.count(id, node, -1)
		node.Below = new(mark)
		node.Changed = true
		l.count(id, node, +1)
		if node.Usage.reported() {
			return // it has marked its own ancestors
		}
		child = node
	}
}

func isDelegate(kind domain.SpanKind) bool {
	return kind == domain.KindTool || kind == domain.KindAgent || kind == domain.KindRetrieval
}

// combine gives the same mark whichever of the two came first.
func combine(known Mark, mark int64) int64 {
	switch {
	case known == nil || *known == delegated || *known == mark:
		return mark
	case mark == delegated:
		return *known
	default:
		return several
	}
}

func (l *Ledger) count(id SpanID, node *Node, sign int64) {
	isRepeat := node.Below != nil && *node.Below != int64(id)
	if isRepeat && *node.Below == delegated {
		isRepeat = node.Kind != domain.KindGeneration
	}
	if !isRepeat {
		l.Total.Input += sign * max(node.Usage.Input, 0)
		l.Total.Output += sign * max(node.Usage.Output, 0)
	}
}
