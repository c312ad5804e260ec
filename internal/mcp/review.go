package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type newItems struct {
	Queue    string             `json:"queue" required:"true" doc:"A queue's id, from list_queues."`
	Traces   []string           `json:"traces" doc:"A list of trace ids."`
	Spans    []domain.SpanRef   `json:"spans" doc:"A list of single spans, each as {trace, span}."`
	Sessions []string           `json:"sessions" doc:"A list of session ids, for a queue whose kind is sessions."`
	Pairs    []domain.TracePair `json:"pairs" doc:"A list of {a, b} of trace ids, for a queue whose kind is pairs."`
	Compare  *domain.FilterPair `json:"compare" doc:"In place of pairs: {a, b} of filters, whose traces are paired by their input. The reply's unmatched counts the rest."`
	Filter   *domain.Filter     `json:"filter" doc:"An object of the filters that list_traces takes, in place of traces and spans. An empty one matches every trace."`
	Sample   *float64           `json:"sample" doc:"With filter: the share of matching traces to take, from 0 to 1. The same ones are picked each time."`
	Seed     domain.Seed        `json:"seed" doc:"With sample: any word or number. Each makes a different draw; without one, a larger sample contains a smaller."`
	DryRun   bool               `json:"dry_run" doc:"true, to count and add nothing."`
}

type oneQueue struct {
	Queue string `json:"queue" required:"true" doc:"A queue's id, from list_queues."`
}

type oneName struct {
	Name string `json:"name" required:"true" doc:"A score name, from list_score_names."`
	domain.AuditQuery
}

func reviewTools() []tool {
	return []tool{
		newTool(about{
			"list_queues",
			"List review queues",
			reads,
			domain.ToSeeQueues,
			"List the queues in which people review traces, newest first, with each one's id, instructions, criteria and counts of items, done and reviews.",
		}, func(api *client.Client, ctx context.Context, _ struct{}) (domain.Queues, error) {
			return api.Queues(ctx)
		}),

		newTool(about{"get_queue_progress", "Get a queue's progress", reads, domain.ToAudit,
			"Find how a queue is going: the reviews left, when it will finish, how many items are flagged or stuck, " +
				"and each reviewer's counts, accuracy on gold items with its 95% interval, and whether they are paused.",
		}, func(api *client.Client, ctx context.Context, in oneQueue) (domain.Progress, error) {
			return api.Progress(ctx, in.Queue)
		}),

		newTool(about{"add_to_queue", "Add to a review queue", adds, domain.ToWrite,
			"Put items in a queue for people to review: give `traces`, `spans` or `sessions`, or else a `filter`. " +
				"The reply counts what was `added` and what was there `already`. Each item costs people's time, so try a filter with dry_run first.",
		}, func(api *client.Client, ctx context.Context, in newItems) (domain.Added, error) {
			return api.AddItems(ctx, in.Queue, domain.NewItems{
				Traces: in.Traces, Spans: in.Spans, Sessions: in.Sessions, Pairs: in.Pairs, Compare: in.Compare,
				Filter: in.Filter, Sample: in.Sample, Seed: in.Seed, DryRun: in.DryRun,
			})
		}),

		newTool(about{
			"get_agreement",
			"Get agreement on a score name",
			reads,
			domain.ToAudit,
			"Find how far people agree on one score name, and whether machine judges match them. Gives Krippendorff's `alpha` over people's scores " +
				"with its 95% interval (1 is perfect, 0 is chance) and a `reading` in words; Cohen's kappa for `pairs` of people; " +
				"and `judges`, each machine author against the final label. An undefined figure is null. The other arguments filter the traces.",
		}, func(api *client.Client, ctx context.Context, in oneName) (domain.Agreement, error) {
			in.AuditQuery.Name = in.Name
			return api.Agreement(ctx, in.AuditQuery)
		}),
	}
}
