package mcp

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// schemaOf describes the struct that arguments points at.
func schemaOf(arguments any) *jsonschema.Schema {
	object := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, parameter := range client.Parameters(arguments) {
		property := schemaOfType(parameter.Value.Type())
		property.Description = parameter.Doc
		for _, choice := range parameter.Choices {
			property.Enum = append(property.Enum, choice)
		}
		if parameter.Min != nil {
			property.Minimum = new(float64(*parameter.Min))
		}
		if parameter.Max != nil {
			property.Maximum = new(float64(*parameter.Max))
			property.Default = []byte(parameter.Default)
		}
		if parameter.Required {
			object.Required = append(object.Required, parameter.Name)
		}
		object.Properties[parameter.Name] = property
		object.PropertyOrder = append(object.PropertyOrder, parameter.Name)
	}
	return object
}

func schemaOfType(field reflect.Type) *jsonschema.Schema {
	switch field {
	case reflect.TypeFor[domain.Value]():
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "number"}, {Type: "boolean"}, {Type: "string"}}}
	case reflect.TypeFor[domain.Count]():
		return &jsonschema.Schema{Type: "integer"}
	case reflect.TypeFor[domain.ScoreFilters]():
		return &jsonschema.Schema{Type: "string"}
	}
	switch field.Kind() {
	case reflect.Pointer:
		return schemaOfType(field.Elem())
	case reflect.Struct:
		return schemaOf(reflect.New(field).Interface())
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: schemaOfType(field.Elem())}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &jsonschema.Schema{Type: "integer"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	default:
		return &jsonschema.Schema{Type: "string"}
	}
}

// readArguments fills the struct that into points at. The SDK's own check isn't
// used, since its errors have no code and don't say what an argument accepts.
func readArguments(encoded []byte, into any) error {
	var given map[string]jsontext.Value
	if len(encoded) > 0 && json.Unmarshal(encoded, &given) != nil {
		return domain.Invalid("arguments", "must be a JSON object in UTF-8, with each name once")
	}
	parameters := client.Parameters(into)
	names := make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return domain.Invalid(domain.Clip(name, 64), "is not an argument of this tool, which takes: [%s]",
				strings.Join(names, ", "))
		}
	}
	for _, parameter := range parameters {
		// Some models write null for every argument that they don't use.
		if value := given[parameter.Name]; value != nil && value.Kind() != 'n' {
			if err := readArgument(value, parameter); err != nil {
				return domain.Invalid(parameter.Name, "%v", err)
			}
		} else if parameter.Required {
			return domain.Invalid(parameter.Name, "is required. It takes: %s", parameter.Doc)
		}
	}
	return nil
}

func readArgument(value jsontext.Value, parameter client.Parameter) error {
	if parameter.Value.CanInt() || parameter.Value.Kind() == reflect.Bool {
		return parameter.Set(strings.Trim(string(value), `"`))
	}
	if parameter.Value.Kind() == reflect.String && value.Kind() != '"' {
		return errors.New("doesn't fit this tool's schema: give it as a string, in quotes. It takes: " + parameter.Doc)
	}
	if json.Unmarshal(value, parameter.Value.Addr().Interface(), json.RejectUnknownMembers(true)) != nil {
		return errors.New("doesn't fit this tool's schema. It takes: " + parameter.Doc)
	}
	return nil
}
