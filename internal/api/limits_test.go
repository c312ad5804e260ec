package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// It goes by the OpenAPI description, so that it covers every field and parameter that is added later.
func TestEveryStringHasALimit(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		description := wholeAPI().Huma.OpenAPI()
		operations := map[string]*huma.Operation{}
		for _, path := range description.Paths {
			for _, op := range []*huma.Operation{path.Get, path.Post, path.Put, path.Patch, path.Delete} {
				if op != nil {
					operations[op.OperationID] = op
				}
			}
		}
		long := strings.Repeat("x", domain.MaxCorrectionLength+1)
		tried := 0
		mustRefuse := func(field string, e example) {
			tried++
			reply := s.try(w.Lead, e)
			refused := reply.Status == http.StatusUnprocessableEntity && len(reply.Body) < 1000
			if !refused || !strings.Contains(string(reply.Body), field) {
				t.Errorf("%s with a long %s gave %d %.200s", e.route, field, reply.Status, reply.Body)
			}
		}
		for _, e := range examples {
			op := operations[e.route]
			path, _, _ := strings.Cut(e.request, "?")
			for _, parameter := range op.Parameters {
				if parameter.In == "query" {
					mustRefuse(parameter.Name, example{route: e.route, request: path + "?" + parameter.Name + "=" + long})
				}
			}
			if op.RequestBody == nil {
				continue
			}
			schema := op.RequestBody.Content["application/json"].Schema
			for _, filled := range withEachString(description.Components.Schemas, schema, "body", long) {
				e.body = string(Must(json.Marshal(filled.value))(t))
				mustRefuse(filled.field, e)
			}
		}
		if tried < 200 {
			t.Errorf("only %d inputs were found", tried)
		}
	})
}

type filledIn struct {
	field string
	value any
}

// withEachString makes a value for each place in a schema that takes a string, with text in that place alone.
func withEachString(schemas huma.Registry, schema *huma.Schema, field, text string) (all []filledIn) {
	if schema.Ref != "" {
		schema = schemas.SchemaFromRef(schema.Ref)
	}
	if schema.Type == huma.TypeString {
		return []filledIn{{field, text}}
	}
	for _, choice := range append(schema.OneOf, schema.AnyOf...) {
		all = append(all, withEachString(schemas, choice, field, text)...)
	}
	if schema.Items != nil {
		for _, item := range withEachString(schemas, schema.Items, field, text) {
			all = append(all, filledIn{item.field, []any{item.value}})
		}
	}
	for name, property := range schema.Properties {
		for _, member := range withEachString(schemas, property, name, text) {
			all = append(all, filledIn{member.field, map[string]any{name: member.value}})
		}
	}
	return all
}

func TestAFilterThatItemsKeepIsLimitedAsAWhole(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		queue := w.Queue(domain.QueueChange{Criteria: &[]string{"verdict"}})
		part := strings.Repeat("é", 1000)
		for filter, status := range map[string]int{
			AsJSON(domain.Filter{Session: part, User: part}):             http.StatusOK,
			AsJSON(domain.Filter{Session: part, User: part, Name: part}): http.StatusUnprocessableEntity,
		} {
			added := w.Call(w.Lead, "POST /api/queues/"+queue+"/items", fmt.Sprintf(`{"filter":%s}`, filter))
			ruled := w.Call(w.Lead, "PATCH /api/queues/"+queue, fmt.Sprintf(`{"rule":{"filter":%s}}`, filter))
			Equal(t, "statuses", []int{added.Status, ruled.Status}, []int{status, status})
		}
	})
}
