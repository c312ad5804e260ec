package domain

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// MaxStringLength bounds every string in a request whose field has no maxLength tag.
// So a field that is added later has a limit, whether or not anyone thought of one.
const MaxStringLength = 2000

// MaxKeptFilterLength bounds all of a filter that fills a queue, since each item keeps a copy.
const MaxKeptFilterLength = 2500

// CheckLengths refuses a request that has too long a string anywhere in it.
func CheckLengths(request any) error { return checkLengths(reflect.ValueOf(request), "body", 0) }

func checkLengths(value reflect.Value, name string, limit int) error {
	switch value.Kind() {
	case reflect.String:
		return checkLength(value.String(), name, limit)
	case reflect.Pointer, reflect.Interface:
		return checkLengths(value.Elem(), name, limit)
	case reflect.Slice, reflect.Map:
		for key, item := range value.Seq2() {
			if err := cmp.Or(checkLengths(key, name, 0), checkLengths(item, name, limit)); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for i, field := range fieldsOf(value.Type()) {
			if err := checkLengths(value.Field(i), cmp.Or(field.name, name), field.limit); err != nil {
				return err
			}
		}
	}
	return nil
}

// limitedField is what a field's tags say. A limit of 0 is none of its own.
type limitedField struct {
	name  string
	limit int
}

// limitedFields remembers fieldsOf, since a request may hold a thousand values of one type.
var limitedFields sync.Map

func fieldsOf(object reflect.Type) (fields []limitedField) {
	if known, found := limitedFields.Load(object); found {
		return known.([]limitedField)
	}
	if object == reflect.TypeFor[time.Time]() {
		return nil
	}
	for field := range object.Fields() {
		limit, _ := strconv.Atoi(field.Tag.Get("maxLength"))
		fields = append(fields, limitedField{nameInRequest(field.Tag), limit})
	}
	limitedFields.Store(object, fields)
	return fields
}

func checkLength(text, name string, limit int) error {
	length := utf8.RuneCountInString(text)
	hasOwnLimit := limit > 0
	switch {
	case hasOwnLimit && length > limit:
		return errTooLong(name, limit, length)
	case !hasOwnLimit && length > MaxStringLength:
		return Invalid(name, "is too long, at %d characters; the limit is %d, or its own if that is lower",
			length, MaxStringLength)
	default:
		return nil
	}
}

func errTooLong(field string, limit, length int) error {
	return Invalid(field, "can be up to %d characters, and this is %d", limit, length)
}

func nameInRequest(tag reflect.StructTag) string {
	name, _, _ := strings.Cut(cmp.Or(tag.Get("json"), tag.Get("query"), tag.Get("path")), ",")
	return name
}

// checkKept refuses a filter that is too long to keep with each item of a queue.
func (f Filter) checkKept() error {
	length := 0
	for _, values := range EncodeQuery(f) {
		length += utf8.RuneCountInString(strings.Join(values, ""))
	}
	if length > MaxKeptFilterLength {
		return errTooLong("filter", MaxKeptFilterLength, length)
	}
	return nil
}
