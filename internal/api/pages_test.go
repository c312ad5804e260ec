package api_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/web"
	"divergent/web/address"
)

// page is a route of the dashboard, who may use it, and the query or form that it needs.
// :name in the route stands for the scene's {name}.
type page struct {
	route, allowed, fields string
}

// signedIn is every role that can sign in.
const signedIn = readers + annotators

var pages = []page{
	{"GET /static/*", noKey, ""},
	{"GET /signin", noKey, ""},
	{"POST /signin", noKey, ""},
	{"POST /signout", noKey, ""},
	{"GET /signin/link/:token", noKey, ""},
	{"POST /signin/link/:token", noKey, ""},
	{"POST /signin/provider", noKey, ""},
	{"GET /signin/callback", noKey, ""},
	{"GET /join/:token", noKey, ""},
	{"POST /join/:token", noKey, ""},
	{"GET /cli", approvers, "code={code}"},
	{"POST /cli", approvers, "code={code}"},
	{"POST /cli/cancel", approvers, "code={code}"},
	{"GET /account", signedIn, ""},
	{"POST /account/password", "review" + annotators, ""},
	{"POST /account/provider", signedIn, ""},
	{"POST /account/browsers/:signin/end", signedIn, ""},

	{"GET /", signedIn, ""},
	{"GET /home", signedIn, ""},
	{"POST /home/sample", leads, "name=verdict"},
	{"GET /traces", signedIn, ""}, // an annotator is led to Home
	{"GET /traces/activity", readers, ""},
	{"GET /traces/suggestions", readers, ""},
	{"GET /traces/new", readers, ""},
	{"POST /views", "traces:write review", "view_name=Slow"},
	{"POST /views/:view", writers, ""}, // the scene's view is the lead's
	{"POST /views/:view/rename", writers, "view_name=Slower"},
	{"POST /views/:view/delete", writers, ""},
	{"POST /sample", leads, ""},
	{"POST /sample/remove", leads, ""},
	{"GET /import", writers, ""},
	{"POST /import/preview", writers, ""},
	{"POST /import", writers, ""},
	{"GET /traces/:trace", signedIn, ""},
	{"GET /traces/:trace/pane", signedIn, ""},
	{"GET /traces/:trace/reading", signedIn, ""},
	{"GET /traces/:trace/raw", signedIn, "span={span}"},
	{"GET /traces/:trace/spans/:span/media/:media", signedIn, ""},
	{"GET /traces/:trace/find", signedIn, "q=question"},
	{"GET /traces/:trace/expiry", signedIn, ""},
	{"GET /traces/:trace/back", signedIn, ""},
	{"GET /traces/:trace/questions", signedIn, ""},
	{"GET /traces/:trace/delete", signedIn, ""}, // a dialog, of what they can read anyway
	{"POST /traces/:trace/delete", writers, ""},
	{"POST /traces/:trace/scores", scorers, "name=tone&type=categorical&value=warm"},
	{"POST /traces/:trace/scores/add", scorers, "name=mood&value=calm"},
	{"POST /traces/:trace/scores/:score/delete", writers, ""},
	{"POST /traces/:trace/correction", scorers + annotators, "text=better"},
	{"POST /traces/:trace/notes", scorers + annotators, "text=vague&modes=Vague"},
	{"POST /traces/:trace/notes/:note/reply", scorers + annotators, "text=agreed"},
	// The scene's note is another author's, which to an annotator is missing and not forbidden.
	{"POST /traces/:trace/notes/:note/edit", writers + annotators, "modes=Vague"},
	{"POST /traces/:trace/notes/:note/modes", writers + annotators, "add=Vague"},
	{"POST /traces/:trace/notes/:note/delete", writers + annotators, ""},
	{"GET /notes/threads", signedIn, "trace={trace}"},
	{"GET /notes/modes", signedIn, ""},
	{"POST /traces/:trace/ruling", leads, "name=tone&type=categorical&value=warm"},
	{"POST /traces/:trace/ruling/withdraw", leads, "name=tone&choice=%22warm%22"},
	{"GET /sessions", readers, ""},
	{"GET /sessions/turns", signedIn, "through={trace}&until={trace}"},
	{"GET /sessions/turn", signedIn, "trace={trace}"},
	{"GET /sessions/panel", signedIn, "through={trace}"},

	{"GET /queues", signedIn, ""},
	{"GET /queues/new", leads, ""},
	{"POST /queues", leads, "name=Second&criteria=verdict&reviews_per_item=1&lease_seconds=60"},
	{"GET /pairs/:trace/:other", readers, ""},
	{"GET /pairs/:trace/:other/reading", signedIn, ""},
	{"POST /pairs/:trace/:other/ruling", leads, "name=better&choice=%22a%22"},
	{"GET /queues/:queue/pairs", writers, ""},
	{"POST /queues/:queue/pairs", writers, "by=version&a=1&b=2"},
	{"GET /queues/add", signedIn, "queue={queue}"},
	{"POST /queues/add", writers, "queue={queue}"},
	{"GET /queues/:queue", signedIn, ""},
	{"GET /queues/:queue/edit", leads, ""},
	{"POST /queues/:queue", leads, "name=Second&criteria=verdict&reviews_per_item=1&lease_seconds=60"},
	{"POST /queues/:queue/archive", leads, ""},
	{"POST /queues/:queue/delete", leads, ""},
	{"POST /queues/:queue/release", leads, ""},
	{"POST /queues/:queue/items/:item/reopen", leads, ""},
	{"POST /queues/:queue/items/:item/clear", leads, ""},
	{"POST /queues/preview", leads, "rule=on&max_items=5"},
	{"POST /queues/:queue/give", leads, "items={item}"},
	{"POST /queues/:queue/reviewers/:author/resume", leads, ""},
	{"POST /queues/:queue/reviewers/:author/aside", leads, ""},
	{"POST /queues/:queue/reviewers/:author/restore", leads, ""},
	{"POST /queues/:queue/items/:item/remove", leads, ""},
	{"GET /queues/:queue/items/:item/gold", leads, ""},
	{"POST /queues/:queue/items/:item/gold", leads, "trace={trace}"},
	{"POST /queues/:queue/items/:item/ordinary", leads, ""},
	{"POST /traces/:trace/gold", leads, "name=verdict"},
	{"POST /queues/:queue/unskip", workers, ""},
	{"POST /queues/:queue/items/:item/unskip", workers, ""},
	{"POST /queues/:queue/items/:item/questions", signedIn, ""},
	{"GET /queues/:queue/review", workers, ""},
	{"POST /queues/:queue/items/:item/renew", workers, ""},
	{"POST /queues/:queue/items/:item/submit", workers, "criteria=verdict&value.verdict=good"},
	{"POST /queues/:queue/items/:item/skip", workers, ""},
	{"POST /queues/:queue/items/:item/flag", workers, ""},

	{"GET /audit", auditors, ""},
	{"GET /audit/compare", auditors, ""},
	{"POST /audit/compare/pairs", leads, "name=verdict&a=v1&b=v2"},
	{"GET /audit/estimate", auditors, "name=verdict"},
	{"POST /audit/estimate/draw", leads, "name=verdict"},
	{"GET /audit/disputes", auditors, ""},
	{"GET /audit/reviewers", auditors, ""},
	{"GET /audit/modes", readers, ""},
	{"GET /audit/modes/counts", readers, ""},
	{"POST /audit/modes/merge", writers, "mode=Vague&into=Unclear"},
	{"POST /audit/modes/describe", writers, "mode=Vague"},
	{"POST /audit/modes/delete", leads, "mode=Vague"},
	{"POST /audit/modes/criterion", leads, "mode=Vague"},
	{"POST /audit/modes/queue", leads, "mode=Vague"},
	{"GET /audit/history", auditors, ""},
	{"GET /audit/judges", auditors, "name=verdict&a={judge}&b={other judge}"},
	{"GET /audit/items", auditors, "name=verdict"},
	{"POST /audit/items/queue", "traces:write+traces:read", "name=verdict&into={queue}"},
	{"GET /audit/snapshots", auditors, ""},
	{"GET /audit/snapshots/traces", auditors, ""},
	{"POST /audit/snapshots", "traces:write+traces:read", "snapshot_name=Golden"},
	{"GET /audit/snapshots/:snapshot/export", auditors, ""},
	{"POST /audit/snapshots/:snapshot/delete", leads, ""},
	{"GET /export", auditors, ""},

	{"GET /settings", signedIn, ""},
	{"GET /settings/keys", leads, ""},
	{"POST /settings/keys", leads, "role=App&name=Shop"},
	{"POST /settings/keys/:key/rotate", leads, ""},
	{"GET /settings/keys/:key/role", leads, ""},
	{"POST /settings/keys/:key/role", leads, "role=Lead"},
	{"POST /settings/keys/:key/reset", leads, ""},
	{"GET /settings/keys/:key/revoke", leads, ""},
	{"POST /settings/keys/:key/revoke", leads, ""},
	{"GET /settings/invites/new", leads, ""},
	{"POST /settings/invites", leads, "queue={queue}"},
	{"POST /settings/invites/:invite/delete", leads, ""},
	{"GET /settings/projects", leads, ""},
	{"POST /settings/projects", leads, "name=Third"},
	{"POST /settings/projects/rename", leads, "name=Renamed"},
	{"GET /settings/criteria", signedIn, ""},
	{"POST /settings/criteria", leads, "name=tone&kind=boolean"},
	{"POST /settings/criteria/delete", leads, "name=correct"},
	{"GET /settings/connect", readers, ""},
	{"GET /settings/tools", signedIn, ""},
}

