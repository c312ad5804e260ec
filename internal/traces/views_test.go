package traces_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestAViewIsSharedAndOpensByItsName(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace, seconds := range []time.Duration{3, 1, 4, 2} {
			who := Attributes{"session.id": fmt.Sprint("s", trace+1), "user.id": fmt.Sprint("u", trace%2)}
			w.SendSpans(sized(uint64(trace+1), 0, seconds*time.Second, 0, who))
		}
		a, b := w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B")
		slow := domain.ViewSettings{
			Name:   " Slow /  ones ",
			Filter: domain.Filter{MinDuration: "2s"},
			Sort:   domain.ByDuration,
		}
		view := Must(a.CreateView(ctx, slow))(t)
		Equal(t, "what is saved", []any{view.Name, view.List, view.Author.Name},
			[]any{"Slow / ones", domain.TraceList, "Reviewer A"})
		Equal(t, "another's list", Must(b.Views(ctx))(t).Views, []domain.View{view})

		open := func(query domain.TraceQuery) []string { return IDsOf(Must(b.Traces(ctx, query))(t)) }
		Equal(t, "by name", open(domain.TraceQuery{View: "slow / ONES"}), TraceIDs(3, 1, 4))
		Equal(t, "narrowed", open(domain.TraceQuery{View: view.ID, Filter: domain.Filter{User: "u0"}}), TraceIDs(3, 1))
		Equal(t, "with its own sort", open(domain.TraceQuery{View: view.ID, Sort: domain.ByReceived}), TraceIDs(4, 3, 1))
		sessions := Must(b.Sessions(ctx, domain.SessionQuery{View: view.ID}))(t).Sessions
		Equal(t, "as sessions", []any{len(sessions), sessions[0].ID}, []any{3, "s3"})

		rename := domain.ViewChange{Name: new("Slow")}
		Equal(t, "renaming another's", CodeOf(b.UpdateView(ctx, view.ID, rename)), domain.Forbidden)
		Equal(t, "deleting another's", CodeOf(b.DeleteView(ctx, view.ID)), domain.Forbidden)
		Must(a.UpdateView(ctx, view.Name, rename))(t)
		Equal(t, "renamed", open(domain.TraceQuery{View: "Slow"}), TraceIDs(3, 1, 4))
		Must(w.Lead.UpdateView(ctx, "Slow", domain.ViewChange{Filter: &domain.Filter{}}))(t)
		Equal(t, "updated by a lead", open(domain.TraceQuery{View: "Slow"}), TraceIDs(3, 1, 4, 2))
		Must(a.DeleteView(ctx, view.ID))(t)
		Equal(t, "deleted", CodeOf(b.Traces(ctx, domain.TraceQuery{View: "Slow"})), domain.NotFound)
	})
}

func TestABadViewIsRefused(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		Must(w.Lead.CreateView(ctx, domain.ViewSettings{Name: "Straße"}))(t)
		Must(w.Lead.CreateView(ctx, domain.ViewSettings{Name: "Other"}))(t)
		Refused(t, w.Call(w.Lead, "POST /api/views", `{"name":"STRASSE"}`), 409, domain.Conflict, "taken")
		Refused(t, w.Call(w.Lead, "PATCH /api/views/Other", `{"name":"straße"}`), 409, domain.Conflict, "taken")
		for body, field := range map[string]string{
			`{"name":" "}`:                                 "name",
			`{"name":"a","sort":"cost"}`:                   "sort",
			`{"name":"a","list":"queues"}`:                 "list",
			`{"name":"a","filter":{"min_duration":"two"}}`: "min_duration",
		} {
			Refused(t, w.Call(w.Lead, "POST /api/views", body), 422, domain.InvalidRequest, field)
			Refused(t, w.Call(w.Lead, "PATCH /api/views/Other", body), 422, domain.InvalidRequest, field)
		}
	})
}
