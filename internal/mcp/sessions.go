package mcp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type pageOfTurns struct {
	Session string `json:"session" required:"true" doc:"A session id, from list_sessions or a trace's session_id."`
	At      string `json:"at" doc:"The turn to read from: its number, from 1, or its trace id."`
	Limit   int    `json:"limit" minimum:"1" maximum:"50" doc:"How many turns, from 1 to 50; 25 by default."`
	bounds
}

type newSessionScore struct {
	Session string       `json:"session" required:"true" doc:"A session id."`
	Name    string       `json:"name" required:"true" doc:"What is being judged, like resolved: 1 to 64 of A-Z a-z 0-9 . - _"`
	Value   domain.Value `json:"value" required:"true" doc:"A number, a boolean, or a category of 1 to 128 characters."`
	Comment string       `json:"comment" doc:"The reason for the score; up to 2,000 characters."`
}

func getSession(api *client.Client, ctx context.Context, in pageOfTurns) (jsontext.Value, error) {
	query := domain.TurnQuery{At: in.At, Limit: in.Limit}
	query.Session = in.Session
	page, err := api.Turns(ctx, query)
	if err != nil {
		return nil, err
	}
	// Fewer whole turns are of more use than many shortened ones.
	fitting := largest(len(page.Turns), func(turns int) bool {
		encoded, err := json.Marshal(firstTurns(page, turns), domain.JSONOutput)
		return err == nil && len(encoded) <= in.limit()
	})
	return in.apply(firstTurns(page, max(fitting, 1)))
}

func firstTurns(page domain.TurnPage, turns int) domain.TurnPage {
	if turns < len(page.Turns) {
		page.Next = &page.Turns[turns].Number
		page.Turns = page.Turns[:turns]
	}
	return page
}

func sessionTools() []tool {
	return []tool{
		newTool(about{"list_sessions", "List sessions", reads, domain.ToReadTraces,
			"List conversations, newest first, each with its number of turns, its errors and its first question. " +
				"It takes list_traces' filters, and keeps the sessions that have such a turn. " +
				"For the next page, pass the reply's `older` as `before`; it is null on the last.",
		}, (*client.Client).Sessions),

		newTool(about{"get_session", "Read a session", reads, domain.ToReadTraces,
			"Read a conversation's turns in order: each question, the tool calls and failures that followed it, and " +
				"the answer, with the scores. History that the app resent is left out. " +
				"For more turns, pass the reply's `next` as `at` until it is null." + aboutCuts,
		}, getSession),

		newTool(about{"score_session", "Score a session", replaces, domain.ToScore,
			"Set your score of one name on a whole conversation, apart from your scores of its turns. " +
				"Setting it again replaces your value and comment.",
		}, func(api *client.Client, ctx context.Context, in newSessionScore) (domain.Score, error) {
			return api.SetSessionScore(ctx,
				domain.SessionJudgement{Session: in.Session, Name: in.Name, Value: in.Value, Comment: in.Comment})
		}),
	}
}
