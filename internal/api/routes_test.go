package api_test

import (
	"slices"
	"strings"
	"testing"

	"divergent/internal/server"
	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// Who may make a call, from the contract's table of scopes. Admin may make any.
// Spaces part the alternatives, and a plus joins scopes that are needed together.
const (
	noKey     = "-"
	anyKey    = "traces:read traces:write traces:ingest review"
	readers   = "traces:read review"
	auditors  = "traces:read"
	writers   = "traces:write"
	scorers   = "traces:write review"
	queuers   = "traces:read traces:write review"
	approvers = "traces:read+traces:write"
	leads     = ""
)

// example is a call that succeeds on a scene, if the examples are made in order.
type example struct {
	route, allowed, request, body string
}

const onItem = "/api/queues/{queue}/items/{item}"

var examples = []example{
	{"get_me", anyKey, "GET /api/me", ""},
	{"list_authors", queuers, "GET /api/authors", ""},
	{"list_keys", leads, "GET /api/keys", ""},
	{"create_key", leads, "POST /api/keys", `{"name":"App","kind":"machine","scopes":["traces:ingest"]}`},
	{"start_login", noKey, "POST /api/logins", `{"computer":"laptop"}`},
	{"get_login", approvers, "GET /api/logins/{code}", ""},
	{"approve_login", approvers, "POST /api/logins/{code}/approve", ""},
	{"collect_login", noKey, "POST /api/logins/collect", `{"token":"{login token}"}`},
	{"list_invites", leads, "GET /api/invites", ""},
	{"create_invite", leads, "POST /api/invites", `{"queue_id":"{queue}"}`},
	{"accept_invite", noKey, "POST /api/invites/accept", `{"token":"{invite token}","name":"Reviewer C"}`},
	{"delete_invite", leads, "DELETE /api/invites/{invite}", ""},
	{"list_traces", readers, "GET /api/traces?scores=true", ""},
	{"get_activity", readers, "GET /api/activity", ""},
	{"get_suggestions", readers, "GET /api/suggestions", ""},
	{"get_trace", readers, "GET /api/traces/{trace}", ""},
	{"get_span", readers, "GET /api/traces/{trace}/spans/{span}", ""},
	{"get_media", readers, "GET /api/traces/{picture trace}/spans/{span}/media/{media}", ""},
	{"get_conversation", readers, "GET /api/traces/{trace}/conversation", ""},
	{"find_in_trace", readers, "GET /api/traces/{trace}/find?q=question", ""},
	{"get_neighbours", readers, "GET /api/traces/{trace}/neighbours", ""},
	{"set_score", scorers, "PUT /api/traces/{trace}/scores", `{"name":"tone","value":"warm"}`},
	{"list_scores", auditors, "GET /api/scores", ""},
	{"list_scores", readers, "GET /api/scores?trace={trace}", ""},
	{"list_score_changes", auditors, "GET /api/scores/changes", ""},
	{"list_score_names", readers, "GET /api/scores/names", ""},
	{"get_annotations", readers, "GET /api/traces/{trace}/annotations", ""},
	{"set_correction", scorers, "PUT /api/traces/{trace}/corrections", `{"text":"better"}`},
	{"edit_score", scorers, "PATCH /api/traces/{trace}/scores", `{"name":"tone","comment":"kind","if_value":"warm"}`},
	{"edit_correction", scorers, "PATCH /api/traces/{trace}/corrections", `{"text":"better","if_text":""}`},
	{"list_criteria", queuers, "GET /api/criteria", ""},
	{"set_criterion", leads, "PUT /api/criteria/tone", `{"data_type":"categorical","categories":[{"value":"warm"}]}`},
	{"list_queues", queuers, "GET /api/queues", ""},
	{"get_queue", queuers, "GET /api/queues/{queue}", ""},
	{"create_queue", leads, "POST /api/queues", `{"name":"Second","criteria":["tone"]}`},
	{"update_queue", leads, "PATCH /api/queues/{queue}", `{"lease_seconds":60}`},
	{"add_items", writers, "POST /api/queues/{queue}/items", `{"traces":["{trace}"]}`},
	{"list_items", auditors, "GET /api/queues/{queue}/items", ""},
	{"get_progress", auditors, "GET /api/queues/{queue}/progress", ""},
	{"claim_item", scorers, "POST /api/queues/{queue}/claim", ""},
	{"get_item", queuers, "GET " + onItem, ""},
	{"renew_item", scorers, "POST " + onItem + "/renew", ""},
	{"skip_item", scorers, "POST " + onItem + "/skip", ""},
	{"flag_item", scorers, "POST " + onItem + "/flag", `{"reason":"unclear"}`},
	{"submit_item", scorers, "POST " + onItem + "/submit", `{"scores":[{"name":"verdict","value":"good"}]}`},
	{"list_history", auditors, "GET /api/audit/history", ""},
	{"list_audit_names", auditors, "GET /api/audit/names", ""},
	{"get_overview", auditors, "GET /api/audit/overview?name=verdict", ""},
	{"get_agreement", auditors, "GET /api/audit/agreement?name=verdict&queue={queue}", ""},
	{"get_figures", auditors, "GET /api/audit/figures?name=verdict&queue={queue}", ""},
	{"list_disputes", auditors, "GET /api/audit/disputes?name=verdict&ruled=true", ""},
	{"get_reviewers", auditors, "GET /api/audit/reviewers?name=verdict", ""},
	{"export", auditors, "GET /api/export", ""},
	{"set_ruling", leads, "PUT /api/traces/{trace}/rulings", `{"name":"tone","value":"warm"}`},
	{"edit_ruling", leads, "PATCH /api/traces/{trace}/rulings", `{"name":"tone","value":"warm","comment":"kind"}`},
	{"clear_flags", leads, "DELETE " + onItem + "/flag", ""},
	{"reopen_item", leads, "POST " + onItem + "/reopen", ""},
	{"release_leases", leads, "POST /api/queues/{queue}/release", `{"author":"{key}"}`},
	{"delete_ruling", leads, "DELETE /api/traces/{trace}/rulings?name=verdict", ""},
	{"delete_correction", scorers, "DELETE /api/traces/{trace}/corrections", ""},
	{"delete_score", scorers, "DELETE /api/traces/{trace}/scores/{score}", ""},
	{"delete_criterion", leads, "DELETE /api/criteria/{criterion}", ""},
	{"delete_queue", leads, "DELETE /api/queues/{queue}", ""},
	{"delete_trace", writers, "DELETE /api/traces/{trace}", ""},
	{"rotate_key", leads, "POST /api/keys/{key}/rotate", ""},
	{"revoke_key", leads, "DELETE /api/keys/{key}", ""},
	{"remove_sample", leads, "DELETE /api/sample", ""},
	{"load_sample", leads, "POST /api/sample", ""},
	{"get_sample", readers, "GET /api/sample", ""},
	{"logout", anyKey, "POST /api/me/logout", ""},
}

func (e example) admits(scopes domain.Permissions) bool {
	lacks := func(scope string) bool { return !slices.Contains(scopes, domain.Permission(scope)) }
	return e.allowed == noKey || !lacks("admin") ||
		slices.ContainsFunc(strings.Fields(e.allowed), func(together string) bool {
			return !slices.ContainsFunc(strings.Split(together, "+"), lacks)
		})
}

// scene is an org with one of everything. All that its authors wrote has the word in it.
type scene struct {
	*World
	author Actor
	ids    map[string]string
}

const word = "zebrafish"

func newScene(w *World) scene {
	t := w.T
	trace := w.Chats(1, 2)[0]
	author := w.Reviewer("Reviewer A")
	Must(w.Lead.SetCriterion(ctx, "correct", domain.CriterionRule{DataType: domain.Boolean}))(t)
	filter := domain.Filter{Score: []string{"verdict==" + word}}
	queue := w.Queue(domain.QueueChange{
		Criteria: &[]string{"verdict"}, ReviewsPerItem: new(4),
		Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: &domain.QueueRule{Filter: filter}},
	})
	judgement := domain.Judgement{Name: "verdict", Value: domain.Category(word), Comment: word}
	Must(w.Judge("Judge").SetScore(ctx, trace, judgement))(t)
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &filter}))(t)
	item := w.Claim(author, queue)
	scores := Must(
		author.Submit(
			ctx,
			queue,
			item.ID,
			domain.Review{Scores: []domain.Answer{{Name: "verdict", Value: judgement.Value, Comment: word}}},
		),
	)(t).Scores
	Must(author.Flag(ctx, queue, item.ID, word))(t)
	Must(author.SetScore(ctx, trace, domain.Judgement{Name: word, Value: domain.Number(1), SpanID: SpanID(1)}))(t)
	Must(author.SetCorrection(ctx, trace, domain.NewCorrection{Text: word}))(t)
	Must(w.Lead.SetRuling(ctx, trace, judgement))(t)
	w.SendSpans(Chat(3, "data:image/png;base64,AAAA", "A dot."))
	picture := Must(w.Lead.LinkedConversation(ctx, TraceID(3)))(t).Media[0]
	login := Must(w.Lead.StartLogin(ctx, domain.LoginRequest{Computer: "laptop"}))(t)
	return scene{
		w,
		author,
		map[string]string{
			"{trace}":         trace,
			"{span}":          SpanID(1),
			"{picture trace}": TraceID(3),
			"{media}":         picture.ID,
			"{queue}":         queue,
			"{item}":          item.ID,
			"{score}":         scores[0].ID,
			"{key}":           author.ID,
			"{criterion}":     "correct",
			"{code}":          login.Code,
			"{login token}":   login.Token,
			"{invite}":        Must(w.Lead.CreateInvite(ctx, domain.NewInvite{}))(t).ID,
			"{invite token}":  Must(w.Lead.CreateInvite(ctx, domain.NewInvite{}))(t).Token,
		},
	}
}

