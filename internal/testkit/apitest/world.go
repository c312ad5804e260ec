// Package apitest lets each feature be tested as its callers meet it: over HTTP, on both engines.
package apitest

import (
	"context"
	"flag"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"divergent/internal/access"
	"divergent/internal/admin"
	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/server"
	"divergent/internal/store"
	. "divergent/internal/testkit"
	"divergent/internal/traces/expiry"
	"divergent/internal/traces/wordindex"
)

// Run is the TestMain of a package that has API tests.
func Run(m *testing.M) {
	_ = flag.Set("rapid.checks", "30") // each case here goes through a server and a database
	Main(m)
}

var ctx = context.Background()

// How long a world keeps things.
const (
	Day           = 24 * time.Hour
	Retention     = 30 * Day
	FeedRetention = 40 * Day
)

// SessionSecret encrypts a world's cookies.
const SessionSecret = "only for tests, and long enough"

// World is a server on a database of its own, with a clock that moves only when told to.
type World struct {
	Site
	T        *testing.T
	Engine   Engine
	Location string
	Store    *store.Store
	Lead     Actor
	Elapsed  *atomic.Int64
}

// Actor is a key, and a client that sends it.
type Actor struct {
	*client.Client
	domain.Key
	Project string // the slug that its calls name, if any
}

// InWorlds runs a test on both engines.
func InWorlds(t *testing.T, test func(t *testing.T, w *World)) {
	OnBothEngines(t, func(t *testing.T, engine Engine) { test(t, NewWorld(t, engine)) })
}

// NewWorld starts a server on one engine.
func NewWorld(t *testing.T, engine Engine) *World { return NewWorldWith(t, engine, server.Options{}) }

// NewWorldWith starts a server that has some options of div serve.
func NewWorldWith(t *testing.T, engine Engine, flags server.Options) *World {
	flags.SessionSecret = SessionSecret
	w := &World{T: t, Engine: engine, Location: newDatabase(t, engine), Elapsed: &atomic.Int64{}}
	options := store.Options{Retention: Retention, ReviewedRetention: Retention, FeedRetention: FeedRetention, Now: w.Now}
	if engine == SQLite {
		options.OnStatement = checkPlans(t, w.Location)
	}
	w.Store = Must(store.Open(ctx, w.Location, options))(t)
	site := httptest.NewUnstartedServer(server.Handler(w.Store, flags))
	site.Config.Protocols = &http.Protocols{}
	site.Config.Protocols.SetHTTP1(true)
	site.Config.Protocols.SetUnencryptedHTTP2(true)
	site.Start()
	t.Cleanup(func() {
		site.Close()
		Check(t, w.Store.Close())
	})
	w.Site = NewSite(site.URL)
	return w.NewOrg("default")
}

// newDatabase is a sharded one under make test-citus.
func newDatabase(t *testing.T, engine Engine) string {
	if engine == SQLite || CitusURL() == "" {
		return NewDatabase(t, engine)
	}
	location := NewCitusSchema(t)
	Check(t, admin.Shard(ctx, location, func(string) {}))
	return location
}

// NewOrg is the same server, as the lead of a new org sees it.
func (w *World) NewOrg(name string) *World {
	other := *w
	other.Lead = w.As(
		Must(
			access.Service{Store: w.Store}.CreateKeyInOrg(ctx, name,
				domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister}),
		)(w.T),
	)
	return &other
}

// As is the actor that has a key.
func (w *World) As(key domain.Key) Actor { return Actor{Client: w.Client(key.Secret), Key: key} }

// In is the same actor, naming a project in each call.
func (a Actor) In(slug string) Actor {
	return Actor{Client: a.InProject(slug), Key: a.Key, Project: slug}
}

// NewProject is the same org, as someone who leads only a new project sees it.
func (w *World) NewProject(slug string) *World {
	w.T.Helper()
	Must(w.Lead.CreateProject(ctx, domain.NewProject{Name: slug}))(w.T)
	other := *w
	other.Lead = w.As(AddKey(w.T, w.Lead.InProject(slug), "Lead of "+slug, "Lead"))
	return &other
}

// Annotator adds a person whom some queues then name.
func (w *World) Annotator(name string, queues ...string) Actor {
	w.T.Helper()
	annotator := w.As(AddKey(w.T, w.Lead.Client, name, "Annotator"))
	for _, queue := range queues {
		invite := Must(w.Lead.CreateInvite(ctx, domain.NewInvite{QueueID: queue}))(w.T)
		Must(annotator.Join(ctx, invite.Token))(w.T)
	}
	return annotator
}

