package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestEveryRouteHasAnExample(t *testing.T) {
	for _, route := range wholeAPI().Routes() {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.route == route.ID }) {
			t.Errorf("add a line for %s to the examples in routes_test.go, which every test here goes through", route.ID)
		}
	}
}

func TestEveryRouteNeedsItsScopes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		keys := []Actor{
			keyWith(w, "traces:read", "traces:write"),
			keyWith(w, "traces:read", "scores:write"),
			keyWith(w, domain.SplitScopes(anyKey)...),
		}
		for _, scope := range domain.SplitScopes(anyKey) {
			keys = append(keys, keyWith(w, scope))
		}
		for _, key := range keys {
			for _, path := range []string{"/v1/traces", "/v1/logs"} {
				want := http.StatusForbidden
				if admits("traces:write traces:ingest", key.Scopes) {
					want = http.StatusOK
				}
				reply := Must(w.Try("POST", path, key.Secret, nil, "Content-Type", Protobuf))(t)
				Equal(t, path+" with "+key.Scopes.Join(","), reply.Status, want)
			}
		}
		for _, e := range examples {
			for _, stranger := range []Actor{{}, {Key: domain.Key{Secret: "div_unknown"}}} {
				reply := s.try(stranger, e)
				if (reply.Status == 401) == (e.allowed == noKey) {
					t.Errorf("%s with the key %q: %d %s", e.request, stranger.Secret, reply.Status, reply.Body)
				}
			}
			for _, key := range keys {
				reply := s.try(key, e)
				wasRefused := reply.Status == 403
				if wasRefused == admits(e.allowed, key.Scopes) || reply.Status == 401 || reply.Status >= 500 {
					t.Errorf("%s with %v: %d %s", e.request, key.Scopes, reply.Status, reply.Body)
				}
			}
		}
	})
}

func TestNoRouteReachesAnotherProjectOrOrg(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		outsiders := map[string]Actor{
			"another org's owner":        w.NewOrg("other").Lead,
			"another project's lead":     w.NewProject("second").Lead,
			"the owner, in that project": w.Lead.In("second"),
		}
		before := s.everything()
		for who, outsider := range outsiders {
			for _, e := range examples {
				// An owner has one account in all projects, and may bring anyone into any of them.
				isOwners := e.allowed == anyKey || e.route == "list_candidates" || e.route == "set_role"
				if e.goesByToken() || isOwners && outsider.ID == w.Lead.ID {
					continue
				}
				reply := s.try(outsider, e)
				namesAnID := strings.Contains(e.request, "/{") || strings.Contains(e.request+e.body, "{queue}")
				if namesAnID && reply.Status != 404 {
					t.Errorf("%s by %s: %d %s", e.request, who, reply.Status, reply.Body)
				}
				s.mustNotBetray(e.request, reply, s.secrets())
			}
		}
		Equal(t, "the first project", s.everything(), before)
	})
}

func TestAProjectWithNoRoleIsUnknownOnEveryRoute(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		neighbour := w.NewProject("second").Lead
		former := keyWith(w, "admin")
		Must(w.Lead.RemoveRole(ctx, former.ID))(t)
		for _, e := range examples {
			if e.allowed == noKey {
				continue
			}
			for _, outsider := range []Actor{neighbour.In("default"), former.In("default"), s.author.In("second")} {
				Refused(t, s.try(outsider, e), 404, domain.NotFound, "no project")
			}
			if e.allowed != anyKey {
				Refused(t, s.try(former, e), 403, domain.Forbidden, "no role")
			}
		}
		sent := Must(w.Try("POST", "/v1/traces", neighbour.Secret, nil,
			"Content-Type", Protobuf, domain.ProjectHeader, "default"))(t)
		Equal(t, "sending spans there", sent.Status, 404)
	})
}

func TestNoRouteGivesAnAnnotatorMoreThanTheirItem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		queue := s.ids["{queue}"]
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(false)}))(t)
		unnamed := w.Annotator("Annotator A")
		named := w.Annotator("Annotator B", queue)
		for _, e := range examples {
			if e.goesByToken() {
				continue
			}
			reply := s.try(unnamed, e)
			s.mustNotBetray(e.request, reply, append(s.secrets(), "verdict", "question"))
			if strings.Contains(e.request, "/{") && reply.Status != 403 && reply.Status != 404 {
				t.Errorf("%s, in no queue: %d %s", e.request, reply.Status, reply.Body)
			}
			namesAnItem := strings.Contains(e.request, "trace}") || strings.Contains(e.request, "{item}")
			if !namesAnItem {
				continue
			}
			if reply := s.try(named, e); reply.Status != 403 && reply.Status != 404 {
				t.Errorf("%s, before it is theirs: %d %s", e.request, reply.Status, reply.Body)
			}
		}
		w.Claim(named, queue)
		others := append(slices.DeleteFunc(s.secrets(), func(secret string) bool { return secret == queue }), TraceID(3))
		others = slices.DeleteFunc(others, func(secret string) bool { return secret == "small-model" }) // their item's too
		for _, e := range examples {
			if !e.goesByToken() {
				s.mustNotBetray(e.request, s.try(named, e), others)
			}
		}
	})
}

func TestTwoProjectsOrOrgsHoldTheSameTraceID(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		others := []*World{w.NewOrg("other"), w.NewProject("second")}
		w.SendSpans(Chat(1, "ours", "yes"))
		for _, other := range others {
			other.SendSpans(Chat(1, "theirs", "yes"))
			other.Score(other.Lead, 1, "helpful", true)
		}
		Equal(t, "their words", w.List(w.Lead, domain.Filter{Q: "theirs"}), nil)
		Equal(t, "their scores", w.AllScores(domain.ScoreQuery{Trace: TraceID(1)}), nil)
		Equal(t, "the count", Must(w.Lead.Activity(ctx, domain.ActivityQuery{}))(t).Traces, 1)
		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		for _, other := range others {
			other.SendSpans(Span{Trace: 1, ID: 2, Parent: 1})
			Equal(t, "their spans", other.Trace(1).Trace.SpanCount, 2)
			search := domain.Filter{Q: "theirs", Score: []string{"helpful==true"}}
			Equal(t, "their search", other.List(other.Lead, search), TraceIDs(1))
		}
	})
}
