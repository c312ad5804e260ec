// Package api is the REST API. Each route states the scopes it needs, and the
// OpenAPI description is generated from the same table.
package api

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/auth"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/version"
)

// Route is one operation.
type Route struct {
	ID      string
	Pattern string             // method and path
	Needs   domain.Permissions // any one of these; nil for any key
	Summary string
}

// keyless, as a route's needs, opens it to callers who have no key yet.
var keyless = domain.Permissions{}

// IsKeyless reports whether the route can be called without a key.
func (r Route) IsKeyless() bool { return r.Needs != nil && len(r.Needs) == 0 }

// API serves everything under /api/.
type API struct {
	store     *store.Store
	guard     *auth.Guard
	publicURL string
	mux       *http.ServeMux
	huma      huma.API
	routes    []Route
}

// New makes the API. publicURL, if known, is where people reach the dashboard.
func New(store *store.Store, guard *auth.Guard, publicURL string) *API {
	a := &API{store: store, guard: guard, publicURL: publicURL, mux: http.NewServeMux()}
	a.huma = humago.New(a.mux, config())
	a.keyRoutes()
	a.sampleRoutes()
	a.signupRoutes()
	a.traceRoutes()
	a.scoreRoutes()
	a.queueRoutes()
	a.reviewRoutes()
	a.auditRoutes()
	a.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, r, domain.Errorf(domain.NotFound, "there is no such call as %s %q; /api/openapi.json lists them all", r.Method, domain.Clip(r.URL.Path, 200)))
	})
	return a
}

// Routes lists every operation.
func (a *API) Routes() []Route { return a.routes }

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// Every body is JSON, whatever curl -d calls it.
	r.Header.Set("Content-Type", "application/json")
	r.Header.Del("Accept")
	a.mux.ServeHTTP(w, r)
}

func config() huma.Config {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Value](), reflect.TypeFor[valueSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Clearable[domain.QueueRule]](), reflect.TypeFor[domain.QueueRule]())
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info: &huma.Info{
				Title: "Divergent", Version: version.String(),
				Description: "Spans come in over OTLP, at /v1/traces and /v1/logs, which that specification describes.",
			},
			Components: &huma.Components{
				Schemas:         schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
			},
			OnAddOperation: []huma.AddOpFunc{allowNulls},
		},
		OpenAPIPath:                  "/api/openapi",
		Formats:                      map[string]huma.Format{"application/json": jsonFormat},
		DefaultFormat:                "application/json",
		RejectUnknownQueryParameters: true,
	}
}

type callerKey struct{}

// operation describes a route to huma. Keys are checked before any input is read.
func (a *API) operation(route Route) huma.Operation {
	a.routes = append(a.routes, route)
	method, path, _ := strings.Cut(route.Pattern, " ")
	op := huma.Operation{
		OperationID: route.ID, Method: method, Path: path, Summary: route.Summary, Tags: []string{strings.Split(path, "/")[2]},
		DefaultStatus: http.StatusOK, MaxBodyBytes: maxBodyBytes, BodyReadTimeout: bodyTimeout,
		SkipValidateBody: true, // the domain's own checks say more, and serve every interface
	}
	if !route.IsKeyless() {
		op.Security = []map[string][]string{{"key": {}}}
	}
	if len(route.Needs) > 0 {
		op.Description = "Needs the scope " + route.Needs.Join(" or ") + "."
	}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		var caller domain.Caller
		var err error
		if !route.IsKeyless() {
			caller, err = a.guard.Admit(r.Context(), auth.Bearer(r.Header.Get("Authorization")), route.Needs)
		}
		if err == nil {
			err = checkQuery(r.URL.RawQuery)
		}
		if err != nil {
			writeError(w, r, err)
			return
		}
		next(huma.WithValue(ctx, callerKey{}, caller))
	}}
	return op
}

// checkQuery refuses what huma would drop in silence, and a filter with it.
func checkQuery(query string) error {
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return domain.Invalid("query", "must be percent-encoded: %v", err)
	}
	for name, values := range parameters {
		if len(values) > 1 && name != "score" {
			return domain.Invalid(domain.Clip(name, 64), "can be given only once")
		}
	}
	return nil
}

func callerOf(ctx context.Context) domain.Caller { return ctx.Value(callerKey{}).(domain.Caller) }

// Data wraps every successful reply.
type Data[T any] struct {
	Data T `json:"data"`
}

type reply[T any] struct {
	Status int
	Body   Data[T]
}

// handle serves a route that answers 200.
func handle[In, Out any](a *API, route Route, serve func(context.Context, domain.Caller, *In) (Out, error)) {
	register(a, a.operation(route), func(ctx context.Context, caller domain.Caller, in *In) (Out, bool, error) {
		out, err := serve(ctx, caller, in)
		return out, false, err
	})
}

// handleCreate serves a route that answers 201.
func handleCreate[In, Out any](a *API, route Route, serve func(context.Context, domain.Caller, *In) (Out, error)) {
	op := a.operation(route)
	op.DefaultStatus = http.StatusCreated
	register(a, op, func(ctx context.Context, caller domain.Caller, in *In) (Out, bool, error) {
		out, err := serve(ctx, caller, in)
		return out, true, err
	})
}

// handleUpsert serves a route that answers 201 if it made something, and 200 if it replaced it.
func handleUpsert[In, Out any](a *API, route Route, serve func(context.Context, domain.Caller, *In) (out Out, created bool, err error)) {
	op := a.operation(route)
	op.Responses = map[string]*huma.Response{}
	register(a, op, serve)
	op.Responses["201"] = &huma.Response{Description: "Created", Content: op.Responses["200"].Content}
}

func register[In, Out any](a *API, op huma.Operation, serve func(context.Context, domain.Caller, *In) (Out, bool, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		out, created, err := serve(ctx, callerOf(ctx), in)
		if err != nil {
			return nil, failureOf(ctx, err)
		}
		if created {
			return &reply[Out]{http.StatusCreated, Data[Out]{out}}, nil
		}
		return &reply[Out]{http.StatusOK, Data[Out]{out}}, nil
	})
}

// noInput adapts a call that takes nothing but its caller.
func noInput[Out any](serve func(context.Context, domain.Caller) (Out, error)) func(context.Context, domain.Caller, *struct{}) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, _ *struct{}) (Out, error) { return serve(ctx, caller) }
}

// byID adapts a call that takes the {id} in its path.
func byID[Out any](serve func(context.Context, domain.Caller, string) (Out, error)) func(context.Context, domain.Caller, *InID) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, in *InID) (Out, error) {
		return serve(ctx, caller, in.ID)
	}
}

// withQuery adapts a call that takes its query parameters.
func withQuery[Query, Out any](serve func(context.Context, domain.Caller, Query) (Out, error)) func(context.Context, domain.Caller, *Query) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, query *Query) (Out, error) {
		return serve(ctx, caller, *query)
	}
}

// InID is the {id} in a path.
type InID struct {
	ID string `path:"id"`
}

type inBody[T any] struct {
	Body T
}
