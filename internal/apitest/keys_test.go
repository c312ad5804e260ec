package apitest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestAKeyIsAnAuthorThroughRotationAndRevocation(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.chats(1, 1)
		a := w.reviewer("Reviewer A")
		equal(
			t,
			"me",
			Must(a.Me(ctx))(t),
			domain.Caller{Author: a.Author, Org: domain.Org{Name: "default"}, Scopes: domain.Permissions{"review"}},
		)
		first := w.score(a, 1, "helpful", true)

		rotated := w.as(Must(w.lead.RotateKey(ctx, a.ID))(t))
		equal(t, "the old secret", codeOf(a.Me(ctx)), domain.Unauthorized)
		equal(t, "the score's id", w.score(rotated, 1, "helpful", false).ID, first.ID)
		equal(t, "where the secret is stored", w.placesHolding(rotated.Secret), nil)
		if listed := string(w.call(w.lead, "GET /api/keys", "").Body); strings.Contains(listed, domain.KeyPrefix) {
			t.Fatalf("a secret is listed: %s", listed)
		}

		refused(
			t,
			w.call(w.lead, "POST /api/keys", `{"name":" reviewer a ","kind":"machine","scopes":["review"]}`),
			409,
			domain.Conflict,
			"name",
		)
		Must(w.lead.RevokeKey(ctx, a.ID))(t)
		equal(t, "a revoked key", codeOf(rotated.Me(ctx)), domain.Unauthorized)
		equal(t, "rotating it", codeOf(w.lead.RotateKey(ctx, a.ID)), domain.NotFound)
		equal(t, "its score's author", w.allScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, a.Author)

		namesake := w.reviewer("Reviewer A")
		equal(t, "a new key of that name has its own score", w.score(namesake, 1, "helpful", true).ID != first.ID, true)
		equal(t, "the name now means", w.allScores(domain.ScoreQuery{Author: "Reviewer A"})[0].Author, namesake.Author)
	})
}

func TestTheLastAdminKeyStays(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.org("other") // whose lead doesn't count
		refused(t, w.call(w.lead, "DELETE /api/keys/"+w.lead.ID, ""), 409, domain.Conflict, "last admin key")
		second := w.as(AddKey(t, w.lead.Client, "Lead B", "Lead"))
		Must(w.lead.RevokeKey(ctx, w.lead.ID))(t)
		equal(t, "revoking the other", codeOf(second.RevokeKey(ctx, second.ID)), domain.Conflict)
	})
}

func TestWrongKeysAreSlowedAndGoodOnesAreNot(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		try := func(key string) Reply { return Must(w.Try(http.MethodGet, "/api/me", key, nil))(t) }
		for range 50 {
			refused(t, try("div_revoked"), 401, domain.Unauthorized) // an app with one stale key is not guessing
		}
		var last Reply
		for guess := 0; guess < 200 && last.Status != http.StatusTooManyRequests; guess++ {
			last = try(fmt.Sprint("div_guess", guess))
		}
		refused(t, last, 429, domain.RateLimited)
		equal(t, "Retry-After", last.Header.Get("Retry-After"), "2")
		equal(t, "a good key", try(w.lead.Secret).Status, 200)
	})
}

func TestLogin(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		anyone := w.Client("")
		start := func(computer string) domain.Login {
			return Must(anyone.StartLogin(ctx, domain.LoginRequest{Computer: "laptop", ComputerID: computer}))(t)
		}
		logIn := func(computer string) actor {
			login := start(computer)
			equal(t, "before approval", Must(anyone.CollectLogin(ctx, login.Token))(t).Key, nil)
			equal(t, "what the approver sees", Must(w.lead.Login(ctx, strings.ToLower(login.Code)))(t).Token, "")
			Must(w.lead.ApproveLogin(ctx, login.Code))(t)
			equal(t, "approving twice", codeOf(w.lead.ApproveLogin(ctx, login.Code)), domain.NotFound)
			key := Must(anyone.CollectLogin(ctx, login.Token))(t).Key
			equal(t, "collecting twice", codeOf(anyone.CollectLogin(ctx, login.Token)), domain.NotFound)
			return w.as(*key)
		}
		first := logIn("one")
		equal(t, "kind", first.Kind, domain.Machine)
		equal(t, "scopes", Must(first.Me(ctx))(t).Scopes, domain.Permissions{"traces:read", "traces:write"})
		again := logIn("one")
		equal(t, "the author on the same computer", again.Author, first.Author)
		equal(t, "the first secret", codeOf(first.Me(ctx)), domain.Unauthorized)
		equal(t, "another computer's author", logIn("two").Name, first.Name+" (2)")

		Must(again.Logout(ctx))(t)
		equal(t, "after logout", codeOf(again.Me(ctx)), domain.Unauthorized)
		equal(t, "the author after logout", logIn("one").Author, first.Author)
		equal(t, "logout of another kind of key", codeOf(w.lead.Logout(ctx)), domain.Conflict)

		late := start("one")
		w.pass(domain.LoginLifetime)
		equal(t, "an expired code", codeOf(w.lead.ApproveLogin(ctx, late.Code)), domain.NotFound)

		orphan := start("one")
		approver := w.judge("Judge")
		Must(approver.ApproveLogin(ctx, orphan.Code))(t)
		Must(w.lead.RevokeKey(ctx, approver.ID))(t)
		equal(t, "a revoked approver", codeOf(anyone.CollectLogin(ctx, orphan.Token)), domain.NotFound)
	})
}

func TestInvites(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		queue := w.queue(domain.QueueChange{Reviewers: &[]string{w.lead.ID}}, w.chats(1, 1)...)
		invite := func(by actor) domain.Invite { return Must(by.CreateInvite(ctx, domain.NewInvite{QueueID: queue}))(t) }
		accept := func(invite domain.Invite, name string) (domain.Joined, error) {
			return w.Client("").AcceptInvite(ctx, domain.InviteAcceptance{Token: invite.Token, Name: name})
		}
		used := invite(w.lead)
		equal(t, "a listed token", Must(w.lead.Invites(ctx))(t).Invites[0].Token, "")
		equal(t, "a name in use", codeOf(accept(used, "Lead")), domain.Conflict)
		joined := w.as(Must(accept(used, "Reviewer A"))(t).Key)
		equal(t, "scopes", Must(joined.Me(ctx))(t).Scopes, domain.Permissions{"review"})
		equal(t, "their first item", w.claim(joined, queue).TraceID, TraceID(1))

		leaver := w.as(AddKey(t, w.lead.Client, "Lead B", "Lead"))
		expired := invite(w.lead)
		w.pass(domain.InviteLifetime)
		equal(t, "expired", codeOf(accept(expired, "Reviewer B")), domain.NotFound)
		withdrawn := invite(w.lead)
		orphaned := invite(leaver)
		Must(w.lead.DeleteInvite(ctx, withdrawn.ID))(t)
		Must(w.lead.RevokeKey(ctx, leaver.ID))(t)
		for what, invite := range map[string]domain.Invite{"used": used, "withdrawn": withdrawn, "orphaned": orphaned, "none": {}} {
			equal(t, what, codeOf(accept(invite, "Reviewer B")), domain.NotFound)
		}
		equal(t, "invitations left", len(Must(w.lead.Invites(ctx))(t).Invites), 0)
	})
}
