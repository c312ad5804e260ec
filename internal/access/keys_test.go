package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestAKeyIsAnAuthorThroughRotationAndRevocation(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		a := w.Reviewer("Reviewer A")
		home := domain.Membership{
			Project: domain.Project{ID: 1, Slug: "default", Name: "Default"}, Scopes: domain.Permissions{"review"},
		}
		Equal(t, "me", Must(a.Me(ctx))(t), domain.Caller{
			Author: a.Author, Org: domain.Org{Name: "default"},
			Project: home.Project, Scopes: home.Scopes, Projects: []domain.Membership{home},
		})
		first := w.Score(a, 1, "helpful", true)

		rotated := w.As(Must(w.Lead.RotateKey(ctx, a.ID))(t))
		Equal(t, "the old secret", CodeOf(a.Me(ctx)), domain.Unauthorized)
		Equal(t, "the score's id", w.Score(rotated, 1, "helpful", false).ID, first.ID)
		Equal(t, "where the secret is stored", w.PlacesHolding(rotated.Secret), nil)
		if listed := string(w.Call(w.Lead, "GET /api/keys", "").Body); strings.Contains(listed, domain.KeyPrefix) {
			t.Fatalf("a secret is listed: %s", listed)
		}

		again := w.Call(w.Lead, "POST /api/keys", `{"name":" reviewer a ","kind":"machine","scopes":["review"]}`)
		Refused(t, again, 409, domain.Conflict, "name")
		Must(w.Lead.RevokeKey(ctx, a.ID))(t)
		Equal(t, "a revoked key", CodeOf(rotated.Me(ctx)), domain.Unauthorized)
		Equal(t, "rotating it", CodeOf(w.Lead.RotateKey(ctx, a.ID)), domain.NotFound)
		Equal(t, "its score's author", w.AllScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, a.Author)

		namesake := w.Reviewer("Reviewer A")
		Equal(t, "a new key of that name has its own score", w.Score(namesake, 1, "helpful", true).ID != first.ID, true)
		Equal(t, "the name now means", w.AllScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, namesake.Author)

		var former []bool
		for _, event := range Must(w.Lead.History(ctx, domain.HistoryQuery{Actor: "reviewer a"}))(t).Events {
			former = append(former, event.Actor.Former)
		}
		Equal(t, "the history of both", former, []bool{false, true, true})
	})
}

func TestTheLastAdminKeyStays(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.NewOrg("other") // whose lead doesn't count
		Refused(t, w.Call(w.Lead, "DELETE /api/keys/"+w.Lead.ID, ""), 409, domain.Conflict, "last admin key")
		second := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Must(w.Lead.RevokeKey(ctx, w.Lead.ID))(t)
		Equal(t, "whether the lead who is left is an owner", Must(second.Me(ctx))(t).Owner, true)
		Equal(t, "revoking the other", CodeOf(second.RevokeKey(ctx, second.ID)), domain.Conflict)
	})
}

func TestWrongKeysAreSlowedAndGoodOnesAreNot(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		try := func(key string) Reply { return Must(w.Try(http.MethodGet, "/api/me", key, nil))(t) }
		for range 50 {
			Refused(t, try("div_revoked"), 401, domain.Unauthorized) // an app with one stale key is not guessing
		}
		var last Reply
		for guess := 0; guess < 200 && last.Status != http.StatusTooManyRequests; guess++ {
			last = try(fmt.Sprint("div_guess", guess))
		}
		Refused(t, last, 429, domain.RateLimited)
		Equal(t, "Retry-After", last.Header.Get("Retry-After"), "2")
		Equal(t, "a good key", try(w.Lead.Secret).Status, 200)
	})
}