func (s scene) try(by Actor, e example) Reply {
	s.T.Helper()
	for name, id := range s.ids {
		e.request = strings.ReplaceAll(e.request, name, id)
		e.body = strings.ReplaceAll(e.body, name, id)
	}
	return s.Call(by, e.request, e.body)
}

func keyWith(w *World, scopes ...domain.Permission) Actor {
	return w.As(
		Must(w.Lead.CreateKey(ctx, domain.NewKey{Name: domain.NewID("Key"), Kind: domain.Person, Scopes: scopes}))(w.T),
	)
}

func TestEveryRouteHasAnExample(t *testing.T) {
	for _, route := range server.API(nil, nil, "").Routes() {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.route == route.ID }) {
			t.Errorf("add %s to the examples, which the tests of scopes, orgs, blindness and OpenAPI go through", route.ID)
		}
	}
}

func TestEveryRouteNeedsItsScopes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		keys := []Actor{
			keyWith(w, "traces:read", "traces:write"),
			keyWith(w, "traces:read", "traces:write", "traces:ingest", "review"),
		}
		for _, scope := range strings.Fields(anyKey) {
			keys = append(keys, keyWith(w, domain.Permission(scope)))
		}
		for _, e := range examples {
			for _, stranger := range []Actor{{}, {Key: domain.Key{Secret: "div_unknown"}}} {
				if reply := s.try(stranger, e); (reply.Status == 401) == (e.allowed == noKey) {
					t.Errorf("%s with the key %q: %d %s", e.request, stranger.Secret, reply.Status, reply.Body)
				}
			}
			for _, key := range keys {
				if reply := s.try(
					key,
					e,
				); (reply.Status == 403) == e.admits(key.Scopes) || reply.Status == 401 ||
					reply.Status >= 500 {
					t.Errorf("%s with %v: %d %s", e.request, key.Scopes, reply.Status, reply.Body)
				}
			}
		}
		for _, key := range keys {
			for _, path := range []string{"/v1/traces", "/v1/logs"} {
				status := Must(w.Try("POST", path, key.Secret, nil, "Content-Type", Protobuf))(t).Status
				Equal(
					t,
					path+" with "+key.Scopes.Join(","),
					status,
					map[bool]int{true: 200, false: 403}[example{allowed: "traces:write traces:ingest"}.admits(key.Scopes)],
				)
			}
		}
	})
}

