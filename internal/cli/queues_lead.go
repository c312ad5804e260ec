package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func sendBackCommand() *cobra.Command {
	var reason domain.Reason
	send := func(ctx context.Context, r *run, queue string) error {
		result, err := r.api.Reopen(ctx, queue, r.args[1], reason)
		if err != nil {
			return err
		}
		return r.show(result, func() { r.out.Line(success("Sent %s back", result.Item.ID)) })
	}
	command := &cobra.Command{
		Use:               "send-back QUEUE ITEM",
		Short:             "Send an item back to those who handled it",
		Example:           `  div queues send-back Failures item_3f9a60c1d27be4805a11 --to Ana --note "See the date"`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(send),
	}
	command.Flags().StringVar(&reason.Author, "to", "", "only this `author`, by id or name")
	command.Flags().StringVar(&reason.Reason, "note", "", "`text` for them to read")
	return finish(command)
}

func giveCommand() *cobra.Command {
	var handover domain.Handover
	give := func(ctx context.Context, r *run, queue string) error {
		handover.Items = r.args[1:]
		result, err := r.api.Give(ctx, queue, handover)
		if err != nil {
			return err
		}
		return r.show(result, func() {
			r.out.Line(success("Gave %s", words.Count(result.Given, "item")))
			if result.AlreadyReviewed > 0 {
				r.warn("%s had already reviewed %s", handover.Author, words.Count(result.AlreadyReviewed, "item"))
			}
		})
	}
	command := &cobra.Command{
		Use:               "give QUEUE ITEM...",
		Short:             "Give items to one reviewer, or to whoever claims them",
		Example:           `  div queues give Failures item_3f9a60c1d27be4805a11 --to Ana`,
		Args:              takes(2, -1),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(give),
	}
	command.Flags().StringVar(&handover.Author, "to", "", "the `author`, by id or name (default anyone)")
	command.Flags().StringVar(&handover.Note, "note", "", "`text` for them to read")
	return finish(command)
}

func removeItemsCommand() *cobra.Command {
	remove := func(ctx context.Context, r *run, queue string) error {
		deleted, err := r.api.RemoveItem(ctx, queue, r.args[1])
		if err != nil {
			return err
		}
		return r.show(deleted, func() { r.out.Line(success("Removed %s; its scores stay", deleted.Deleted)) })
	}
	return finish(&cobra.Command{
		Use:               "remove QUEUE ITEM",
		Short:             "Take an item out of a queue, and keep its scores",
		Example:           `  div queues remove Failures item_3f9a60c1d27be4805a11`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(remove),
	})
}

type newGold struct {
	domain.NewGold
	why string
}

func goldCommand() *cobra.Command {
	var options newGold
	command := &cobra.Command{
		Use:   "gold QUEUE TRACE [NAME=VALUE]...",
		Short: "Make a trace a gold item, with its right answers",
		Long: `Make a trace a gold item, and add it to the queue if it isn't there.

The answers are stored as your rulings. Without any, the rulings that stand are used.`,
		Example:           `  div queues gold Failures 4bf92f3577b34da6a3ce929d0e0e4736 correct=false --why "The date is wrong"`,
		Args:              takes(2, -1),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(options.set),
	}
	command.Flags().StringVar(&options.SpanID, "span", "", "only the span with this `id`")
	command.Flags().StringVar(&options.why, "why", "", "`text` that explains the answers")
	command.Flags().BoolVar(&options.Practice, "practice", false, "use it in the practice round, and don't mix it in")
	return finish(command)
}

func (o *newGold) set(ctx context.Context, r *run, queue string) error {
	o.Trace = r.args[1]
	criteria, err := r.api.Criteria(ctx)
	if err != nil {
		return err
	}
	types := map[string]domain.DataType{}
	for _, criterion := range criteria.Criteria {
		types[criterion.Name] = criterion.DataType
	}
	for _, typed := range r.args[2:] {
		name, text, found := strings.Cut(typed, "=")
		if !found {
			return usageError(r.command, "write each answer as NAME=VALUE, not %q", typed)
		}
		value, err := domain.ParseValue(text, types[name])
		if err != nil {
			return err
		}
		o.Answers = append(o.Answers, domain.Answer{Name: name, Value: value, Comment: o.why})
	}
	if o.why != "" && len(o.Answers) == 0 {
		return usageError(r.command, "--why goes with answers, written as NAME=VALUE")
	}
	item, err := r.api.SetGold(ctx, queue, o.NewGold)
	if err != nil {
		return err
	}
	return r.show(item, func() { r.out.Line(success("Made a gold item "), screen.Cyan.Of(item.ID)) })
}

func resumeCommand() *cobra.Command {
	act := func(ctx context.Context, r *run, queue string) error {
		result, err := r.api.Resume(ctx, queue, r.args[1])
		if err != nil {
			return err
		}
		return r.show(result, func() { r.out.Line(success("%s can go on", result.Author.Name)) })
	}
	return finish(&cobra.Command{
		Use:               "resume QUEUE AUTHOR",
		Short:             "Let a paused reviewer go on",
		Example:           `  div queues resume Failures Ana`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(act),
	})
}

func setAsideCommand() *cobra.Command {
	act := func(ctx context.Context, r *run, queue string) error {
		result, err := r.api.SetAside(ctx, queue, r.args[1])
		if err != nil {
			return err
		}
		return r.show(result, func() { r.out.Line(success("Set %s aside", words.Count(result.Reviews, "review"))) })
	}
	return finish(&cobra.Command{
		Use:               "set-aside QUEUE AUTHOR",
		Short:             "Take a reviewer's answers out of the scores, and reopen their items",
		Example:           `  div queues set-aside Failures Ana`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(act),
	})
}

func restoreWorkCommand() *cobra.Command {
	act := func(ctx context.Context, r *run, queue string) error {
		result, err := r.api.Restore(ctx, queue, r.args[1])
		if err != nil {
			return err
		}
		return r.show(result, func() { r.out.Line(success("Restored %s", words.Count(result.Reviews, "review"))) })
	}
	return finish(&cobra.Command{
		Use:               "restore QUEUE AUTHOR",
		Short:             "Restore work that was set aside",
		Example:           `  div queues restore Failures Ana`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(act),
	})
}
