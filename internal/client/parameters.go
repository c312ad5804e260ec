package client

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"divergent/internal/domain"
)

// Parameter is one field of a query, as its struct tags describe it. The CLI's
// flags and MCP's arguments are made from these, so they follow the API.
type Parameter struct {
	Name, Doc string
	Required  bool
	Choices   []string
	Min, Max  *int64
	Default   string
	Value     reflect.Value // the field itself
}

// Parameters lists the fields of the struct that query points at, in order.
func Parameters(query any) (parameters []Parameter) {
	fields := reflect.ValueOf(query).Elem()
	for _, field := range reflect.VisibleFields(fields.Type()) {
		name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("query"), field.Tag.Get("json")), ",")
		if name == "" {
			continue
		}
		parameters = append(parameters, Parameter{
			Name:     name,
			Doc:      field.Tag.Get("doc"),
			Required: field.Tag.Get("required") == "true",
			Default:  field.Tag.Get("default"),
			Choices:  strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			Min:      bound(field.Tag.Get("minimum")),
			Max:      bound(field.Tag.Get("maximum")),
			Value:    fields.FieldByIndex(field.Index),
		})
	}
	return parameters
}

func bound(tag string) *int64 {
	number, err := strconv.ParseInt(tag, 10, 64)
	if err != nil {
		return nil
	}
	return &number
}

// Set reads text into the field, or adds it to a list. Its error says what the parameter accepts.
// Ranges are checked here because a zero is left out of a request, and so the server would never see it.
func (p Parameter) Set(text string) error {
	switch p.Value.Kind() {
	case reflect.Int, reflect.Int64:
		number, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(text), ".0"), 10, 64)
		if least := domain.OrZero(p.Min); p.Max != nil && (err != nil || number < least || number > *p.Max) {
			return fmt.Errorf("must be a whole number from %d to %d", least, *p.Max)
		} else if err != nil || number < least {
			return fmt.Errorf("must be a whole number, %d or more", least)
		}
		p.Value.SetInt(number)
	case reflect.Float64:
		number, err := domain.ParseValue(text, domain.Numeric)
		if err != nil {
			return errors.New("must be a number")
		}
		p.Value.SetFloat(number.Number)
	case reflect.Bool:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("must be true or false")
		}
		p.Value.SetBool(truth)
	case reflect.Slice:
		if text != "" {
			p.Value.Set(reflect.Append(p.Value, reflect.ValueOf(text)))
		}
	default:
		if len(p.Choices) > 0 && text != "" {
			text = strings.ToLower(text)
			if !slices.Contains(p.Choices, text) {
				return fmt.Errorf("must be one of %s", strings.Join(p.Choices, ", "))
			}
		}
		p.Value.SetString(text)
	}
	return nil
}
