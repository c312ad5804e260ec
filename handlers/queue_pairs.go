package handlers

import (
	"cmp"

	"divergent/internal/domain"
	"divergent/views/queues"
)

// AddPairsPage asks which two sides to fill a queue of pairs from.
func (v *Visit) AddPairsPage() error {
	if err := v.caller.Scopes.Require(domain.ToWrite); err != nil {
		return err
	}
	queue, err := v.api.Queue(v.ctx, v.Param("queue"))
	if err != nil {
		return err
	}
	return v.render(queues.AddPairs(queue, cmp.Or(v.QueryParam("by"), "version"), freshSeed()))
}

// AddPairs adds them or, until it is told to, only counts them.
func (v *Visit) AddPairs() error {
	items := domain.NewItems{DryRun: v.FormValue("confirm") == ""}
	if items.DryRun && (v.text("a") == "" || v.text("b") == "") {
		return v.render(queues.NameBothSides())
	}
	sides, err := v.filterIn(v.form()).SplitBy(v.text("by"), v.text("a"), v.text("b"))
	if err != nil {
		return err
	}
	items.Compare = &sides
	items.Sample, items.Seed, err = v.seededSample()
	if err != nil {
		return err
	}
	added, err := v.api.AddItems(v.ctx, v.Param("queue"), items)
	if err != nil {
		return err
	}
	return v.render(queues.PairsAdded(added, v.Param("queue"), items.DryRun))
}

// asPairIfWanted makes two selected rows a pair, if the queue is of pairs. The list has the newer first, and that is b.
func (v *Visit) asPairIfWanted(queueID string, items domain.NewItems) (domain.NewItems, error) {
	if len(items.Traces) != 2 {
		return items, nil
	}
	queue, err := v.api.Queue(v.ctx, queueID)
	if queue.Kind == domain.PairQueue {
		items.Pairs = []domain.TracePair{{A: items.Traces[1], B: items.Traces[0]}}
		items.Traces = nil
	}
	return items, err
}
