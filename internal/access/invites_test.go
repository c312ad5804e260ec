package access_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func invite(w *World, request domain.NewInvite) domain.Invite {
	w.T.Helper()
	return Must(w.Lead.CreateInvite(ctx, request))(w.T)
}

func accept(w *World, invite domain.Invite, name string) (domain.Joined, error) {
	return w.Client("").AcceptInvite(ctx, domain.InviteAcceptance{Token: invite.Token, Name: name})
}

func TestAnInvitationWorksOnceAndForAWeek(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		used := invite(w, domain.NewInvite{})
		Equal(t, "a listed token", Must(w.Lead.Invites(ctx))(t).Invites[0].Token, "")
		Equal(t, "a name in use", CodeOf(accept(w, used, "Lead")), domain.Conflict)
		joined := w.As(Must(accept(w, used, "Reviewer A"))(t).Key)
		Equal(t, "scopes", Must(joined.Me(ctx))(t).Scopes, domain.Permissions{"review"})

		expired := invite(w, domain.NewInvite{})
		w.Pass(domain.InviteLifetime - time.Second)
		Equal(t, "on its last day", Must(w.Client("").Invitation(ctx, expired.Token))(t).Inviter, "Lead")
		w.Pass(time.Second)
		Equal(t, "expired", CodeOf(accept(w, expired, "Reviewer B")), domain.NotFound)

		withdrawn := invite(w, domain.NewInvite{})
		Must(w.Lead.DeleteInvite(ctx, withdrawn.ID))(t)
		demoted := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		orphaned := Must(demoted.CreateInvite(ctx, domain.NewInvite{Scopes: domain.ToAdminister}))(t)
		Must(w.Lead.SetRole(ctx, demoted.ID, as("Reviewer")))(t)
		for what, each := range map[string]domain.Invite{"used": used, "withdrawn": withdrawn, "orphaned": orphaned, "": {}} {
			Equal(t, what, CodeOf(accept(w, each, "Reviewer B")), domain.NotFound)
			Equal(t, what, CodeOf(w.Client("").Invitation(ctx, each.Token)), domain.NotFound)
		}
		Equal(t, "invitations left", len(Must(w.Lead.Invites(ctx))(t).Invites), 0)
	})
}

func TestAQueuesInvitationMakesAnAnnotator(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		traces := w.Chats(1, 3)
		open := w.Queue(domain.QueueChange{}, traces...)
		closed := w.Queue(domain.QueueChange{Reviewers: &[]string{w.Lead.ID}}, traces...)
		bystander := w.Reviewer("Reviewer A")
		for _, queue := range []string{open, closed} {
			joined := Must(accept(w, invite(w, domain.NewInvite{QueueID: queue}), "For "+queue))(t)
			Equal(t, "scopes", joined.Key.Scopes, domain.Permissions{"queues"})
			Equal(t, "their first item", w.Claim(w.As(joined.Key), queue).TraceID, TraceID(1))
		}
		Equal(t, "the open queue, for others", CodeOf(bystander.Claim(ctx, open)), "")
		Equal(t, "the closed one", CodeOf(bystander.Claim(ctx, closed)), domain.Forbidden)

		more := invite(w, domain.NewInvite{QueueID: closed, Scopes: domain.Permissions{"review"}})
		late := invite(w, domain.NewInvite{QueueID: closed})
		Must(w.Lead.UpdateQueue(ctx, closed, domain.QueueChange{Archived: new(true)}))(t)
		Refused(t, w.Call(Actor{}, "POST /api/invites/lookup", AsJSON(domain.Token{Token: late.Token})),
			409, domain.Conflict, "has been closed")
		Equal(t, "a reviewer's, to an archived queue", Must(accept(w, more, "Reviewer B"))(t).QueueID, nil)
	})
}

func TestSomeoneWhoIsAlreadyHereStaysOnePerson(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		second := w.NewProject("second")
		queue := second.Queue(domain.QueueChange{}, second.Chats(1, 1)...)
		a := withPassword(w)
		offer := invite(second, domain.NewInvite{QueueID: queue})
		Equal(t, "a lead trying the link", Must(w.Lead.Join(ctx, offer.Token))(t).Key.Scopes, domain.ToAdminister)
		Equal(t, "another org", CodeOf(w.NewOrg("other").Lead.Join(ctx, offer.Token)), domain.Conflict)
		Equal(t, "a machine", CodeOf(w.Judge("Judge").Join(ctx, offer.Token)), domain.Forbidden)

		joined := Must(a.Join(ctx, offer.Token))(t)
		Equal(t, "who joined what", []string{joined.Key.ID, joined.Project.Slug}, []string{a.ID, "second"})
		Equal(t, "again", CodeOf(a.Join(ctx, offer.Token)), domain.NotFound)
		Equal(t, "their item", second.Claim(a.In("second"), queue).TraceID, TraceID(1))

		forB := invite(second, domain.NewInvite{Email: "B@example.com"})
		Equal(t, "someone else's", CodeOf(a.Join(ctx, forB.Token)), domain.Forbidden)
		Equal(t, "a wider role", Must(a.Join(ctx, invite(second, domain.NewInvite{}).Token))(t).Key.RoleName(), "Reviewer")
	})
}

func TestJoiningWithAPasswordNeedsNoKey(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		withPassword(w)
		acceptance := domain.InviteAcceptance{Token: invite(w, domain.NewInvite{}).Token, Name: "B", Password: password}
		Equal(t, "an email in use", CodeOf(w.Client("").AcceptInvite(ctx, acceptance)), domain.Conflict)
		acceptance.Email = "b@example.com"
		joined := Must(w.Client("").AcceptInvite(ctx, acceptance))(t)
		Equal(t, "the key", joined.Key.Secret, "")
		Equal(t, "who is signed in", Must(browserOf(w, *joined.SignedIn).Me(ctx))(t).Author, joined.Key.Author)
		Equal(t, "and next time", Must(signIn(w, acceptance.Password).Me(ctx))(t).Author, joined.Key.Author)
	})
}
