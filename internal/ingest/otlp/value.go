package otlp

import (
	"encoding/base64"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
)

// Kind is the type of an attribute's value. The numbers are AnyValue's field numbers.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	String
	Bool
	Int
	Double
	Array
	Map
	Bytes
)

// Value is an attribute's value. Arrays and maps stay encoded until they are read.
type Value struct {
	Kind Kind
	data string
	bits uint64
}

// Attribute is one key and its value.
type Attribute struct {
	Key   string
	Value Value
}

// Attributes are in the order sent.
type Attributes []Attribute

// Get returns the value under key, which is Null if there is none.
func (a Attributes) Get(key string) Value {
	for i := range a {
		if a[i].Key == key {
			return a[i].Value
		}
	}
	return Value{}
}

// Text is Get(key).Text().
func (a Attributes) Text(key string) string { return a.Get(key).Text() }

// Clipped returns the attributes with no string longer than limit bytes.
func (a Attributes) Clipped(limit int) Attributes {
	clipped := slices.Clone(a)
	for i, attribute := range a {
		if text := attribute.Value.data; attribute.Value.Kind == String && len(text) > limit {
			clipped[i].Value.data = strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
		}
	}
	return clipped
}

// Text is a string or bytes as they are, nothing for Null, and anything else as JSON.
func (v Value) Text() string {
	if v.Kind == String || v.Kind == Bytes || v.Kind == Null {
		return v.data
	}
	return asString(v.AppendJSON(nil))
}

// Int64 is the value of an Int.
func (v Value) Int64() int64 { return int64(v.bits) }

// Float64 is the value of a Double.
func (v Value) Float64() float64 { return math.Float64frombits(v.bits) }

// Items are the elements of an Array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for r := readFields(asBytes(v.data)); v.Kind == Array && r.next(); {
			if !yield(decodeValue(r.bytes)) {
				return
			}
		}
	}
}

// Fields are the entries of a Map.
func (v Value) Fields() Attributes {
	if v.Kind != Map {
		return nil
	}
	return decodeAttributes(asBytes(v.data), mapEntries)
}

// AppendJSON writes the value as JSON. Integers keep every digit. NaN and the
// infinities, which JSON has no number for, become strings.
func (v Value) AppendJSON(dst []byte) []byte {
	switch v.Kind {
	case String:
		return appendQuoted(dst, v.data)
	case Bytes:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), asBytes(v.data)), '"')
	case Bool:
		return strconv.AppendBool(dst, v.bits != 0)
	case Int:
		return strconv.AppendInt(dst, v.Int64(), 10)
	case Double:
		if number := v.Float64(); math.IsNaN(number) || math.IsInf(number, 0) {
			return appendQuoted(dst, jsontext.Float(number).String())
		}
		return jsontext.AppendFloat(dst, v.Float64(), 64)
	case Array:
		dst = append(dst, '[')
		start := len(dst)
		for item := range v.Items() {
			if len(dst) > start {
				dst = append(dst, ',')
			}
			dst = item.AppendJSON(dst)
		}
		return append(dst, ']')
	case Map:
		return v.Fields().AppendJSON(dst)
	default:
		return append(dst, "null"...)
	}
}

// AppendJSON writes the attributes as a JSON object.
func (a Attributes) AppendJSON(dst []byte) []byte {
	dst = append(dst, '{')
	for i, attribute := range a {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = attribute.Value.AppendJSON(append(appendQuoted(dst, attribute.Key), ':'))
	}
	return append(dst, '}')
}

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // cleaning left only valid UTF-8
	return dst
}

func decodeAttributes(message []byte, number protowire.Number) Attributes {
	count := 0
	for r := readFields(message); r.next(); {
		if r.number == number {
			count++
		}
	}
	attributes := make(Attributes, 0, count)
	for r := readFields(message); len(attributes) < count && r.next(); {
		if r.number != number {
			continue
		}
		var attribute Attribute
		for entry := readFields(r.bytes); entry.next(); {
			switch entry.number {
			case keyValueKey:
				attribute.Key = entry.text()
			case keyValueValue:
				attribute.Value = decodeValue(entry.bytes)
			}
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

func decodeValue(encoded []byte) (value Value) {
	for r := readFields(encoded); r.next(); {
		if r.number <= protowire.Number(Bytes) {
			value = Value{Kind: Kind(r.number), data: r.text(), bits: r.scalar}
		}
	}
	return value
}
