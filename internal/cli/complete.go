package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
)

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
}

// offer lists completions from the server, given the arguments so far.
type offer func(context.Context, *client.Client, []string) []cobra.Completion

// completeArguments completes each argument with its own offer. Tab never waits long, or shows an error.
func completeArguments(offers ...offer) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) (found []cobra.Completion, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), 2*time.Second)
		defer cancel()
		if account, err := findAccount(command); err == nil && len(args) < len(offers) {
			if api, err := account.client(); err == nil {
				found = offers[len(args)](ctx, api, args)
			}
		}
		return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func completion(choice, description string) cobra.Completion {
	return cobra.CompletionWithDesc(choice,
		screen.Escape(strings.Join(strings.Fields(domain.Clip(description, 60)), " ")))
}

func offerTraces(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	page, _ := api.Traces(ctx, domain.TraceQuery{Limit: 20})
	for _, trace := range page.Traces {
		found = append(found, completion(trace.ID, trace.Name+" "+domain.OrZero(trace.InputPreview)))
	}
	return found
}

func offerScoreNames(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	list, _ := api.ScoreNames(ctx)
	for _, name := range list.Names {
		found = append(found, completion(name.Name, string(name.DataType)))
	}
	return found
}

func offerQueues(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	list, _ := api.Queues(ctx)
	for _, queue := range list.Queues {
		found = append(found, completion(queue.ID, queue.Name))
	}
	return found
}

func offerKeys(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	list, _ := api.Keys(ctx)
	for _, key := range list.Keys {
		found = append(found, completion(key.ID, key.Name))
	}
	return found
}
