package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// idsPerCall keeps a request well under the API's limit on a body.
const idsPerCall = 10_000

type newItems struct {
	filter      domain.Filter
	sample      float64
	seed        domain.Seed
	span        string
	spansWith   string
	all, dryRun bool
	sessions    bool
}

func addToQueueCommand() *cobra.Command {
	var options newItems
	command := &cobra.Command{
		Use:   "add QUEUE [TRACE | TRACE/SPAN | -]...",
		Short: "Add traces, spans or sessions to a queue",
		Long: `Add traces, spans or sessions to a queue: those that you list, or all that match the filters.

QUEUE is its id or its name. - reads ids from standard input.`,
		Example: `  div queues add Failures 4bf92f3577b34da6a3ce929d0e0e4736
  div queues add Failures 4bf92f3577b34da6a3ce929d0e0e4736 --span 00f067aa0ba902b7
  div queues add Conversations --sessions chat-42 chat-57
  div queues add Failures --errors --since 7d --sample 0.1 --dry-run
  div queues add Retrieval --spans-with relevant --sample 0.1
  div scores --name correct --json | jq -r 'select(.value == false).trace_id' | div queues add Failures -`,
		Args:              takes(1, -1),
		ValidArgsFunction: completeArguments(offerQueues, offerTraces),
		RunE:              remote(options.add),
	}
	command.Flags().StringVar(&options.span, "span", "", "add only the span with this `id`, of the one trace listed")
	command.Flags().StringVar(&options.spansWith, "spans-with", "",
		"in place of the matching traces, add their spans that have a score of this `name`")
	command.Flags().BoolVar(&options.sessions, "sessions", false, "the ids listed are those of sessions")
	command.Flags().BoolVar(&options.dryRun, "dry-run", false, "count, and add nothing")
	command.Flags().BoolVar(&options.all, "all", false, "add every trace, with no filter")
	addSampleFlags(command, &options.sample, &options.seed)
	addParameterFlags(command, &options.filter)
	return finish(command)
}

func addSampleFlags(command *cobra.Command, sample *float64, seed *domain.Seed) {
	flags := command.Flags()
	flags.Float64Var(sample, "sample", 0,
		"take this `share` of the matching traces, from 0 to 1; the same ones each time")
	flags.StringVar((*string)(seed), "seed", "", "with --sample: a number or a `word`; each makes a different draw")
}

func (o *newItems) add(ctx context.Context, r *run) error {
	requests, err := o.requests(r)
	if err != nil {
		return err
	}
	queue := r.args[0]
	for _, name := range []*string{&queue, &o.filter.Queue, &o.filter.NotInQueue} {
		if err := r.resolveQueue(ctx, name); err != nil {
			return err
		}
	}
	total, err := r.addItems(ctx, queue, requests, o.dryRun)
	if err != nil {
		return err
	}
	return r.show(total, func() { r.out.Line(describeAdded(total, "item", r.args[0], o.dryRun)) })
}

func describeAdded(total domain.Added, noun, queue string, dryRun bool) screen.Text {
	line := success("Added %s to %s", words.Count(total.Added, noun), queue)
	if dryRun {
		line = screen.Plain.F("This would add %s to %s", words.Count(total.Added, noun), queue)
	}
	if total.Already > 0 {
		line = screen.List(line, screen.Dim.F("%s already there", words.Number(total.Already)))
	}
	return line
}

func (o *newItems) requests(r *run) (requests []domain.NewItems, _ error) {
	ids := r.args[1:]
	sample := given(r, "sample", o.sample)
	byFilter := o.all || sample != nil || o.seed != "" || o.spansWith != "" || !o.filter.IsEmpty()
	switch {
	case byFilter == (len(ids) > 0):
		return nil, usageError(r.command, "say what to add in one way: trace ids, or filters such as --errors, or --all")
	case o.span != "" && (o.sessions || len(ids) != 1 || ids[0] == "-"):
		return nil, usageError(r.command, "--span goes with one trace id; for more, write each as TRACE/SPAN")
	case byFilter:
		return []domain.NewItems{{Filter: &o.filter, Sample: sample, Seed: o.seed, SpansWith: o.spansWith}}, nil
	case o.span != "":
		ids = []string{ids[0] + "/" + o.span}
	}
	ids, err := withStandardInput(ids)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(ids, idsPerCall) {
		var request domain.NewItems
		for _, id := range some {
			switch trace, span, isSpan := strings.Cut(id, "/"); {
			case o.sessions:
				request.Sessions = append(request.Sessions, id)
			case isSpan:
				request.Spans = append(request.Spans, domain.SpanRef{Trace: trace, Span: span})
			default:
				request.Traces = append(request.Traces, id)
			}
		}
		requests = append(requests, request)
	}
	return requests, nil
}

// withStandardInput puts the words of standard input in place of a dash, if the arguments have one.
func withStandardInput(args []string) ([]string, error) {
	at := slices.Index(args, "-")
	if at < 0 {
		return args, nil
	}
	args = slices.Delete(slices.Clone(args), at, at+1)
	words := wordsOf(os.Stdin)
	for words.Scan() {
		args = append(args, strings.Trim(words.Text(), `"`)) // as jq writes them without -r
	}
	return args, words.Err()
}

// addItems sends each request to a queue, and sums up what they added.
func (r *run) addItems(
	ctx context.Context,
	queue string,
	requests []domain.NewItems,
	dryRun bool,
) (total domain.Added, _ error) {
	for _, request := range requests {
		request.DryRun = dryRun
		added, err := r.api.AddItems(ctx, queue, request)
		if err != nil {
			return total, err
		}
		total.Added += added.Added
		total.Already += added.Already
		total.Unmatched = added.Unmatched
	}
	return total, nil
}
