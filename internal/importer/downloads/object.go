package downloads

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// object is a JSON object's fields. The same tool writes traceId in one download and trace_id in another, so
// names are matched without regard to case or underscores. A field that is null is as good as missing.
type object map[string]gjson.Result

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// objectOf is empty for anything but an object.
func objectOf(value gjson.Result) object {
	fields := object{}
	eachField(value, func(name string, field gjson.Result) { fields[fold(name)] = field })
	return fields
}

// eachField visits an object's fields in order, under their own names.
func eachField(value gjson.Result, visit func(name string, field gjson.Result)) {
	if !value.IsObject() {
		return
	}
	value.ForEach(func(name, field gjson.Result) bool {
		visit(name.Str, field)
		return true
	})
}

// mentions reports whether the object has each of some fields, though they may be null.
func (o object) mentions(names ...string) bool {
	for _, name := range names {
		if _, found := o[fold(name)]; !found {
			return false
		}
	}
	return true
}

// get is the first of some fields that has a value.
func (o object) get(names ...string) gjson.Result {
	for _, name := range names {
		if value := o[fold(name)]; !isBlank(value) {
			return value
		}
	}
	return gjson.Result{}
}

func (o object) has(names ...string) bool { return o.get(names...).Exists() }

func (o object) text(names ...string) string { return o.get(names...).String() }

// child is a field that holds an object, or one as text.
func (o object) child(names ...string) object { return objectOf(unwrap(o.get(names...))) }

// objects lists the objects in a field that holds an array.
func (o object) objects(names ...string) (found []object) {
	for _, element := range elements(o.get(names...)) {
		if element.IsObject() {
			found = append(found, objectOf(element))
		}
	}
	return found
}

func elements(list gjson.Result) []gjson.Result {
	if !list.IsArray() {
		return nil
	}
	return list.Array()
}

func isBlank(value gjson.Result) bool {
	return value.Type == gjson.Null || (value.Type == gjson.String && value.Str == "")
}

// unwrap decodes JSON that was written into a string, which some downloads do twice over.
func unwrap(value gjson.Result) gjson.Result {
	for value.Type == gjson.String && strings.IndexAny(value.Str, `{["`) == 0 && gjson.Valid(value.Str) {
		value = gjson.Parse(value.Str)
	}
	return value
}

// time reads a field that has a time: as text, which is in UTC unless it says otherwise, or as a count since 1970.
// It is zero if the field is missing.
func (o object) time(names ...string) (time.Time, error) {
	value := o.get(names...)
	if !value.Exists() {
		return time.Time{}, nil
	}
	moment, isTime := domain.ParseMoment(value.Str, time.UTC)
	if value.Type == gjson.Number {
		moment, isTime = sinceEpoch(value), true
	}
	if !isTime || moment.Year() < 1970 || moment.Year() > lastYear {
		return time.Time{}, fmt.Errorf("%s is not a time: %.40s", names[0], value.Raw)
	}
	return moment, nil
}

// lastYear is the last that fits in OTLP's nanoseconds.
const lastYear = 2261

// sinceEpoch tells the unit by the size: each one's range, from 1973 on, is clear of the others'.
func sinceEpoch(count gjson.Result) time.Time {
	switch {
	case count.Num < 1e11:
		return time.UnixMicro(int64(math.Round(count.Num * 1e6)))
	case count.Num < 1e14:
		return time.UnixMicro(int64(math.Round(count.Num * 1e3)))
	case count.Num < 1e17:
		return time.UnixMicro(count.Int())
	default:
		return time.Unix(0, count.Int())
	}
}
