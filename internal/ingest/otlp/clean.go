package otlp

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"divergent/internal/ingest/redact"
)

// Limits on one span, log record, resource or scope.
const (
	MaxNesting = 100     // arrays and maps inside one attribute
	MaxEntries = 250_000 // attributes, events and links; bounds what decoding allocates
)

// What cleaning refuses, besides ErrMalformed.
var (
	ErrTooDeep        = fmt.Errorf("an attribute value is nested more than %d deep", MaxNesting)
	ErrTooManyEntries = errors.New("a span has more than 250,000 attributes, events and links")
)

// CleanSpan validates an encoded span and makes it fit to store: secrets are
// redacted and counted, invalid UTF-8 is replaced and unknown fields are dropped.
// A span that needs none of this is returned as it is, without a copy.
func CleanSpan(span []byte) (cleaned []byte, redacted int, err error) { return clean(span, spanType) }

// CleanLog is CleanSpan for a log record.
func CleanLog(record []byte) (cleaned []byte, redacted int, err error) {
	return clean(record, logRecordType)
}

// Clean is CleanSpan for a resource and a scope.
func (o *Origin) Clean() (cleaned *Origin, redacted int, err error) {
	resource, inResource, resourceErr := clean(o.Resource, resourceType)
	scope, inScope, scopeErr := clean(o.Scope, scopeType)
	return &Origin{resource, scope}, inResource + inScope, errors.Join(resourceErr, scopeErr)
}

type cleaner struct {
	redacted, entries int
	err               error
}

func clean(encoded []byte, message *messageType) ([]byte, int, error) {
	var c cleaner
	cleaned, _ := c.message(encoded, message, 0, redact.Ordinary)
	return cleaned, c.redacted, c.err
}

// message rewrites one message. secrecy is that of the attribute that it is in.
func (c *cleaner) message(
	encoded []byte,
	message *messageType,
	nesting int,
	secrecy redact.Secrecy,
) (out []byte, changed bool) {
	switch message {
	case arrayType, mapType:
		nesting++
		if nesting > MaxNesting {
			c.err = ErrTooDeep
			return nil, false
		}
	case keyValueType:
		secrecy = redact.OfAttribute(asString(lastField(encoded, keyValueKey)))
	}
	r := readFields(encoded)
	for start := 0; c.err == nil && r.next(); start = len(encoded) - len(r.rest) {
		field := message.field(r.number)
		value, differs := r.bytes, field == nil
		switch {
		case field == nil:
		case field.wireType != r.wireType:
			c.err = ErrMalformed
		case field.message != nil:
			if nesting == 0 && field.IsList() {
				c.entries++
				if c.entries > MaxEntries {
					c.err = ErrTooManyEntries
				}
			}
			value, differs = c.message(value, field.message, nesting, secrecy)
		case message == keyValueType && r.wireType == protowire.BytesType:
			value, differs = c.text(value, field, redact.Ordinary) // the key itself
		case r.wireType == protowire.BytesType && !field.isID:
			value, differs = c.text(value, field, secrecy)
		}
		if differs && !changed {
			out = append(make([]byte, 0, len(encoded)+16), encoded[:start]...)
			changed = true
		}
		if differs && field != nil {
			out = appendBytesField(out, r.number, value)
		} else if changed && field != nil {
			out = append(out, encoded[start:len(encoded)-len(r.rest)]...)
		}
	}
	if r.err != nil {
		c.err = r.err
	}
	if !changed {
		return encoded, false
	}
	return out, true
}

func (c *cleaner) text(value []byte, field *fieldType, secrecy redact.Secrecy) ([]byte, bool) {
	text := asString(value)
	if secrecy.Covers(text) {
		c.redacted++
		return []byte(redact.Mark), true
	}
	invalid := field.kind == protoreflect.StringKind && !utf8.Valid(value)
	if invalid {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	text, found := redact.Text(text)
	c.redacted += found
	return asBytes(text), invalid || found > 0
}
