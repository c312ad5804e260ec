package genai

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/ingest/otlp"
)

// JSON text past these limits stays text.
const (
	maxDepth  = 2 * otlp.MaxNesting // room for any structured attribute, and clear of the limits of clients' parsers
	maxValues = 1_000_000           // each may become a part, many times its own size
)

// node is a JSON value whose Raw is valid and compact. Content is built from
// Raw alone, so a number keeps its digits. The zero node is an absent value.
type node = gjson.Result

// parse reads JSON text. Lone surrogates are replaced; anything else that a
// strict parser would refuse, such as bare NaN or a repeated key, is not JSON.
func parse(source string) (value node, ok bool) {
	if tooComplex(source) {
		return node{}, false
	}
	compact, err := jsontext.AppendFormat(make([]byte, 0, len(source)), asBytes(source), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return node{}, false
	}
	return gjson.Parse(asString(compact)), true
}

func tooComplex(source string) bool {
	if len(source) <= maxValues && strings.Count(source, "[")+strings.Count(source, "{") <= maxDepth {
		return false
	}
	depth, values, quoted := 0, 1, false
	for i := 0; i < len(source) && depth <= maxDepth; i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			values++
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth || values > maxValues
}

// literal is text as a JSON string.
func literal(source string) node {
	return node{Type: gjson.String, Str: source, Raw: asString(appendQuoted(make([]byte, 0, len(source)+8), source))}
}

// jsonOrText reads text that is meant to be JSON.
func jsonOrText(source string) node {
	if value, ok := parse(source); ok {
		return value
	}
	return literal(source)
}

// structureOrText reads text that may be prose: only an object or an array counts as JSON.
func structureOrText(source string) node {
	if startsAsJSON(source) {
		return jsonOrText(source)
	}
	return literal(source)
}

func startsAsJSON(source string) bool {
	start := strings.TrimSpace(source)
	return strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")
}

// decoded reads an attribute that holds JSON, as text or as a structured value.
func decoded(value otlp.Value) node {
	if !present(value) {
		return node{}
	}
	return unwrapped(jsonOrText(text(value)))
}

// loose reads an attribute that holds either JSON or prose.
func loose(value otlp.Value) node {
	if present(value) && (value.Kind == otlp.String || value.Kind == otlp.Bytes) {
		return looseText(text(value))
	}
	return decoded(value)
}

// looseText is structureOrText, and also reads a structure that was encoded again as a string.
func looseText(source string) node {
	if !strings.HasPrefix(source, `"`) {
		return structureOrText(source)
	}
	if value := unwrapped(jsonOrText(source)); !isString(value) {
		return value
	}
	return literal(source)
}

// maxEncodings bounds how many layers of encoding are taken off a value.
const maxEncodings = 3

// unwrapped is the object or array that a string holds as JSON, however often it was encoded.
// Any other value is returned as it is.
func unwrapped(value node) node {
	inner := value
	for range maxEncodings {
		if !startsAsJSON(inner.Str) && !strings.HasPrefix(inner.Str, `"`) {
			break
		}
		inner, _ = parse(inner.Str)
		if inner.Type == gjson.JSON {
			return inner
		}
	}
	return value
}

// verbatim reads an attribute whose text is only ever text.
func verbatim(value otlp.Value) node {
	if present(value) && (value.Kind == otlp.String || value.Kind == otlp.Bytes) {
		return literal(text(value))
	}
	return decoded(value)
}

func isString(value node) bool { return value.Type == gjson.String }

// isNull is also true of an absent value.
func isNull(value node) bool { return value.Type == gjson.Null }

func isEmpty(value node) bool {
	return isNull(value) || value.Raw == `""` || value.Raw == "[]" || value.Raw == "{}"
}

// items yields an array's elements; anything else is its own only element.
func items(value node) iter.Seq[node] {
	return func(yield func(node) bool) {
		if value.IsArray() {
			eachMember(value.Raw, func(_ string, item node) bool { return yield(item) })
		} else if !isNull(value) {
			yield(value)
		}
	}
}

// object is a JSON object split into its fields. It remembers which were taken,
// so that those nobody understood can be kept.
type object []field

type field struct {
	key   string
	value node
	taken bool
}

// fieldsOf is empty for anything but an object.
func fieldsOf(value node) object {
	if !value.IsObject() {
		return nil
	}
	fields := make(object, 0, 4)
	eachMember(value.Raw, func(key string, value node) bool {
		fields = append(fields, field{key: key, value: value})
		return true
	})
	return fields
}

func (o object) find(keys []string) *field {
	for _, key := range keys {
		for i := range o {
			if o[i].key == key && !isNull(o[i].value) {
				return &o[i]
			}
		}
	}
	return nil
}

// get returns the first of these fields that isn't null.
func (o object) get(keys ...string) node {
	if found := o.find(keys); found != nil {
		return found.value
	}
	return node{}
}

// take is get, and marks the field as understood.
func (o object) take(keys ...string) node {
	if found := o.find(keys); found != nil {
		found.taken = true
		return found.value
	}
	return node{}
}

// has reports whether one of these fields is there, even as null.
func (o object) has(keys ...string) bool {
	return slices.ContainsFunc(o, func(f field) bool { return slices.Contains(keys, f.key) })
}

// hasMore reports whether a field that says something is neither taken nor one of these.
func (o object) hasMore(ignored ...string) bool {
	return slices.ContainsFunc(o, func(f field) bool {
		return !f.taken && !isEmpty(f.value) && !slices.Contains(ignored, f.key)
	})
}

// builder writes a JSON object.
type builder []byte

// with adds a field, unless its value is absent.
func (b builder) with(key string, value node) builder {
	if !value.Exists() {
		return b
	}
	return append(b.startField(key, len(value.Raw)), value.Raw...)
}

// withText adds a string, without the copy that literal would make of a large one.
func (b builder) withText(key, text string) builder {
	return appendQuoted(b.startField(key, len(text)+len(`""`)), text)
}

// startField writes a key, and makes room for its value and the closing brace.
func (b builder) startField(key string, size int) builder {
	separator := byte(',')
	if len(b) == 0 {
		separator = '{'
	}
	b = append(slices.Grow(b, len(key)+size+len(`,"":}`)), separator)
	return append(appendQuoted(b, key), ':')
}

// withRest adds the fields that say something, weren't taken and don't repeat a key.
func (b builder) withRest(fields object) builder {
	if !fields.hasMore() {
		return b
	}
	written := map[string]bool{}
	for _, field := range fieldsOf(nodeOf(b)) { // read without its closing brace, since adding that would copy it all
		written[field.key] = true
	}
	for _, field := range fields {
		if !field.taken && !isEmpty(field.value) && !written[field.key] {
			b = b.with(field.key, field.value)
		}
	}
	return b
}

func (b builder) done() []byte {
	if len(b) == 0 {
		return []byte("{}")
	}
	return append(b, '}')
}

// node leaves the builder fit for more fields.
func (b builder) node() node { return gjson.Parse(asString(slices.Clip(b).done())) }

func appendQuoted(dst []byte, source string) []byte {
	dst, _ = jsontext.AppendQuote(dst, source) // the only error is invalid UTF-8, which it replaces
	return dst
}

// asString and asBytes share memory that is never written again.
// With copies, BenchmarkLinkingAPhoto allocates three times as many bytes.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
func asBytes(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }
