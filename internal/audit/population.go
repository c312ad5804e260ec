package audit

import (
	"math"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// population is the items in question: the traces, the sessions or the spans that a judge scored.
type population struct {
	tx     *store.Tx
	name   string
	judge  *domain.Author
	kind   domain.PartKind
	judged []figures.Measured         // oldest first
	labels map[figures.Target]float64 // people's final labels
	ids    [][]byte                   // of the items' traces, loaded when first needed
}

// populations has one for each kind of item that a judge scored, the largest first. There is always at least one.
func populations(tx *store.Tx, ruler *figures.Ruler, name string, judge *domain.Author) (all []*population) {
	labels := map[figures.Target]float64{}
	for _, item := range ruler.Items(nil) {
		if item.HasNumber() {
			labels[item.Target] = item.Number
		}
	}
	byKind := map[domain.PartKind][]figures.Measured{}
	for _, item := range ruler.Items(judge) {
		byKind[item.Part.Kind()] = append(byKind[item.Part.Kind()], item)
	}
	for _, kind := range []domain.PartKind{domain.OfTrace, domain.OfSession, domain.OfSpan} {
		all = append(all, &population{tx: tx, name: name, judge: judge, kind: kind, judged: byKind[kind], labels: labels})
	}
	slices.SortStableFunc(all, func(a, b *population) int { return len(b.judged) - len(a.judged) })
	return all
}

// labelOf is people's final label for the item at a place.
func (p *population) labelOf(place int) (label float64, found bool) {
	label, found = p.labels[p.judged[place].Target]
	return label, found
}

// traceIDs gives the id of each item's trace.
func (p *population) traceIDs() [][]byte {
	if p.ids == nil {
		keys := tracesOf(p.judged)
		ids := make([][]byte, len(keys))
		var id []byte
		eachTrace(p.tx, keys, `trace_id`, db.Args(&id), func(place int) { ids[place] = id })
		p.ids = perItem(p.judged, keys, ids)
	}
	return p.ids
}

// perItem spreads what is known of some items' traces, which are sorted, over the items.
func perItem[T any](items []figures.Measured, keys []int64, perTrace []T) []T {
	values := make([]T, len(items))
	at := 0
	for i, item := range items {
		seek(keys, &at, item.Trace)
		values[i] = perTrace[at]
	}
	return values
}

// keptBy says of each item whether a queue that drew from a filter would have considered it.
func (p *population) keptBy(filter domain.Filter) ([]bool, error) {
	if p.kind == domain.OfSession {
		return p.sessionsKeptBy(filter)
	}
	keys := tracesOf(p.judged)
	isKept, err := whichKept(p.tx, filter, keys)
	if err != nil {
		return nil, err
	}
	return perItem(p.judged, keys, isKept), nil
}

func (p *population) sessionsKeptBy(filter domain.Filter) (isKept []bool, _ error) {
	selected, err := traces.SelectSessions(p.tx, filter)
	if err != nil {
		return nil, err
	}
	ids := sessionsOf(p.judged)
	kept := map[string]bool{}
	for _, session := range selected.Keeps(p.tx, ids) {
		kept[session.ID] = true
	}
	for _, id := range ids {
		isKept = append(isKept, kept[id])
	}
	return isKept, nil
}

// wasThereFor returns a test of whether an item was there when a draw was made.
func (p *population) wasThereFor(draw queues.Draw) func(figures.Target) bool {
	if draw.How == domain.ChosenRule {
		return func(item figures.Target) bool { return draw.First <= item.Trace && item.Trace <= draw.Last }
	}
	drawnAt := draw.At.UnixMicro()
	judgedLater := map[figures.Target]bool{}
	if len(domain.OrZero(draw.Filter).Score) > 0 || p.kind == domain.OfSpan { // only what had a score was drawn from
		query := `SELECT trace, part FROM scores ` + p.tx.UsingIndex("scores_by_name") + `
			WHERE project = ? AND name = ? AND author = ? AND created_at > ?`
		p.tx.Each(query, db.Args(p.tx.Project, p.name, p.judge.ID, drawnAt), func(row db.Row) error {
			var item figures.Target
			err := row.Scan(&item.Trace, &item.Part)
			judgedLater[item.Key()] = true
			return err
		})
	}
	everything := traces.Selection{After: math.MinInt64, Before: math.MaxInt64}
	receivedAt := everything.ReceivedTimes(p.tx)
	return func(item figures.Target) bool { return receivedAt(item.Trace) <= drawnAt && !judgedLater[item.Key()] }
}
