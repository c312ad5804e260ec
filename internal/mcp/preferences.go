package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type newPreference struct {
	Name    string `json:"name" required:"true" doc:"What is being judged, like better: 1 to 64 of A-Z a-z 0-9 . - _"`
	A       string `json:"a" required:"true" doc:"A trace id."`
	B       string `json:"b" required:"true" doc:"The id of the trace to compare it with."`
	Value   string `json:"value" required:"true" doc:"Which has the better answer: a, b or tie."`
	Comment string `json:"comment" doc:"The reason; up to 2,000 characters."`
}

func preferenceTools() []tool {
	set := about{"set_preference", "Choose between two traces", replaces, domain.ToScore,
		"Say which of two traces has the better answer. You have one preference for each name and pair, whichever " +
			"way round you give it, and the reply has the pair the way round that it was first given. " +
			"get_agreement then gives the win rate, and compares you with people."}
	list := about{"list_preferences", "List preferences", reads, domain.ToReadTraces,
		"List choices between pairs of traces, with their comments and authors. " +
			"For the next page, pass the reply's `next` as `after` until it is null."}
	return []tool{
		newTool(set, func(api *client.Client, ctx context.Context, in newPreference) (domain.Preference, error) {
			pair := domain.TracePair{A: in.A, B: in.B}
			return api.SetPreference(ctx, domain.NewPreference{
				Name: in.Name, TracePair: pair, Value: in.Value, Comment: in.Comment,
			})
		}),
		newTool(list, (*client.Client).Preferences),
	}
}