// Reviewer adds a person who reviews.
func (w *World) Reviewer(name string) Actor {
	return w.As(AddKey(w.T, w.Lead.Client, name, "Reviewer"))
}

// Judge adds a machine that scores.
func (w *World) Judge(name string) Actor { return w.As(AddKey(w.T, w.Lead.Client, name, "Evaluator")) }

// Writer adds a machine that may also send and delete traces, and delete others' scores.
func (w *World) Writer(name string) Actor {
	scopes := domain.Permissions{domain.ScopeRead, domain.ScopeWrite}
	return w.As(Must(w.Lead.CreateKey(ctx, domain.NewKey{Name: name, Kind: domain.Machine, Scopes: scopes}))(w.T))
}

// Now is the server's time.
func (w *World) Now() time.Time { return Epoch.Add(time.Duration(w.Elapsed.Load())) }

// Pass moves the clock on, and does the upkeep that a server would have done by then.
func (w *World) Pass(duration time.Duration) {
	w.T.Helper()
	w.Elapsed.Add(int64(duration))
	Check(w.T, expiry.Service{Store: w.Store}.Sweep(ctx))
	Check(w.T, queues.Service{Store: w.Store}.RunRules(ctx))
	Check(w.T, wordindex.Keeper{Store: w.Store}.SealAll(context.Background()))
}

// SendSpans sends spans as the lead.
func (w *World) SendSpans(spans ...Span) {
	w.T.Helper()
	w.Send(w.T, w.Lead.Secret, spans...)
}

// Chats sends one trace for each number from first to last, and returns their ids.
func (w *World) Chats(first, last uint64) (ids []string) {
	w.T.Helper()
	var spans []Span
	for number := first; number <= last; number++ {
		spans = append(spans, Chat(number, "question", "answer"))
		ids = append(ids, TraceID(number))
	}
	w.SendSpans(spans...)
	return ids
}

// Trace reads a whole trace.
func (w *World) Trace(number uint64) domain.TraceDetail {
	w.T.Helper()
	return Must(w.Lead.WholeTrace(ctx, TraceID(number)))(w.T)
}

// Span reads a span.
func (w *World) Span(trace, span uint64) domain.Span {
	w.T.Helper()
	return Must(w.Lead.Span(ctx, TraceID(trace), SpanID(span)))(w.T)
}

// Score sets a score.
func (w *World) Score(by Actor, trace uint64, name string, value any) domain.Score {
	w.T.Helper()
	return Must(by.SetScore(ctx, TraceID(trace), domain.Judgement{Name: name, Value: ValueOf(value)}))(w.T)
}

// ValueOf makes a score's value.
func ValueOf(value any) (converted domain.Value) {
	_ = converted.UnmarshalJSON([]byte(AsJSON(value)))
	return converted
}

// List pages through the traces that a filter keeps, and returns their ids.
func (w *World) List(by Actor, filter domain.Filter) (ids []string) {
	w.T.Helper()
	for query := (domain.TraceQuery{Filter: filter, Limit: 200}); ; {
		page := Must(by.Traces(ctx, query))(w.T)
		ids = append(ids, IDsOf(page)...)
		if page.Older == nil {
			return ids
		}
		query.Before = *page.Older
	}
}

// IDsOf lists a page's trace ids.
func IDsOf(page domain.TracePage) (ids []string) {
	for _, trace := range page.Traces {
		ids = append(ids, trace.ID)
	}
	return ids
}

// TraceIDs gives the ids of numbered traces.
func TraceIDs(numbers ...uint64) (ids []string) {
	for _, number := range numbers {
		ids = append(ids, TraceID(number))
	}
	return ids
}

// AllScores pages through the scores.
func (w *World) AllScores(query domain.ScoreQuery) (scores []domain.Score) {
	w.T.Helper()
	for {
		page := Must(w.Lead.Scores(ctx, query))(w.T)
		scores = append(scores, page.Scores...)
		if page.Next == nil {
			return scores
		}
		query.After = *page.Next
	}
}

// Call makes a request, given as "METHOD /path", with a body exactly as written.
func (w *World) Call(by Actor, request, body string) Reply {
	w.T.Helper()
	method, path, _ := strings.Cut(request, " ")
	return Must(w.Try(method, path, by.Secret, []byte(body), domain.ProjectHeader, by.Project))(w.T)
}

// InDatabase looks at what is stored, beside the server.
func (w *World) InDatabase(look func(*db.Tx)) {
	w.T.Helper()
	database := Must(db.Open(ctx, w.Location))(w.T)
	defer database.Close()
	Check(w.T, database.Read(ctx, func(tx *db.Tx) error {
		look(tx)
		return nil
	}))
}
