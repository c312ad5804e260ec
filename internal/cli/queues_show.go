package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func showQueueCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:               "show QUEUE",
		Short:             "Show a queue's progress, its reviewers and what needs a lead",
		Example:           `  div queues show Failures`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(showQueue),
	})
}

func showQueue(ctx context.Context, r *run, queue string) error {
	progress, err := r.api.Progress(ctx, queue)
	if err != nil {
		return err
	}
	return r.show(progress, func() {
		finishes := ""
		if progress.Pace != nil {
			finishes = progress.Pace.FinishesAt.Local().Format(time.DateTime) + ", at the present pace"
		}
		printFacts(r.out,
			"Left", words.Count(progress.ReviewsLeft, "review"),
			"Finishes", finishes,
			"Flagged", words.Count(progress.Flagged, "item"),
			"Stuck", words.Count(progress.Stuck, "item"),
			"Held back", describeHeldBack(progress.HeldBack),
			"Gold", words.Count(progress.Gold, "item"))
		table := r.out.Table(
			screen.Column{Title: "REVIEWER", CutTo: 16},
			screen.Column{Title: "REVIEWED", Right: true},
			screen.Column{Title: "SKIPPED", Right: true, Spare: 2},
			screen.Column{Title: "FLAGGED", Right: true, Spare: 1},
			screen.Column{Title: "RIGHT ON GOLD"},
			screen.Column{Title: "STANDING"},
		)
		for _, each := range progress.Reviewers {
			table.Row(screen.Bold.Of(each.Author.Name), numberCell(each.Submitted), numberCell(each.Skipped),
				numberCell(each.Flagged), screen.Plain.Of(describeAccuracy(each.Accuracy)),
				screen.Plain.Of(describeStanding(each.Standing)))
		}
		table.Print()
	})
}

func describeHeldBack(all []domain.HeldBack) string {
	var parts []string
	for _, held := range all {
		parts = append(parts, words.Count(held.Items, "item")+" until reviewed in "+held.QueueName)
	}
	return strings.Join(parts, "; ")
}

func describeAccuracy(accuracy *domain.Accuracy) string {
	if accuracy == nil {
		return ""
	}
	interval := words.Percent(accuracy.Low, 0) + " to " + words.Percent(accuracy.High, 0)
	return words.Percent(accuracy.Share, 0) + " of " + words.Number(accuracy.Items) + " (" + interval + ")"
}

func describeStanding(standing domain.Standing) string {
	switch {
	case standing.SetAside:
		return "set aside"
	case standing.Paused != nil:
		return "paused: " + string(*standing.Paused)
	case standing.Rushing:
		return "rushing"
	default:
		return ""
	}
}

func itemsCommand() *cobra.Command {
	var query domain.ItemQuery
	list := func(ctx context.Context, r *run, queue string) error { return listItems(ctx, r, queue, query) }
	command := &cobra.Command{
		Use:               "items QUEUE",
		Short:             "List a queue's items, with who did what",
		Example:           `  div queues items Failures --state stuck`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerQueues),
		RunE:              inQueue(list),
	}
	addParameterFlags(command, &query)
	return finish(command)
}

func listItems(ctx context.Context, r *run, queue string, query domain.ItemQuery) error {
	page, err := r.api.Items(ctx, queue, query)
	if err != nil {
		return err
	}
	return r.show(page, func() {
		table := r.out.Table(screen.Column{Title: "ITEM"}, screen.Column{Title: "TRACE", Spare: 1},
			screen.Column{Title: "REVIEWS", Right: true}, screen.Column{Title: "WORK", CutTo: 24})
		for _, item := range page.Items {
			reviews := words.Number(item.Reviews) + "/" + words.Number(item.Needed)
			if item.Gold != nil {
				reviews = "gold"
			}
			table.Row(screen.Cyan.Of(item.ID), screen.Dim.Of(item.TraceID), screen.Plain.Of(reviews),
				screen.Plain.Of(describeWork(item.Work)))
		}
		table.Print()
		if page.Next != nil {
			r.note(screen.Dim.F("There are more: add --after %s", *page.Next))
		}
	})
}

func describeWork(all []domain.Work) string {
	var parts []string
	for _, work := range all {
		what := string(work.State)
		if work.Flagged {
			what = "flagged: " + domain.OrZero(work.Reason)
		}
		parts = append(parts, work.Author.Name+" "+what)
	}
	return strings.Join(parts, "; ")
}