var routeParameter = regexp.MustCompile(`:(\w+)`)

// visit asks for a page in a project, and follows no redirect.
func (s scene) visit(cookie, project string, p page) (request string, _ Reply) {
	method, path, _ := strings.Cut(routeParameter.ReplaceAllString(p.route, "{$1}"), " ")
	if strings.Contains(path, "{media}") {
		path = strings.Replace(path, "{trace}", "{picture trace}", 1)
	}
	path = address.In(project, s.fillIn(path))
	fields := s.fillIn(p.fields)
	if method == http.MethodGet {
		path += "?" + fields
	}
	reply := Must(s.Try(method, path, "", []byte(fields), "Cookie", cookie, "Content-Type", FormType))(s.T)
	return method + " " + path + " " + fields, reply
}

func TestEveryPageIsInTheTable(t *testing.T) {
	routes := web.Routes()
	for _, route := range routes {
		if !slices.ContainsFunc(pages, func(p page) bool { return p.route == route }) {
			t.Errorf("add a line for %q to the pages in pages_test.go", route)
		}
	}
	for _, p := range pages {
		if !slices.Contains(routes, p.route) {
			t.Errorf("%q is no longer a route", p.route)
		}
	}
}

// The dashboard has no SQL of its own, so one engine is enough.
func TestEveryPageNeedsItsRole(t *testing.T) {
	t.Parallel()
	s := newScene(NewWorld(t, SQLite))
	queue := s.ids["{queue}"]
	Must(s.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(false)}))(t)
	annotator := s.Annotator("Annotator", queue)
	s.Claim(annotator, queue)
	notTheirs := []string{word, s.author.ID, s.author.Name, TraceID(2)}
	for _, visitor := range []Actor{annotator, s.Reviewer("Reviewer C"), s.Judge("Judge B"), s.Lead} {
		cookie := s.SignIn(t, visitor.Secret)
		for _, p := range pages {
			wouldChangeTheScene := visitor.ID == s.Lead.ID && strings.HasPrefix(p.route, "POST")
			if p.allowed == noKey || wouldChangeTheScene {
				continue
			}
			request, reply := s.visit(cookie, "default", p)
			scopes := Must(visitor.Me(ctx))(t).Scopes
			if (reply.Status == 403) == admits(p.allowed, scopes) || reply.Status >= 500 {
				t.Errorf("%s as %s: %d", request, scopes.RoleName(), reply.Status)
			}
			if visitor.ID == annotator.ID {
				s.mustNotBetray(request, reply, notTheirs)
			}
		}
	}
}

