package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type twoJudges struct {
	oneName
	A string `json:"a" required:"true" doc:"A machine author's id or name, from the judges of get_agreement."`
	B string `json:"b" required:"true" doc:"Another."`
}

type newSnapshot struct {
	Name   string        `json:"name" required:"true" doc:"1 to 100 characters."`
	Filter domain.Filter `json:"filter" doc:"An object of the filters that list_traces takes. With none, every trace."`
}

func auditTools() []tool {
	return []tool{
		newTool(about{
			name: "get_home", title: "Get how quality is moving", effect: reads, needs: domain.ToAudit,
			text: "Find whether quality is moving: each score's mean in the last `days` and in the period before, " +
				"by people's random samples and by each judge, with 95% intervals. `change` is better or worse only " +
				"beyond chance. `trust` has people's alpha and each judge's kappa, and `disputes` those that are open.",
		}, (*client.Client).Home),

		newTool(about{
			name: "compare_judges", title: "Compare two judges", effect: reads, needs: domain.ToAudit,
			text: "Find which of two machine judges matches people's final labels better, on the items that both scored. " +
				"Gives each one's kappa, recall and precision with 95% intervals, their `difference`, and a `reading`. " +
				"The other arguments filter the traces.",
		}, func(api *client.Client, ctx context.Context, in twoJudges) (domain.TwoJudges, error) {
			in.AuditQuery.Name = in.Name
			return api.TwoJudges(ctx, domain.TwoJudgesQuery{AuditQuery: in.AuditQuery, A: in.A, B: in.B})
		}),

		newTool(about{
			name: "create_snapshot", title: "Freeze a set of traces", effect: repeats, needs: domain.ToWrite,
			text: "Freeze the traces that a filter keeps, with their content, retrieved documents, models and labels. " +
				"Later scores and expiry don't change it. Its lines are at /api/snapshots/ID/export. It needs traces:read too.",
		}, func(api *client.Client, ctx context.Context, in newSnapshot) (domain.Snapshot, error) {
			return api.CreateSnapshot(ctx, domain.NewSnapshot(in))
		}),

		newTool(about{
			name: "list_snapshots", title: "List snapshots", effect: reads, needs: domain.ToAudit,
			text: "List the frozen sets of traces, newest first, with each one's `items`, `sha256`, " +
				"and the lines `removed` because their trace was deleted.",
		}, func(api *client.Client, ctx context.Context, _ struct{}) (domain.Snapshots, error) {
			return api.Snapshots(ctx)
		}),
	}
}
