// Package apitest_test tests the backend as its callers meet it: over HTTP, on both engines.
package apitest_test

import (
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"divergent/internal/client"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/server"
	"divergent/internal/store"
	. "divergent/internal/testkit"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "30") // each case here goes through a server and a database
	Main(m)
}

var ctx = context.Background()

const (
	day           = 24 * time.Hour
	retention     = 30 * day
	feedRetention = 40 * day
)

// world is a server on a database of its own, with a clock that moves only when told to.
type world struct {
	Site
	t        *testing.T
	engine   Engine
	location string
	store    *store.Store
	lead     actor
	elapsed  *atomic.Int64
}

// actor is a key, and a client that sends it.
type actor struct {
	*client.Client
	domain.Key
}

// inWorlds runs a test on both engines.
func inWorlds(t *testing.T, test func(t *testing.T, w *world)) {
	OnBothEngines(t, func(t *testing.T, engine Engine) { test(t, newWorld(t, engine)) })
}

func newWorld(t *testing.T, engine Engine) *world {
	w := &world{t: t, engine: engine, location: NewDatabase(t, engine), elapsed: &atomic.Int64{}}
	options := store.Options{Retention: retention, FeedRetention: feedRetention, Now: w.now}
	if engine == SQLite {
		options.OnStatement = checkPlans(t, w.location)
	}
	w.store = Must(store.Open(ctx, w.location, options))(t)
	site := httptest.NewUnstartedServer(server.Handler(w.store, server.Options{SessionSecret: strings.Repeat("s", 52)}))
	site.Config.Protocols = &http.Protocols{}
	site.Config.Protocols.SetHTTP1(true)
	site.Config.Protocols.SetUnencryptedHTTP2(true)
	site.Start()
	t.Cleanup(func() {
		site.Close()
		Check(t, w.store.Close())
	})
	w.Site = NewSite(site.URL)
	return w.org("default")
}

// org is the same server, as the lead of a new org sees it.
func (w *world) org(name string) *world {
	other := *w
	other.lead = w.as(
		Must(
			w.store.CreateKeyInOrg(ctx, name, domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister}),
		)(
			w.t,
		),
	)
	return &other
}

func (w *world) as(key domain.Key) actor { return actor{w.Client(key.Secret), key} }

func (w *world) reviewer(name string) actor {
	return w.as(AddKey(w.t, w.lead.Client, name, "Reviewer"))
}

func (w *world) judge(name string) actor { return w.as(AddKey(w.t, w.lead.Client, name, "Evaluator")) }

func (w *world) now() time.Time { return Epoch.Add(time.Duration(w.elapsed.Load())) }

// pass moves the clock on, and does the upkeep that a server would have done by then.
func (w *world) pass(duration time.Duration) {
	w.t.Helper()
	w.elapsed.Add(int64(duration))
	Check(w.t, w.store.Sweep(ctx))
	Check(w.t, w.store.RunRules(ctx))
}

func (w *world) send(spans ...Span) {
	w.t.Helper()
	w.Send(w.t, w.lead.Secret, spans...)
}

// chats sends one trace for each number from first to last, and returns their ids.
func (w *world) chats(first, last uint64) (ids []string) {
	w.t.Helper()
	var spans []Span
	for number := first; number <= last; number++ {
		spans = append(spans, Chat(number, "question", "answer"))
		ids = append(ids, TraceID(number))
	}
	w.send(spans...)
	return ids
}

func (w *world) trace(number uint64) domain.TraceDetail {
	w.t.Helper()
	return Must(w.lead.WholeTrace(ctx, TraceID(number)))(w.t)
}

func (w *world) span(trace, span uint64) domain.Span {
	w.t.Helper()
	return Must(w.lead.Span(ctx, TraceID(trace), SpanID(span)))(w.t)
}

func (w *world) score(by actor, trace uint64, name string, value any) domain.Score {
	w.t.Helper()
	return Must(by.SetScore(ctx, TraceID(trace), domain.Judgement{Name: name, Value: valueOf(value)}))(w.t)
}

func valueOf(value any) (converted domain.Value) {
	_ = converted.UnmarshalJSON([]byte(asJSON(value)))
	return converted
}

// list pages through the traces that a filter keeps, and returns their ids.
func (w *world) list(by actor, filter domain.Filter) (ids []string) {
	w.t.Helper()
	for query := (domain.TraceQuery{Filter: filter, Limit: 200}); ; {
		page := Must(by.Traces(ctx, query))(w.t)
		ids = append(ids, idsOf(page)...)
		if page.Older == nil {
			return ids
		}
		query.Before = *page.Older
	}
}

func idsOf(page domain.TracePage) (ids []string) {
	for _, trace := range page.Traces {
		ids = append(ids, trace.ID)
	}
	return ids
}

func traceIDs(numbers ...uint64) (ids []string) {
	for _, number := range numbers {
		ids = append(ids, TraceID(number))
	}
	return ids
}

func (w *world) allScores(query domain.ScoreQuery) (scores []domain.Score) {
	w.t.Helper()
	for {
		page := Must(w.lead.Scores(ctx, query))(w.t)
		scores = append(scores, page.Scores...)
		if page.Next == nil {
			return scores
		}
		query.After = *page.Next
	}
}

// call makes a request, given as "METHOD /path", with a body exactly as written.
func (w *world) call(by actor, request, body string) Reply {
	w.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	return Must(w.Try(method, path, by.Secret, []byte(body)))(w.t)
}

// inDatabase looks at what is stored, beside the server.
func (w *world) inDatabase(look func(*db.Tx)) {
	w.t.Helper()
	database := Must(db.Open(ctx, w.location))(w.t)
	defer database.Close()
	Check(w.t, database.Read(ctx, func(tx *db.Tx) error {
		look(tx)
		return nil
	}))
}

func asJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func equal[T any](t Failer, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %.1500s\nwant %.1500s", what, asJSON(got), asJSON(want))
	}
}

func contains(t Failer, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in %.1500s", part, text)
		}
	}
}

// codeOf is the code that a call failed with, or nothing if it succeeded.
func codeOf[T any](_ T, err error) domain.Code {
	if err == nil {
		return ""
	}
	return domain.AsError(err).Code
}

// refused checks a reply's status, its error code, and that its message has each of some words.
func refused(t Failer, reply Reply, status int, code domain.Code, words ...string) {
	t.Helper()
	var body struct{ Error domain.Error }
	if err := json.Unmarshal(reply.Body, &body); err != nil || reply.Status != status || body.Error.Code != code {
		t.Fatalf("got %d %.500s, want %d %s %q", reply.Status, reply.Body, status, code, words)
	}
	contains(t, body.Error.Message, words...)
}

func dataOf[T any](t Failer, reply Reply) T {
	t.Helper()
	var body struct{ Data T }
	if err := json.Unmarshal(reply.Body, &body); err != nil || reply.Status >= 300 {
		t.Fatalf("got %d %.500s (%v)", reply.Status, reply.Body, err)
	}
	return body.Data
}