func TestNoPageReachesAnotherProjectOrOrg(t *testing.T) {
	t.Parallel()
	s := newScene(NewWorld(t, SQLite))
	neighbour := s.SignIn(t, s.NewProject("second").Lead.Secret)
	outsider := s.SignIn(t, s.NewOrg("other").Lead.Secret)
	before := s.everything()
	for _, p := range pages {
		if p.allowed == noKey {
			continue
		}
		request, reply := s.visit("", "default", p)
		Equal(t, "where a stranger's "+request+" leads", strings.HasPrefix(reply.Header.Get("Location"), "/signin"), true)
		request, reply = s.visit(neighbour, "default", p)
		Equal(t, "the status of a neighbour's "+request, reply.Status, http.StatusNotFound)
		if p.allowed == approvers || p.route == "POST /sample" { // a code is its own permission, and the sample is slow
			continue
		}
		for cookie, ownProject := range map[string]string{neighbour: "second", outsider: "default"} {
			request, reply := s.visit(cookie, ownProject, p)
			s.mustNotBetray(request, reply, []string{word, s.author.ID, s.ids["{queue}"], TraceID(2), "small-model"})
			// Deleting what is gone may count as done.
			mustNotBeFound := strings.Contains(p.route, ":") && !strings.HasSuffix(p.route, "/delete")
			if reply.Status >= 500 || mustNotBeFound && reply.Status == http.StatusOK {
				t.Errorf("%s, with an id from elsewhere: %d", request, reply.Status)
			}
		}
	}
	Equal(t, "the first project", s.everything(), before)
}
