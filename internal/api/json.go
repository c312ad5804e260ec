package api

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
)

const (
	maxBodyBytes = 1 << 20
	bodyTimeout  = 30 * time.Second
)

var jsonFormat = huma.Format{
	Marshal: func(w io.Writer, value any) error { return json.MarshalWrite(w, value, domain.JSONOutput) },
	Unmarshal: func(data []byte, value any) error {
		err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), value, json.RejectUnknownMembers(true))
		if err != nil {
			return explainJSON(err)
		}
		return nil
	},
}

// explainJSON names the field at fault, and what it accepts.
func explainJSON(err error) error {
	if known, ok := errors.AsType[*domain.Error](err); ok {
		return known
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return domain.Invalid("body", "is not valid JSON at byte %d: %s", syntax.ByteOffset,
			domain.Clip(syntax.Err.Error(), 200))
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok || mismatch.GoType == nil {
		return domain.Invalid("body", "is not valid JSON")
	}
	field := cmp.Or(domain.Clip(strings.ReplaceAll(strings.TrimPrefix(string(mismatch.JSONPointer), "/"), "/", "."), 100),
		"body")
	if errors.Is(mismatch.Err, json.ErrUnknownName) {
		return domain.Invalid(field, "is not a field here; the fields are %s",
			strings.Join(fieldNames(mismatch.GoType), ", "))
	}
	return domain.Invalid(field, "must be %s", describe(mismatch.GoType))
}

func fieldNames(object reflect.Type) (names []string) {
	if object.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(object) {
		if name := jsonName(field); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func describe(wanted reflect.Type) string {
	switch wanted.Kind() {
	case reflect.Pointer:
		return describe(wanted.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a finite number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
