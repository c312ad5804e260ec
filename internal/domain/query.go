package domain

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"
)

// EncodeQuery writes the fields of a struct that have a query tag and a value as URL parameters.
func EncodeQuery(params any) url.Values {
	values := url.Values{}
	eachParameter(reflect.ValueOf(params), func(name string, field reflect.Value) {
		switch {
		case field.IsZero():
		case field.Kind() == reflect.Slice:
			for _, item := range field.Seq2() {
				values.Add(name, item.String())
			}
		default:
			values.Set(name, fmt.Sprint(field.Interface()))
		}
	})
	return values
}

// DecodeFilter reads a filter from URL parameters, ignoring the others.
func DecodeFilter(values url.Values) (filter Filter) {
	eachParameter(reflect.ValueOf(&filter).Elem(), func(name string, field reflect.Value) {
		for _, value := range values[name] {
			value = strings.TrimSpace(value)
			switch {
			case value == "":
			case field.Kind() == reflect.Slice:
				field.Set(reflect.Append(field, reflect.ValueOf(value)))
			case field.Kind() == reflect.Bool:
				field.SetBool(!strings.EqualFold(value, "false"))
			default:
				field.SetString(value)
			}
		}
	})
	return filter
}

// IsEmpty reports whether the filter keeps every trace.
func (f Filter) IsEmpty() bool { return len(EncodeQuery(f)) == 0 }

// IsRepeatable reports whether a parameter is a filter that can be given several times.
func IsRepeatable(parameter string) (repeatable bool) {
	eachParameter(reflect.ValueOf(Filter{}), func(name string, field reflect.Value) {
		repeatable = repeatable || (name == parameter && field.Kind() == reflect.Slice)
	})
	return repeatable
}

func eachParameter(params reflect.Value, visit func(name string, field reflect.Value)) {
	for description, field := range params.Fields() {
		if name, _, _ := strings.Cut(description.Tag.Get("query"), ","); name != "" {
			visit(name, field)
		} else if description.Anonymous {
			eachParameter(field, visit)
		}
	}
}
