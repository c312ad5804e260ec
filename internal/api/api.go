// Package api is what all REST routes share. Each route states the scopes it needs, and the
// OpenAPI description is generated from the same table.
package api

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"divergent/internal/domain"
	"divergent/internal/version"
)

// Route is one operation.
type Route struct {
	ID      string
	Pattern string             // method and path
	Needs   domain.Permissions // any one of these, or Keyless, or AnyKey
	Summary string
}

// Keyless opens a route to callers who have no key yet.
var Keyless = domain.Permissions{}

// AnyKey opens a route to every author, even an annotator or someone with no role.
var AnyKey = domain.Permissions{"any"}

// IsKeyless reports whether the route can be called without a key.
func (r Route) IsKeyless() bool { return len(r.Needs) == 0 }

// scopes are those of which a key needs one. They are nil if any key will do.
func (r Route) scopes() domain.Permissions {
	if slices.Equal(r.Needs, AnyKey) {
		return nil
	}
	return r.Needs
}

// Guard finds whose key a request carries.
type Guard interface {
	Admit(ctx context.Context, key, project string, needed domain.Permissions) (domain.Caller, error)
}

// API serves everything under /api/. Each feature adds its own routes.
type API struct {
	Huma   huma.API
	guard  Guard
	mux    *http.ServeMux
	routes []Route
}

// New makes an API with no routes yet.
func New(guard Guard) *API {
	a := &API{guard: guard, mux: http.NewServeMux()}
	a.Huma = humago.New(a.mux, config())
	a.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		WriteError(w, r, domain.Errorf(domain.NotFound, "there is no such call as %s %q; /api/openapi.json lists them all",
			r.Method, domain.Clip(r.URL.Path, 200)))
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
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Seed](), reflect.TypeFor[numberOrTextSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Count](), reflect.TypeFor[numberOrTextSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Value](), reflect.TypeFor[valueSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Clearable[domain.Value]](), reflect.TypeFor[valueSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Clearable[domain.QueueRule]](), reflect.TypeFor[domain.QueueRule]())
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info: &huma.Info{
				Title: "Divergent", Version: version.String(),
				Description: "Spans come in over OTLP, at /v1/traces and /v1/logs, which that specification describes. " +
					"A call works in its key's own project, or in the one whose slug is in the header Divergent-Project.",
			},
			Components: &huma.Components{
				Schemas:         schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
			},
			OnAddOperation: []huma.AddOpFunc{allowingNulls()},
		},
		OpenAPIPath:                  "/api/openapi",
		Formats:                      map[string]huma.Format{"application/json": jsonFormat},
		DefaultFormat:                "application/json",
		RejectUnknownQueryParameters: true,
	}
}

type callerKey struct{}

// Operation describes a route to huma. Keys are checked before any input is read.
func (a *API) Operation(route Route) huma.Operation {
	if route.Needs == nil {
		panic("the route " + route.ID + " doesn't say what it needs") // so that none is open by oversight
	}
	a.routes = append(a.routes, route)
	method, path, _ := strings.Cut(route.Pattern, " ")
	op := huma.Operation{
		OperationID: route.ID, Method: method, Path: path, Summary: route.Summary,
		Tags:          []string{strings.Split(path, "/")[2]},
		DefaultStatus: http.StatusOK, MaxBodyBytes: maxBodyBytes, BodyReadTimeout: bodyTimeout,
		SkipValidateBody: true, // the domain's own checks say more, and serve every interface
	}
	if !route.IsKeyless() {
		op.Security = []map[string][]string{{"key": {}}}
	}
	if len(route.scopes()) > 0 {
		op.Description = "Needs the scope " + route.scopes().Join(" or ") + "."
	}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		var caller domain.Caller
		var err error
		if !route.IsKeyless() {
			key := Bearer(r.Header.Get("Authorization"))
			caller, err = a.guard.Admit(r.Context(), key, r.Header.Get(domain.ProjectHeader), route.scopes())
		}
		if err == nil {
			err = checkQuery(r.URL.RawQuery)
		}
		if err != nil {
			WriteError(w, r, err)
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
		if len(values) > 1 && !domain.IsRepeatable(name) {
			return domain.Invalid(domain.Clip(name, 64), "can be given only once")
		}
	}
	return nil
}

// CallerOf is whose key the request carried.
func CallerOf(ctx context.Context) domain.Caller { return ctx.Value(callerKey{}).(domain.Caller) }

// Data wraps every successful reply.
type Data[T any] struct {
	Data T `json:"data"`
}

type reply[T any] struct {
	Status int
	Body   Data[T]
}

// Handle serves a route that answers 200.
func Handle[In, Out any](a *API, route Route, serve func(context.Context, domain.Caller, *In) (Out, error)) {
	register(a, a.Operation(route), func(ctx context.Context, caller domain.Caller, in *In) (Out, bool, error) {
		out, err := serve(ctx, caller, in)
		return out, false, err
	})
}

// HandleCreate serves a route that answers 201.
func HandleCreate[In, Out any](a *API, route Route, serve func(context.Context, domain.Caller, *In) (Out, error)) {
	op := a.Operation(route)
	op.DefaultStatus = http.StatusCreated
	register(a, op, func(ctx context.Context, caller domain.Caller, in *In) (Out, bool, error) {
		out, err := serve(ctx, caller, in)
		return out, true, err
	})
}

// HandleUpsert serves a route that answers 201 if it made something, and 200 if it replaced it.
func HandleUpsert[In, Out any](
	a *API,
	route Route,
	serve func(context.Context, domain.Caller, *In) (out Out, created bool, err error),
) {
	op := a.Operation(route)
	op.Responses = map[string]*huma.Response{}
	register(a, op, serve)
	op.Responses["201"] = &huma.Response{Description: "Created", Content: op.Responses["200"].Content}
}

func register[In, Out any](
	a *API,
	op huma.Operation,
	serve func(context.Context, domain.Caller, *In) (Out, bool, error),
) {
	huma.Register(a.Huma, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		if err := domain.CheckLengths(in); err != nil {
			return nil, failureOf(ctx, err)
		}
		out, created, err := serve(ctx, CallerOf(ctx), in)
		if err != nil {
			return nil, failureOf(ctx, err)
		}
		if created {
			return &reply[Out]{http.StatusCreated, Data[Out]{out}}, nil
		}
		return &reply[Out]{http.StatusOK, Data[Out]{out}}, nil
	})
}

// Bearer is the key in an Authorization header, or nothing.
func Bearer(header string) string {
	scheme, key, _ := strings.Cut(strings.TrimSpace(header), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}
