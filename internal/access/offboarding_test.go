package access_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestRevokingEndsAnAuthorEverywhere(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		second := w.NewProject("second")
		leaver := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Must(w.Lead.In("second").SetRole(ctx, leaver.ID, as("Reviewer")))(t)
		here := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		there := second.Queue(domain.QueueChange{}, second.Chats(1, 1)...)
		w.Claim(leaver, here)
		w.Claim(leaver.In("second"), there)
		w.Score(leaver, 1, "helpful", true)
		Must(leaver.SetPassword(ctx, domain.PasswordChange{Password: password}))(t)
		browser := signIn(w, password)
		cli := logIn(w, leaver, "one")
		invite := Must(leaver.CreateInvite(ctx, domain.NewInvite{}))(t)
		colleague := w.As(AddKey(t, leaver.Client, "Reviewer A", "Reviewer"))
		link := Must(leaver.CreateLink(ctx, colleague.ID))(t)

		Equal(t, "what will end", words.WhatEnds(Must(w.Lead.Offboarding(ctx, leaver.ID))(t)), []string{
			"access to Default, second", "the key", "the password", "1 browser session", "2 open invitations",
			"the div login key “Lead B's CLI on laptop”", "the hold on 2 queue items",
		})
		Must(w.Lead.RevokeKey(ctx, leaver.ID))(t)

		for what, ended := range map[string]Actor{"key": leaver, "browser": browser, "div login": cli} {
			Equal(t, what, CodeOf(ended.Me(ctx)), domain.Unauthorized)
		}
		anyone := w.Client("")
		Equal(t, "password", CodeOf(anyone.SignInWithPassword(ctx, domain.PasswordSignIn{Password: password})),
			domain.Unauthorized)
		Equal(t, "invitation", CodeOf(anyone.Invitation(ctx, invite.Token)), domain.NotFound)
		Equal(t, "reset link", CodeOf(anyone.Link(ctx, link.Token)), domain.NotFound)
		Equal(t, "the item here", w.Claim(colleague, here).TraceID, TraceID(1))
		Equal(t, "the item there", w.Claim(second.Lead, there).TraceID, TraceID(1))
		Equal(t, "their scores", len(w.AllScores(domain.ScoreQuery{Author: leaver.ID})), 1)
		Equal(t, "who is left", namesIn(w.Lead, t), []string{"Lead", "Reviewer A"})
		Equal(t, "the other project's history", Must(second.Lead.History(ctx, domain.HistoryQuery{}))(t).Events[0].Op,
			domain.OpKeyRevoked)
	})
}

func TestTheLastOwnerNeedsAnHeirWhoLeadsEveryProject(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		heir := w.NewProject("second").Lead
		Refused(t, w.Call(w.Lead, "DELETE /api/keys/"+w.Lead.ID, ""), 409, domain.Conflict, "owner")
		Must(w.Lead.SetRole(ctx, heir.ID, as("Lead")))(t)
		Equal(t, "the heirs", Must(w.Lead.Offboarding(ctx, w.Lead.ID))(t).Heirs, []domain.Author{heir.Author})
		Must(w.Lead.RevokeKey(ctx, w.Lead.ID))(t)
		Must(heir.CreateProject(ctx, domain.NewProject{Name: "third"}))(t)
	})
}
