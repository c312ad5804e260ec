package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type twoSides struct {
	Name string `json:"name" required:"true" doc:"A score name, from list_score_names."`
	A    string `json:"a" required:"true" doc:"The side to compare with, such as the last release."`
	B    string `json:"b" required:"true" doc:"The side in question, such as the new release."`
	domain.CompareQuery
}

type oneJudge struct {
	Name  string `json:"name" required:"true" doc:"A score name, from list_score_names."`
	Queue string `json:"queue" doc:"The id of the queue that drew the random sample; by default, the best there is."`
	domain.EstimateQuery
}

func decisionTools() []tool {
	return []tool{
		newTool(about{"compare", "Compare two releases", reads, domain.ToAudit,
			"Find whether side `b` scores better than side `a`: two versions, models, environments, trace names or " +
				"values of an attribute. Gives the `difference` with its 95% interval, a `verdict` (better, worse, same " +
				"or unknown), a `reading` in words, and the inputs that changed most. Unknown doesn't mean the same.",
		}, func(api *client.Client, ctx context.Context, in twoSides) (domain.Difference, error) {
			in.CompareQuery.Name = in.Name
			in.CompareQuery.A, in.CompareQuery.B = in.A, in.B
			return api.Compare(ctx, in.CompareQuery)
		}),

		newTool(about{"get_estimate", "Get a judge's corrected rate", reads, domain.ToAudit,
			"Estimate what people would say of all the traces that a machine judge scored, by correcting its mean with " +
				"their labels on a random sample. Gives `estimate` with its 95% interval, `judge_only`, `people_only` and " +
				"a `reading`. It is null until a queue has drawn a sample of these traces and people have labelled it.",
		}, func(api *client.Client, ctx context.Context, in oneJudge) (domain.Estimate, error) {
			in.EstimateQuery.Name = in.Name
			in.EstimateQuery.Queue = in.Queue
			return api.Estimate(ctx, in.EstimateQuery)
		}),
	}
}
