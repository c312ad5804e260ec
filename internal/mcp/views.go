package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

func viewTools() []tool {
	return []tool{
		newTool(about{"list_views", "List views", reads, domain.ToReadTraces,
			"List the filters and sorts that the team has saved under names. " +
				"To open one, pass its name as `view` to list_traces or list_sessions, whichever its `list` says.",
		}, func(api *client.Client, ctx context.Context, _ struct{}) (domain.Views, error) {
			return api.Views(ctx)
		}),

		newTool(about{"create_view", "Save a view", adds, domain.ToSaveViews,
			"Save list_traces' filters and a sort under a new name. Everyone in the project sees it in the dashboard.",
		}, (*client.Client).CreateView),
	}
}
