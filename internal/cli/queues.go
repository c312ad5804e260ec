package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func queuesCommand() *cobra.Command {
	return listingParent(&cobra.Command{
		Use:   "queues",
		Short: "List, make, fill and watch review queues",
		Example: `  div queues
  div queues create "Refund answers" --criteria correct,tone --reviews-per-item 2
  div queues add "Refund answers" --q refund --since 7d --sample 0.1`,
	}, "List the queues, newest first", listQueues,
		createQueueCommand(), addToQueueCommand(), addPairsCommand(), showQueueCommand(), itemsCommand(),
		sendBackCommand(), giveCommand(), removeItemsCommand(), goldCommand(),
		resumeCommand(), setAsideCommand(), restoreWorkCommand())
}

// inQueue runs a command whose first argument is a queue's id or name.
func inQueue(do func(ctx context.Context, r *run, queue string) error) func(*cobra.Command, []string) error {
	return remote(func(ctx context.Context, r *run) error {
		queue := r.args[0]
		if err := r.resolveQueue(ctx, &queue); err != nil {
			return err
		}
		return do(ctx, r, queue)
	})
}

func listQueues(ctx context.Context, r *run) error {
	list, err := r.api.Queues(ctx)
	if err != nil {
		return err
	}
	return r.show(list, func() {
		table := r.out.Table(
			screen.Column{Title: "QUEUE", Spare: 3},
			screen.Column{Title: "NAME", CutTo: 20},
			screen.Column{Title: "DONE", Right: true},
			screen.Column{Title: "PROGRESS", Spare: 4},
			screen.Column{Title: "REVIEWS", Right: true, Spare: 2},
			screen.Column{Title: "CRITERIA", CutTo: 16},
			screen.Column{Title: "SETUP", CutTo: 18, Spare: 1},
		)
		for _, queue := range list.Queues {
			var bar screen.Text
			if r.out.Terminal {
				const cells = 10
				filled := cells * queue.Counts.Done / max(queue.Counts.Items, 1)
				bar = screen.Join(screen.Green.Of(strings.Repeat("━", filled)),
					screen.Dim.Of(strings.Repeat("─", cells-filled)))
			}
			table.Row(
				screen.Cyan.Of(queue.ID),
				screen.Bold.Of(queue.Name),
				screen.Plain.Of(words.Number(queue.Counts.Done)+"/"+words.Number(queue.Counts.Items)),
				bar,
				numberCell(queue.Counts.Reviews),
				screen.Plain.Of(strings.Join(queue.QuestionNames(), ", ")),
				screen.Dim.Of(describeSetup(queue)),
			)
		}
		table.Print()
		if len(list.Queues) == 0 {
			r.note(screen.Plain.Of("No queues yet. A lead can make one with div queues create."))
		}
	})
}

func describeSetup(queue domain.Queue) string {
	setup := words.Number(queue.ReviewsPerItem) + " per item"
	if queue.Overlap < 1 {
		setup += " on " + words.Percent(queue.Overlap, 0)
	}
	if queue.MixesGold() {
		setup += ", " + words.Percent(queue.GoldShare, 0) + " gold"
	}
	if queue.Blind {
		setup += ", blind"
	}
	if queue.Rule != nil {
		setup += ", fills itself"
	}
	if queue.Archived {
		setup = "archived, " + setup
	}
	return setup
}
