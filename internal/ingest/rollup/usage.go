package rollup

// Usage is a count of tokens. On a span, -1 is unknown.
type Usage struct {
	Input, Output int64
}

func (u Usage) reported() bool { return u.Input > 0 || u.Output > 0 }

// Mark says which of a span's nearest descendants report usage: none (nil), one
// (its id) or several (0). Knowing the one lets a span in a cycle of parents
// tell that the usage below it is only its own.
type Mark = *int64

var several Mark = new(int64)

// Node is a span's place in the count of tokens.
type Node struct {
	Arrived bool // false for a parent that is known only from its children
	Parent  SpanID
	Usage   Usage
	Below   Mark
	Changed bool // whether Below has changed since it was loaded
}

// Ledger counts each model call once: a span's usage is left out when a
// descendant has usage. A mark changes at most twice, so the walks up the tree
// add up to a constant for each span.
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

// Add counts a span that has not arrived before.
func (l *Ledger) Add(row *Row) {
	node := l.Node(row.ID)
	node.Arrived, node.Parent, node.Usage = true, row.Parent, row.Usage
	l.count(row.ID, node, +1)
	if row.Usage.reported() {
		l.markAncestors(row.Parent, new(int64(row.ID)))
	} else if node.Below != nil {
		l.markAncestors(row.Parent, node.Below)
	}
}

func (l *Ledger) markAncestors(id SpanID, mark Mark) {
	for id != 0 {
		node := l.Node(id)
		if node.Below != nil && (*node.Below == *mark || *node.Below == *several) {
			return
		}
		l.count(id, node, -1)
		if node.Below != nil {
			mark = several
		}
		node.Below, node.Changed = mark, true
		l.count(id, node, +1)
		if node.Usage.reported() {
			return // it has marked its own ancestors
		}
		id = node.Parent
	}
}

func (l *Ledger) count(id SpanID, node *Node, sign int64) {
	if node.Below == nil || *node.Below == int64(id) {
		l.Total.Input += sign * max(node.Usage.Input, 0)
		l.Total.Output += sign * max(node.Usage.Output, 0)
	}
}
