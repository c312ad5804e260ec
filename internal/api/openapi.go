package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"divergent/internal/domain"
)

// valueSchema describes domain.Value, which is written bare.
type valueSchema struct{}

func (valueSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		OneOf: []*huma.Schema{{Type: huma.TypeNumber}, {Type: huma.TypeBoolean}, {Type: huma.TypeString}, {Type: "null"}},
	}
}

// numberOrTextSchema describes domain.Seed and domain.Count.
type numberOrTextSchema struct{}

func (numberOrTextSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeNumber}, {Type: huma.TypeString}}}
}

func init() { huma.DefaultArrayNullable = false } // an empty list is []

// allowingNulls says that a pointer to an object may be null, which huma does only
// for scalars. It is called for every route, and looks only at the schemas that are new.
func allowingNulls() huma.AddOpFunc {
	done := map[string]bool{}
	return func(spec *huma.OpenAPI, _ *huma.Operation) {
		registry := spec.Components.Schemas
		for name, schema := range registry.Map() {
			if !done[name] {
				done[name] = true
				allowNulls(schema, registry.TypeFromRef("#/components/schemas/"+name))
			}
		}
	}
}

func allowNulls(schema *huma.Schema, of reflect.Type) {
	for _, field := range reflect.VisibleFields(of) {
		property := schema.Properties[jsonName(field)]
		nullable := field.Type.Kind() == reflect.Pointer ||
			field.Type == reflect.TypeFor[domain.Clearable[domain.QueueRule]]()
		if property != nil && property.Ref != "" && nullable {
			schema.Properties[jsonName(field)] = &huma.Schema{
				Description: property.Description,
				OneOf:       []*huma.Schema{{Ref: property.Ref}, {Type: "null"}},
			}
		}
	}
}
