package api_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "divergent/internal/testkit/apitest"

	"github.com/google/jsonschema-go/jsonschema"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

type described struct {
	Content map[string]struct{ Schema *jsonschema.Schema }
}

type operation struct {
	OperationID string
	Parameters  []struct{ Name, In string }
	RequestBody described
	Responses   map[string]described
}

type document struct {
	Paths      map[string]map[string]operation
	Components struct{ Schemas map[string]*jsonschema.Schema }
}

var served struct {
	sync.Once
	document
}

func openAPI(w *World) document {
	served.Do(func() {
		body := string(w.Call(Actor{}, "GET /api/openapi.json", "").Body)
		Check(w.T, json.Unmarshal([]byte(strings.ReplaceAll(body, "#/components/schemas/", "#/$defs/")), &served.document))
	})
	return served.document
}

func (d document) operation(id string) operation {
	for _, methods := range d.Paths {
		for _, operation := range methods {
			if operation.OperationID == id {
				return operation
			}
		}
	}
	return operation{}
}

func queryParameters(w *World, route string) (names []string) {
	for _, parameter := range openAPI(w).operation(route).Parameters {
		if parameter.In == "query" {
			names = append(names, parameter.Name)
		}
	}
	return names
}

func (d document) validate(t *testing.T, what string, description described, body []byte) {
	t.Helper()
	schema := description.Content["application/json"].Schema
	if schema == nil {
		t.Errorf("%s is not described", what)
		return
	}
	var value any
	Check(t, json.Unmarshal(body, &value))
	root := &jsonschema.Schema{AllOf: []*jsonschema.Schema{schema}, Defs: d.Components.Schemas}
	if err := Must(root.Resolve(nil))(t).Validate(value); err != nil {
		t.Errorf("%s: %v\n%.600s", what, err, body)
	}
}

func TestOpenAPIDescribesEveryRouteAndItsRealReplies(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		document := openAPI(w)
		for _, route := range wholeAPI().Routes() {
			method, path, _ := strings.Cut(route.Pattern, " ")
			Equal(t, route.Pattern, document.Paths[path][strings.ToLower(method)].OperationID, route.ID)
		}
		caller := w.Lead
		for _, e := range examples {
			operation := document.operation(e.route)
			if e.body != "" {
				document.validate(t, "the body of "+e.request, operation.RequestBody, []byte(e.body))
			}
			if e.allowed != noKey {
				document.validate(t, "a refusal of "+e.request, operation.Responses["default"], s.try(Actor{}, e).Body)
			}
			if e.route == "logout" {
				login := Must(w.Lead.StartLogin(ctx, domain.LoginRequest{Computer: "desktop"}))(t)
				Must(w.Lead.ApproveLogin(ctx, login.Code))(t)
				caller = w.As(*Must(w.Lead.CollectLogin(ctx, login.Token))(t).Key)
			}
			if reply := s.try(caller, e); strings.Contains(e.route, "provider") { // package access tests them with one
				Refused(t, reply, 404, domain.NotFound, "no sign-in provider")
			} else if reply.Status >= 300 {
				t.Errorf("%s: %d %s", e.request, reply.Status, reply.Body)
			} else if !strings.HasPrefix(e.route, "export") && e.route != "get_media" {
				document.validate(t, e.request, operation.Responses[strconv.Itoa(reply.Status)], reply.Body)
			}
		}
	})
}
