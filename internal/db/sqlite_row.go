package db

import (
	"database/sql/driver"
	"fmt"
	"reflect"
)

// sqliteRow is a row as the driver gives it. Its values are the caller's to keep.
type sqliteRow []driver.Value

// Scan has a short way for the usual types, since an audit scans millions of values.
func (r *sqliteRow) Scan(dest ...any) error {
	if len(dest) != len(*r) {
		return fmt.Errorf("scanning %d columns into %d values", len(*r), len(dest))
	}
	for i, value := range *r {
		isStored := false
		switch into := dest[i].(type) {
		case *int64:
			*into, isStored = value.(int64)
		case *string:
			*into, isStored = value.(string)
		case *float64:
			*into, isStored = value.(float64)
		case *[]byte:
			*into, isStored = value.([]byte)
		}
		if !isStored && !assign(reflect.ValueOf(dest[i]).Elem(), value) {
			return fmt.Errorf("column %d is a %T, which doesn't fit a %T", i+1, value, dest[i])
		}
	}
	return nil
}

// assign stores a value in a variable of any type that can hold it, and reports whether it could.
func assign(into reflect.Value, value driver.Value) bool {
	kind := into.Kind()
	whole, isWhole := value.(int64)
	switch {
	case value == nil:
		into.SetZero()
		return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Interface
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return assign(into.Elem(), value)
	case isWhole && kind == reflect.Bool:
		into.SetBool(whole != 0)
		return true
	}
	given := reflect.ValueOf(value)
	wouldChange := (isWhole && kind == reflect.String) || (given.CanFloat() && into.CanInt())
	if wouldChange || !given.CanConvert(into.Type()) {
		return false
	}
	into.Set(given.Convert(into.Type()))
	return true
}
