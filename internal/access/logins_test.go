package access_test

import (
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func startLogin(w *World, computer string) domain.Login {
	return Must(w.Client("").StartLogin(ctx, domain.LoginRequest{Computer: "laptop", ComputerID: computer}))(w.T)
}

func logIn(w *World, approver Actor, computer string) Actor {
	t := w.T
	anyone := w.Client("")
	login := startLogin(w, computer)
	Equal(t, "before approval", Must(anyone.CollectLogin(ctx, login.Token))(t).Key, nil)
	Equal(t, "what the approver sees", Must(approver.Login(ctx, strings.ToLower(login.Code)))(t).Token, "")
	Must(approver.ApproveLogin(ctx, login.Code))(t)
	Equal(t, "approving twice", CodeOf(approver.ApproveLogin(ctx, login.Code)), domain.NotFound)
	key := Must(anyone.CollectLogin(ctx, login.Token))(t).Key
	Equal(t, "collecting twice", CodeOf(anyone.CollectLogin(ctx, login.Token)), domain.NotFound)
	return w.As(*key)
}

func TestALoginIsOneAuthorForEachComputer(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		first := logIn(w, w.Lead, "one")
		Equal(t, "kind", first.Kind, domain.Machine)
		Equal(t, "scopes", Must(first.Me(ctx))(t).Scopes, domain.Permissions{"traces:read", "traces:write"})
		again := logIn(w, w.Lead, "one")
		Equal(t, "the author on the same computer", again.Author, first.Author)
		Equal(t, "the first secret", CodeOf(first.Me(ctx)), domain.Unauthorized)
		Equal(t, "another computer's author", logIn(w, w.Lead, "two").Name, first.Name+" (2)")

		Must(again.Logout(ctx))(t)
		Equal(t, "after logout", CodeOf(again.Me(ctx)), domain.Unauthorized)
		Equal(t, "who is listed", namesIn(w.Lead, t), []string{"Lead", first.Name + " (2)"})
		Equal(t, "the author after logout", logIn(w, w.Lead, "one").Author, first.Author)
		Equal(t, "logout of another kind of key", CodeOf(w.Lead.Logout(ctx)), domain.Conflict)
	})
}

func TestALoginThatCantBeApproved(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		late := startLogin(w, "one")
		w.Pass(domain.LoginLifetime)
		Equal(t, "an expired code", CodeOf(w.Lead.ApproveLogin(ctx, late.Code)), domain.NotFound)

		cancelled := startLogin(w, "one")
		Must(w.Lead.CancelLogin(ctx, cancelled.Code))(t)
		Equal(t, "a cancelled code", CodeOf(w.Lead.ApproveLogin(ctx, cancelled.Code)), domain.NotFound)
		Equal(t, "what its CLI hears", CodeOf(w.Client("").CollectLogin(ctx, cancelled.Token)), domain.NotFound)

		orphan := startLogin(w, "one")
		Equal(t, "a machine", CodeOf(logIn(w, w.Lead, "two").ApproveLogin(ctx, orphan.Code)), domain.Forbidden)
		approver := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Must(approver.ApproveLogin(ctx, orphan.Code))(t)
		Must(w.Lead.RevokeKey(ctx, approver.ID))(t)
		Equal(t, "a revoked approver", CodeOf(w.Client("").CollectLogin(ctx, orphan.Token)), domain.NotFound)
	})
}

func TestALoginHasNoMoreThanItsApprover(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		second := w.NewProject("second")
		cli := logIn(w, second.Lead, "one")
		Equal(t, "its project", Must(cli.Me(ctx))(t).Project.Slug, "second")
		Equal(t, "another", CodeOf(cli.In("default").Me(ctx)), domain.NotFound)
		Must(w.Lead.In("second").SetRole(ctx, second.Lead.ID, as("Reviewer")))(t)
		Equal(t, "once they are only a reviewer", CodeOf(cli.Traces(ctx, domain.TraceQuery{})), domain.Forbidden)
	})
}
