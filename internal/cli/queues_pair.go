package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

type newPairs struct {
	filter   domain.Filter
	by, a, b string
	sample   float64
	seed     domain.Seed
	dryRun   bool
}

func addPairsCommand() *cobra.Command {
	var options newPairs
	command := &cobra.Command{
		Use:   "pair QUEUE [TRACE_A,TRACE_B | -]...",
		Short: "Add pairs of traces to a queue of pairs",
		Long: `Add pairs of traces to a queue of pairs: those that you list, or one for each
input that both --a and --b answered.

QUEUE is its id or its name. - reads pairs from standard input. The filter flags narrow both sides.`,
		Example: `  div queues pair Releases --a 2.3.1 --b 2.4.0 --since 7d --dry-run
  div queues pair Releases --by model --a gpt-4o --b gpt-4o-mini --sample 0.2
  div queues pair Releases 4bf92f3577b34da6a3ce929d0e0e4736,0af7651916cd43dd8448eb211c80319c`,
		Args:              takes(1, -1),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              remote(options.add),
	}
	flags := command.Flags()
	flags.StringVar(&options.by, "by", "version",
		"the `property` that differs: version, model, environment, name or attr:KEY")
	flags.StringVar(&options.a, "a", "", "its `value` on side a")
	flags.StringVar(&options.b, "b", "", "its `value` on side b")
	flags.BoolVar(&options.dryRun, "dry-run", false, "count, and add nothing")
	addSampleFlags(command, &options.sample, &options.seed)
	addParameterFlags(command, &options.filter)
	return finish(command)
}

func (o *newPairs) add(ctx context.Context, r *run) error {
	queue := r.args[0]
	for _, name := range []*string{&queue, &o.filter.Queue} {
		if err := r.resolveQueue(ctx, name); err != nil {
			return err
		}
	}
	requests, err := o.requests(r)
	if err != nil {
		return err
	}
	total, err := r.addItems(ctx, queue, requests, o.dryRun)
	if err != nil {
		return err
	}
	return r.show(total, func() {
		r.out.Line(describeAdded(total, "pair", r.args[0], o.dryRun))
		if total.Unmatched != nil {
			r.out.Paragraphs(0, screen.Plain, words.Unmatched(*total.Unmatched))
		}
	})
}

func (o *newPairs) requests(r *run) (requests []domain.NewItems, _ error) {
	sample := given(r, "sample", o.sample)
	compares := o.a != "" || o.b != "" || sample != nil || !o.filter.IsEmpty()
	if compares == (len(r.args) > 1) {
		return nil, usageError(r.command, "say what to add in one way: pairs of trace ids, or --a and --b")
	}
	if compares {
		sides, err := o.filter.SplitBy(o.by, o.a, o.b)
		return []domain.NewItems{{Compare: &sides, Sample: sample, Seed: o.seed}}, err
	}
	listed, err := withStandardInput(r.args[1:])
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(listed, idsPerCall/2) {
		var request domain.NewItems
		for _, both := range some {
			a, b, isPair := strings.Cut(both, ",")
			if !isPair {
				return nil, usageError(r.command, "write each pair as two trace ids with a comma, and no space, between")
			}
			request.Pairs = append(request.Pairs, domain.TracePair{A: a, B: b})
		}
		requests = append(requests, request)
	}
	return requests, nil
}