func TestNoRouteReachesAnotherOrg(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		outsider := w.NewOrg("other").Lead
		everything := func() (replies []string) {
			for _, e := range examples {
				if strings.HasPrefix(e.request, "GET") && e.allowed != approvers {
					replies = append(replies, string(s.try(w.Lead, e).Body))
				}
			}
			return replies
		}
		before := everything()
		for _, e := range examples {
			if e.allowed == noKey || e.allowed == approvers { // a code or a token is its own permission
				continue
			}
			reply := s.try(outsider, e)
			if namesAnID := strings.Contains(e.request, "/{") || strings.Contains(e.request+e.body, "{queue}"); namesAnID {
				Refused(t, reply, 404, domain.NotFound)
			}
			for _, theirs := range []string{word, s.author.ID, w.Lead.ID, s.ids["{queue}"], s.ids["{invite}"], TraceID(2),
				"small-model", `"correct"`} {
				if strings.Contains(string(reply.Body), theirs) {
					t.Errorf("%s gave another org's %s: %s", e.request, theirs, reply.Body)
				}
			}
		}
		Equal(t, "the first org", everything(), before)
	})
}

func TestTwoOrgsHoldTheSameTraceID(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		other := w.NewOrg("other")
		w.SendSpans(Chat(1, "ours", "yes"))
		other.SendSpans(Chat(1, "theirs", "yes"))
		other.Score(other.Lead, 1, "helpful", true)
		Equal(t, "their words", w.List(w.Lead, domain.Filter{Q: "theirs"}), nil)
		Equal(t, "their scores", w.AllScores(domain.ScoreQuery{Trace: TraceID(1)}), nil)
		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		other.SendSpans(Span{Trace: 1, ID: 2, Parent: 1})
		Equal(t, "their spans", other.Trace(1).Trace.SpanCount, 2)
		Equal(
			t,
			"their search",
			other.List(other.Lead, domain.Filter{Q: "theirs", Score: []string{"helpful==true"}}),
			TraceIDs(1),
		)
	})
}

func TestNoRouteBreaksOnOddText(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		for _, odd := range []string{"%00", "a%FFb", "%27%22%3F", "ABC%C3%A9DEF"} {
			for _, e := range examples {
				for name := range s.ids {
					if strings.Contains(e.request, name) && e.route != "list_scores" {
						changed := e
						changed.request = strings.ReplaceAll(e.request, name, odd)
						if reply := s.try(w.Lead, changed); reply.Status != 404 && reply.Status != 422 {
							t.Errorf("%s: %d %s", changed.request, reply.Status, reply.Body)
						}
					}
				}
			}
			for _, e := range examples {
				for _, parameter := range queryParameters(w, e.route) {
					changed := e
					changed.request, _, _ = strings.Cut(e.request, "?")
					changed.request += "?" + parameter + "=" + odd
					if parameter != "name" && strings.Contains(e.request, "name=") {
						changed.request += "&name=verdict"
					}
					if reply := s.try(w.Lead, changed); reply.Status >= 500 {
						t.Errorf("%s: %d %s", changed.request, reply.Status, reply.Body)
					}
				}
			}
		}
	})
}
