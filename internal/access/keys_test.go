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
		Equal(
			t,
			"me",
			Must(a.Me(ctx))(t),
			domain.Caller{Author: a.Author, Org: domain.Org{Name: "default"},
				Project: domain.Project{ID: 1, Slug: "default", Name: "Default"}, Scopes: domain.Permissions{"review"}},
		)
		first := w.Score(a, 1, "helpful", true)

		rotated := w.As(Must(w.Lead.RotateKey(ctx, a.ID))(t))
		Equal(t, "the old secret", CodeOf(a.Me(ctx)), domain.Unauthorized)
		Equal(t, "the score's id", w.Score(rotated, 1, "helpful", false).ID, first.ID)
		Equal(t, "where the secret is stored", w.PlacesHolding(rotated.Secret), nil)
		if listed := string(w.Call(w.Lead, "GET /api/keys", "").Body); strings.Contains(listed, domain.KeyPrefix) {
			t.Fatalf("a secret is listed: %s", listed)
		}

		Refused(
			t,
			w.Call(w.Lead, "POST /api/keys", `{"name":" reviewer a ","kind":"machine","scopes":["review"]}`),
			409,
			domain.Conflict,
			"name",
		)
		Must(w.Lead.RevokeKey(ctx, a.ID))(t)
		Equal(t, "a revoked key", CodeOf(rotated.Me(ctx)), domain.Unauthorized)
		Equal(t, "rotating it", CodeOf(w.Lead.RotateKey(ctx, a.ID)), domain.NotFound)
		Equal(t, "its score's author", w.AllScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, a.Author)

		namesake := w.Reviewer("Reviewer A")
		Equal(t, "a new key of that name has its own score", w.Score(namesake, 1, "helpful", true).ID != first.ID, true)
		Equal(t, "the name now means", w.AllScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, namesake.Author)
	})
}

func TestTheLastAdminKeyStays(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.NewOrg("other") // whose lead doesn't count
		Refused(t, w.Call(w.Lead, "DELETE /api/keys/"+w.Lead.ID, ""), 409, domain.Conflict, "last admin key")
		second := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Must(w.Lead.RevokeKey(ctx, w.Lead.ID))(t)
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

func TestLogin(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		anyone := w.Client("")
		start := func(computer string) domain.Login {
			return Must(anyone.StartLogin(ctx, domain.LoginRequest{Computer: "laptop", ComputerID: computer}))(t)
		}
		logIn := func(computer string) Actor {
			login := start(computer)
			Equal(t, "before approval", Must(anyone.CollectLogin(ctx, login.Token))(t).Key, nil)
			Equal(t, "what the approver sees", Must(w.Lead.Login(ctx, strings.ToLower(login.Code)))(t).Token, "")
			Must(w.Lead.ApproveLogin(ctx, login.Code))(t)
			Equal(t, "approving twice", CodeOf(w.Lead.ApproveLogin(ctx, login.Code)), domain.NotFound)
			key := Must(anyone.CollectLogin(ctx, login.Token))(t).Key
			Equal(t, "collecting twice", CodeOf(anyone.CollectLogin(ctx, login.Token)), domain.NotFound)
			return w.As(*key)
		}
		first := logIn("one")
		Equal(t, "kind", first.Kind, domain.Machine)
		Equal(t, "scopes", Must(first.Me(ctx))(t).Scopes, domain.Permissions{"traces:read", "traces:write"})
		again := logIn("one")
		Equal(t, "the author on the same computer", again.Author, first.Author)
		Equal(t, "the first secret", CodeOf(first.Me(ctx)), domain.Unauthorized)
		Equal(t, "another computer's author", logIn("two").Name, first.Name+" (2)")

		Must(again.Logout(ctx))(t)
		Equal(t, "after logout", CodeOf(again.Me(ctx)), domain.Unauthorized)
		Equal(t, "the author after logout", logIn("one").Author, first.Author)
		Equal(t, "logout of another kind of key", CodeOf(w.Lead.Logout(ctx)), domain.Conflict)

		late := start("one")
		w.Pass(domain.LoginLifetime)
		Equal(t, "an expired code", CodeOf(w.Lead.ApproveLogin(ctx, late.Code)), domain.NotFound)

		orphan := start("one")
		approver := w.Judge("Judge")
		Must(approver.ApproveLogin(ctx, orphan.Code))(t)
		Must(w.Lead.RevokeKey(ctx, approver.ID))(t)
		Equal(t, "a revoked approver", CodeOf(anyone.CollectLogin(ctx, orphan.Token)), domain.NotFound)
	})
}

func TestInvites(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		queue := w.Queue(domain.QueueChange{Reviewers: &[]string{w.Lead.ID}}, w.Chats(1, 1)...)
		invite := func(by Actor) domain.Invite { return Must(by.CreateInvite(ctx, domain.NewInvite{QueueID: queue}))(t) }
		accept := func(invite domain.Invite, name string) (domain.Joined, error) {
			return w.Client("").AcceptInvite(ctx, domain.InviteAcceptance{Token: invite.Token, Name: name})
		}
		used := invite(w.Lead)
		Equal(t, "a listed token", Must(w.Lead.Invites(ctx))(t).Invites[0].Token, "")
		Equal(t, "a name in use", CodeOf(accept(used, "Lead")), domain.Conflict)
		joined := w.As(Must(accept(used, "Reviewer A"))(t).Key)
		Equal(t, "scopes", Must(joined.Me(ctx))(t).Scopes, domain.Permissions{"review"})
		Equal(t, "their first item", w.Claim(joined, queue).TraceID, TraceID(1))

		leaver := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		expired := invite(w.Lead)
		w.Pass(domain.InviteLifetime)
		Equal(t, "expired", CodeOf(accept(expired, "Reviewer B")), domain.NotFound)
		withdrawn := invite(w.Lead)
		orphaned := invite(leaver)
		Must(w.Lead.DeleteInvite(ctx, withdrawn.ID))(t)
		Must(w.Lead.RevokeKey(ctx, leaver.ID))(t)
		for what, invite := range map[string]domain.Invite{"used": used, "withdrawn": withdrawn, "orphaned": orphaned,
			"none": {}} {
			Equal(t, what, CodeOf(accept(invite, "Reviewer B")), domain.NotFound)
		}
		Equal(t, "invitations left", len(Must(w.Lead.Invites(ctx))(t).Invites), 0)
	})
}
