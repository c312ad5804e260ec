package handlers

import (
	"slices"

	"divergent/internal/domain"
	"divergent/views/queues"
)

// AddItemsDialog asks which queue to add traces to: those selected, one span, or a whole filter.
func (v *Visit) AddItemsDialog() error {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	return v.render(queues.AddItemsDialog(queues.Addition{
		Queues: slices.DeleteFunc(all.Queues, func(queue domain.Queue) bool { return queue.Archived }),
		Traces: v.QueryParams()["trace"], SpanID: v.spanParam(), Filter: v.filter(),
	}))
}

// AddItems adds them or, until it is told to, only counts them.
func (v *Visit) AddItems() (err error) {
	items := domain.NewItems{DryRun: v.FormValue("confirm") == ""}
	switch traces := v.form()["trace"]; {
	case len(traces) == 1 && v.spanParam() != "":
		items.Spans = []domain.SpanRef{{Trace: traces[0], Span: v.spanParam()}}
	case len(traces) > 0:
		items.Traces = traces
	default:
		items.Filter = new(v.filter())
		items.Sample, err = v.sample()
		if err != nil {
			return err
		}
	}
	added, err := v.api.AddItems(v.ctx, v.FormValue("into"), items)
	if err != nil {
		return err
	}
	return v.render(queues.ItemsAdded(added, v.FormValue("into"), items.DryRun))
}
