package handlers

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"divergent/internal/domain"
	"divergent/views/queues"
)

// AddItemsDialog asks which queue to add traces or sessions to: those selected, one span, or a whole filter.
func (v *Visit) AddItemsDialog() error {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	kind := v.queueKind()
	isPair := len(v.QueryParams()["trace"]) == 2
	isUnfit := func(queue domain.Queue) bool {
		takesThem := queue.Kind == kind || (isPair && queue.Kind == domain.PairQueue)
		return queue.Archived || !takesThem
	}
	return v.render(queues.AddItemsDialog(queues.Addition{
		Kind: kind, Sessions: v.QueryParams()["chosen_session"],
		Others: all.Queues, Seed: freshSeed(),
		Queues: slices.DeleteFunc(slices.Clone(all.Queues), isUnfit),
		Traces: v.QueryParams()["trace"], SpanID: v.spanParam(), Filter: v.filter(),
	}))
}

// AddItems adds them or, until it is told to, only counts them.
func (v *Visit) AddItems() (err error) {
	items := domain.NewItems{DryRun: v.FormValue("confirm") == ""}
	switch traces := v.form()["trace"]; {
	case v.form().Has("chosen_session"):
		items.Sessions = v.form()["chosen_session"]
	case len(traces) == 1 && v.spanParam() != "":
		items.Spans = []domain.SpanRef{{Trace: traces[0], Span: v.spanParam()}}
	case len(traces) > 0:
		items.Traces = traces
	default:
		items.Filter = new(v.filter())
		items.Filter.NotInQueue = v.FormValue("leave_out")
		items.Sample, items.Seed, err = v.seededSample()
		if err != nil {
			return err
		}
	}
	items, err = v.asPairIfWanted(v.FormValue("into"), items)
	if err != nil {
		return err
	}
	added, err := v.api.AddItems(v.ctx, v.FormValue("into"), items)
	if err != nil {
		return err
	}
	return v.render(queues.ItemsAdded(added, v.FormValue("into"), items.DryRun))
}

func freshSeed() string { return strconv.Itoa(rand.IntN(1_000_000_000)) }

// seededSample reads a sample, and its seed unless it takes everything.
func (v *Visit) seededSample() (*float64, domain.Seed, error) {
	sample, err := v.sample()
	if sample == nil {
		return nil, "", err
	}
	return sample, domain.Seed(v.FormValue("seed")), nil
}
