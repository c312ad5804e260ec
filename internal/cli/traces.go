package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func tracesCommand() *cobra.Command {
	var query domain.TraceQuery
	command := &cobra.Command{
		Use:   "traces",
		Short: "List and search traces",
		Long:  "List traces, newest first unless they are sorted. Filters combine with AND.",
		Example: `  div traces --errors --since 1h
  div traces --score 'helpfulness<0.5' --score 'verdict==bad'
  div traces --q refund --unscored-by me
  div traces --min-duration 2s --sort tokens
  div traces --limit 200 --json | jq -r '.traces[].id'`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveQueue(ctx, &query.Queue); err != nil {
				return err
			}
			query.Scores = query.Scores || !r.json
			page, err := r.api.Traces(ctx, query)
			if err != nil {
				return err
			}
			return r.show(page, func() { printTraces(r, page, query) })
		}),
	}
	addParameterFlags(command, &query)
	command.Flags().Lookup("limit").Usage = "how many to list, from 1 to 200"
	command.Flags().Lookup("before").Usage = "list what follows this trace id or cursor"
	command.Flags().Lookup("after").Usage = "list what is newer than this trace id"
	command.Flags().Lookup("scores").Usage = "with --json, include each trace's scores"
	return finish(command)
}

func printTraces(r *run, page domain.TracePage, query domain.TraceQuery) {
	isByStart := query.Sort == domain.ByStarted
	when := screen.Column{Title: "RECEIVED", Spare: 2}
	if isByStart {
		when = screen.Column{Title: "STARTED"}
	}
	table := r.out.Table(
		screen.Column{Title: "TRACE"},
		screen.Column{Title: "NAME", CutTo: 16, Spare: spareInSearch(query.Q)},
		when,
		keptIfSorted(screen.Column{Title: "TOOK", Right: true, Spare: 4}, query.Sort == domain.ByDuration),
		screen.Column{Title: "SPANS", Right: true, Spare: 6},
		keptIfSorted(screen.Column{Title: "TOKENS", Right: true, Spare: 5}, query.Sort == domain.ByTokens),
		screen.Column{Title: "ERRORS", Right: true},
		screen.Column{Title: "INPUT", CutTo: 16, Spare: 1},
		screen.Column{Title: "SCORES", CutTo: 18, Spare: 3},
		matchColumn,
	)
	for _, trace := range page.Traces {
		moment := trace.ReceivedAt
		if isByStart {
			moment = trace.StartedAt
		}
		var failures, used screen.Text
		if trace.ErrorCount > 0 {
			failures = screen.Red.Of(words.Number(trace.ErrorCount))
		}
		if total := trace.InputTokens + trace.OutputTokens; total > 0 {
			used = screen.Plain.Of(words.Number(total))
		}
		scores := make([]screen.Text, len(trace.Scores))
		for i, score := range trace.Scores {
			scores[i] = nameAndValue(score)
		}
		table.Row(
			screen.Cyan.Of(trace.ID),
			screen.Bold.Of(trace.Name),
			screen.Dim.Of(r.out.When(moment)),
			screen.Plain.Of(screen.Duration(trace.DurationUS)),
			numberCell(trace.SpanCount),
			used,
			failures,
			screen.Plain.Of(domain.OrZero(trace.InputPreview)),
			screen.List(scores...),
			matchCell(trace.Match),
		)
	}
	table.Print()
	switch {
	case page.Older != nil:
		printNextPage(r, "traces", *page.Older)
	case len(page.Traces) > 0:
	case query.IsEmpty() && query.View == "" && query.Before == "" && query.After == "":
		r.note(screen.Plain.F("No traces yet. Point an OTLP exporter at %s, or use div import.", r.account.url))
	default:
		r.note(screen.Plain.Of("No traces match."))
	}
}
