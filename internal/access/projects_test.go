package access_test

import (
	"strings"
	"testing"

	"divergent/internal/access"
	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func as(role string) domain.RoleChange {
	preset, _ := domain.RoleNamed(role)
	return domain.RoleChange{Scopes: preset.Scopes, Owner: role == domain.OwnerRole}
}

func namesIn(by Actor, t *testing.T) (names []string) {
	for _, key := range Must(by.Keys(ctx))(t).Keys {
		names = append(names, key.Name)
	}
	return names
}

func slugsOf(by Actor, t *testing.T) (slugs []string) {
	for _, project := range Must(by.Projects(ctx))(t).Projects {
		slugs = append(slugs, project.Slug)
	}
	return slugs
}

func TestOnlyAnOwnerMakesProjects(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, each := range [][2]string{
			{" Café Support! ", "cafe-support"}, {"Cafe: support", "cafe-support-2"}, {"客服", "project"},
			{strings.Repeat("a", 100), strings.Repeat("a", 50)},
		} {
			reply := w.Call(w.Lead, "POST /api/projects", AsJSON(domain.NewProject{Name: each[0]}))
			Equal(t, "the status", reply.Status, 201)
			Equal(t, "the slug", DataOf[domain.Project](t, reply).Slug, each[1])
		}
		Refused(t, w.Call(w.Lead, "POST /api/projects", `{"name":"default"}`), 409, domain.Conflict, "name")
		Refused(t, w.Call(w.Lead, "POST /api/projects", `{"name":"A","slug":"project"}`), 409, domain.Conflict, "slug")
		Refused(t, w.Call(w.Lead, "POST /api/projects", `{"name":"A","slug":"a/b"}`), 422, domain.InvalidRequest, "slug")
		Refused(t, w.Call(w.Lead, "POST /api/projects", `{"name":" "}`), 422, domain.InvalidRequest, "name")

		lead := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Refused(t, w.Call(lead, "POST /api/projects", `{"name":"Mine"}`), 403, domain.Forbidden, "owner")
		Equal(t, "what a lead reaches", slugsOf(lead, t), []string{"default"})
		Equal(t, "making oneself an owner", CodeOf(lead.SetRole(ctx, lead.ID, as("Owner"))), domain.Forbidden)
		Equal(t, "demoting an owner", CodeOf(lead.SetRole(ctx, w.Lead.ID, as("Reviewer"))), domain.Forbidden)
		Equal(t, "removing an owner", CodeOf(lead.RemoveRole(ctx, w.Lead.ID)), domain.Conflict)
		Equal(t, "the last owner stepping down", CodeOf(w.Lead.SetRole(ctx, w.Lead.ID, as("Lead"))), domain.Conflict)
		Must(w.Lead.SetRole(ctx, lead.ID, as("Owner")))(t)
		Equal(t, "what an owner reaches", slugsOf(lead, t), slugsOf(w.Lead, t))
	})
}

func TestTheOperatorMakesOwnersUnlessAProjectIsNamed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		create := func(project, name string) Actor {
			request := domain.NewKey{Name: name, Kind: domain.Person, Scopes: domain.ToAdminister}
			return w.As(Must(access.Service{Store: w.Store}.CreateKeyInProject(ctx, "default", project, request))(t))
		}
		Equal(t, "with a new project", slugsOf(create("support", "Lead B"), t), []string{"support"})
		Equal(t, "with the default one", slugsOf(create("default", "Lead C"), t), []string{"default"})
		Equal(t, "with none", slugsOf(create("", "Lead D"), t), []string{"default", "support"})
	})
}

func TestAnAppsKeyDecidesItsProject(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		second := w.NewProject("second")
		AddKey(t, w.Lead.Client, "Shop", "App")
		w.Send(t, AddKey(t, second.Lead.Client, "Shop", "App").Secret, Chat(1, "question", "answer"))
		Equal(t, "the first project", w.List(w.Lead, domain.Filter{}), nil)
		Equal(t, "the second", w.List(w.Lead.In(" Second "), domain.Filter{}), TraceIDs(1))
		Equal(t, "its people", namesIn(second.Lead, t), []string{"Lead", "Lead of second", "Shop"})
		rotated := w.As(Must(w.Lead.In("second").RotateKey(ctx, w.Lead.ID))(t))
		Equal(t, "a key that was rotated from elsewhere", Must(rotated.Me(ctx))(t).Project.Slug, "default")
	})
}

func TestOnePersonHasARoleInEachProject(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		second := w.NewProject("second")
		second.Chats(1, 1)
		a := w.Reviewer("Reviewer A")
		second.Reviewer("Reviewer A")
		Equal(t, "a lead bringing them in", CodeOf(second.Lead.SetRole(ctx, a.ID, as("Lead"))), domain.NotFound)
		Equal(t, "beside a namesake", Must(w.Lead.In("second").SetRole(ctx, a.ID, as("Lead")))(t).Name, "Reviewer A (2)")
		Equal(t, "as a lead there", CodeOf(a.In("second").Keys(ctx)), "")
		Equal(t, "as a reviewer here", CodeOf(a.Keys(ctx)), domain.Forbidden)
		Equal(t, "their author there", second.Score(a.In("second"), 1, "helpful", true).Author.ID, a.ID)

		for _, id := range []string{a.ID, w.Lead.ID} {
			Equal(t, "taking their key", CodeOf(second.Lead.RotateKey(ctx, id)), domain.Forbidden)
			Equal(t, "taking their password", CodeOf(second.Lead.CreateLink(ctx, id)), domain.Forbidden)
			Equal(t, "ending them everywhere", CodeOf(second.Lead.RevokeKey(ctx, id)), domain.Forbidden)
		}
		Must(second.Lead.RemoveRole(ctx, a.ID))(t)
		Equal(t, "what is left", slugsOf(a, t), []string{"default"})
		authors := Must(second.Lead.Authors(ctx))(t).Authors
		Equal(t, "how they are listed", authors[2], domain.Author{
			ID: a.ID, Name: "Reviewer A (2)", Kind: domain.Person, Former: true,
		})
	})
}

func TestAnEvaluatorOnlyScores(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		judge := w.Judge("Judge")
		theirs := w.Score(judge, 1, "helpful", true)
		another := w.Score(w.Lead, 1, "helpful", false)
		Equal(t, "deleting a trace", CodeOf(judge.DeleteTrace(ctx, TraceID(1))), domain.Forbidden)
		Equal(t, "deleting another's score", CodeOf(judge.DeleteScore(ctx, TraceID(1), another.ID)), domain.Forbidden)
		Equal(t, "deleting its own", CodeOf(judge.DeleteScore(ctx, TraceID(1), theirs.ID)), "")
	})
}
