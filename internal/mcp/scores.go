package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type newScore struct {
	onTrace
	Name    string       `json:"name" required:"true" doc:"What is being judged, like helpfulness: 1 to 64 of A-Z a-z 0-9 . - _"`
	Value   domain.Value `json:"value" required:"true" doc:"A number, a boolean, or a category of 1 to 128 characters. The JSON type decides: 0.9 is a number, \"0.9\" a category."`
	Span    string       `json:"span" doc:"A span id, to score that span and not the whole trace."`
	Comment string       `json:"comment" doc:"The reason for the score; up to 2,000 characters."`
}

type oneScore struct {
	onTrace
	Score string `json:"score" required:"true" doc:"The score's id, from score_trace or list_scores."`
}

func scoreTools() []tool {
	return []tool{
		newTool(about{"score_trace", "Score a trace or a span", replaces, domain.ToScore,
			"Set your score of one name on a trace, or on one of its spans, and get the score back. " +
				"Setting it again replaces your value and comment; other authors' scores are never touched. " +
				"If the name has a criterion (see list_score_names), the value must fit it. A trace holds up to 200 scores.",
		}, func(api *client.Client, ctx context.Context, in newScore) (domain.Score, error) {
			return api.SetScore(ctx, in.Trace,
				domain.Judgement{Name: in.Name, Value: in.Value, SpanID: in.Span, Comment: in.Comment})
		}),

		newTool(about{
			"delete_score",
			"Delete a score",
			replaces,
			domain.ToScore,
			"Delete one score from a trace. To change your own, call score_trace again instead. Deleting another author's takes traces:write.",
		}, func(api *client.Client, ctx context.Context, in oneScore) (domain.Deleted, error) {
			return api.DeleteScore(ctx, in.Trace, in.Score)
		}),

		newTool(about{
			"list_scores",
			"List scores",
			reads,
			domain.ToReadTraces,
			"List scores with their values, comments and authors. For the next page, pass the reply's `next` as `after` until it is null. " +
				"To keep a copy current, read every page, then call list_score_changes with `snapshot_seq` as `after`. " +
				"Listing without `trace` takes traces:read.",
		}, (*client.Client).Scores),

		newTool(about{"list_score_changes", "List changes to scores", reads, domain.ToAudit,
			"List what happened to scores after a seq, oldest first: score_upserted (with the whole score), score_deleted, " +
				"and trace_deleted or trace_expired (all of that trace's scores are gone). Pass the reply's `next` as `after` to go on; " +
				"no changes means that you are caught up. On the error cursor_expired, start over from list_scores.",
		}, (*client.Client).Changes),

		newTool(about{
			"list_score_names",
			"List score names",
			reads,
			domain.ToReadTraces.OrAnnotator(),
			"List the score names that the team uses, with their types, recent values and criteria (the question to answer, and the values allowed). " +
				"Call it before score_trace, so that your scores can be compared with people's.",
		}, func(api *client.Client, ctx context.Context, _ struct{}) (domain.ScoreNames, error) {
			return api.ScoreNames(ctx)
		}),
	}
}
