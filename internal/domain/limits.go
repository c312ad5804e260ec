package domain

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxStringLength bounds every string in a request whose field has no maxLength tag.
// So a field that is added later has a limit, whether or not anyone thought of one.
const MaxStringLength = 2000

// MaxKeptFilterLength bounds all of a filter that fills a queue, since each item keeps a copy.
const MaxKeptFilterLength = 2500

// CheckLengths refuses a request that has too long a string anywhere in it.
func CheckLengths(request any) error { return checkLengths(reflect.ValueOf(request), "body", "") }

func checkLengths(value reflect.Value, name string, tag reflect.StructTag) error {
	switch value.Kind() {
	case reflect.String:
		return checkLength(value.String(), name, tag)
	case reflect.Pointer, reflect.Interface:
		return checkLengths(value.Elem(), name, tag)
	case reflect.Slice, reflect.Map:
		for key, item := range value.Seq2() {
			if err := cmp.Or(checkLengths(key, name, ""), checkLengths(item, name, tag)); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for field, item := range value.Fields() {
			if err := checkLengths(item, cmp.Or(nameInRequest(field.Tag), name), field.Tag); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkLength(text, name string, tag reflect.StructTag) error {
	length := utf8.RuneCountInString(text)
	limit, err := strconv.Atoi(tag.Get("maxLength"))
	hasOwnLimit := err == nil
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
