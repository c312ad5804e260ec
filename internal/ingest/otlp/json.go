package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// TracesFromJSON transcodes a trace export request from OTLP's JSON to protobuf.
func TracesFromJSON(data []byte) ([]byte, error) {
	return transcode(data, tracesType, "resourceSpans[].scopeSpans[].spans[]")
}

// LogsFromJSON transcodes a log export request from OTLP's JSON to protobuf.
func LogsFromJSON(data []byte) ([]byte, error) {
	return transcode(data, logsType, "resourceLogs[].scopeLogs[].logRecords[]")
}

// A map inside an attribute takes three messages a level; the rest is envelope.
const maxMessageDepth = 3*MaxNesting + 10

type transcoder struct {
	in  *jsontext.Decoder
	out []byte

	hasRecords bool
	hasRoot    bool // whether the request has OTLP's outermost field
	// The names of the unknown fields around the records: all of them, and those that hold a list of something.
	ignored, ignoredLists []string
}

func transcode(data []byte, root *messageType, recordsPath string) ([]byte, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil, nil
	}
	t := transcoder{
		in: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true),
			jsontext.AllowDuplicateNames(true)),
		out: make([]byte, 0, len(data)),
	}
	err := t.message(root, 0)
	if errors.Is(err, ErrTooDeep) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("not valid OTLP JSON: %w", err)
	}
	if _, err := t.in.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid OTLP JSON: more follows the request's closing brace")
	}
	ignored := t.ignored
	if t.hasRoot {
		ignored = t.ignoredLists // the others may be from a later version of OTLP
	}
	if !t.hasRecords && len(ignored) > 0 {
		return nil, fmt.Errorf("not OTLP JSON: %w", &IgnoredError{Names: ignored, Expected: recordsPath})
	}
	return t.out, nil
}

// ignore passes over an unknown field of the envelope, and notes its name.
func (t *transcoder) ignore(quotedName string) error {
	value, err := t.in.ReadValue()
	if err != nil {
		return err
	}
	t.ignored = withName(t.ignored, quotedName)
	if value.Kind() == '[' && len(bytes.TrimSpace(value[1:])) > len("]") {
		t.ignoredLists = withName(t.ignoredLists, quotedName)
	}
	return nil
}

func withName(names []string, name string) []string {
	const mostNames = 5
	name = fmt.Sprintf("%.40s", strings.ToValidUTF8(name, "\ufffd"))
	if len(names) == mostNames || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (t *transcoder) expect(kind jsontext.Kind, what string) error {
	token, err := t.in.ReadToken()
	if err == nil && token.Kind() != kind {
		return t.mismatch(what)
	}
	return err
}

func (t *transcoder) mismatch(what string) error {
	return &MismatchError{Expected: what, Pointer: string(t.in.StackPointer()), Offset: t.in.InputOffset()}
}

func (t *transcoder) message(message *messageType, depth int) error {
	if depth > maxMessageDepth {
		return ErrTooDeep
	}
	if err := t.expect('{', "an object"); err != nil {
		return err
	}
	t.hasRecords = t.hasRecords || message == spanType || message == logRecordType
	for t.in.PeekKind() != '}' {
		name, err := t.in.ReadValue()
		if err != nil {
			return err
		}
		field := message.byName[string(name[1:len(name)-1])]
		t.hasRoot = t.hasRoot || field != nil
		switch {
		case field == nil && message.isEnvelope:
			err = t.ignore(string(name))
		case field == nil || t.in.PeekKind() == 'n':
			err = t.in.SkipValue()
		case field.IsList():
			err = t.list(field, depth)
		default:
			err = t.value(field, depth)
		}
		if err != nil {
			return err
		}
	}
	return t.expect('}', "the object's end")
}

func (t *transcoder) list(field *fieldType, depth int) error {
	if err := t.expect('[', "an array"); err != nil {
		return err
	}
	for t.in.PeekKind() != ']' {
		if err := t.value(field, depth); err != nil {
			return err
		}
	}
	return t.expect(']', "the array's end")
}

func (t *transcoder) value(field *fieldType, depth int) error {
	if field.wireType != protowire.BytesType {
		return t.scalar(field)
	}
	t.out = protowire.AppendTag(t.out, field.number, field.wireType)
	// The length isn't known yet. A varint padded to four bytes is valid, and saves moving the content.
	t.out = append(t.out, 0, 0, 0, 0)
	start := len(t.out)
	var err error
	switch {
	case t.in.PeekKind() == 'n':
		err = t.in.SkipValue()
	case field.message != nil:
		err = t.message(field.message, depth+1)
	default:
		err = t.text(field)
	}
	size := len(t.out) - start
	copy(t.out[start-4:], []byte{byte(size) | 0x80, byte(size>>7) | 0x80, byte(size>>14) | 0x80, byte(size >> 21)})
	return err
}

func (t *transcoder) text(field *fieldType) error {
	quoted, err := t.in.ReadValue()
	if err != nil {
		return err
	}
	if quoted.Kind() != '"' {
		return t.mismatch("a string")
	}
	if field.kind == protoreflect.StringKind {
		// The only error left is invalid UTF-8, which has been replaced.
		t.out, _ = jsontext.AppendUnquote(t.out, quoted)
		return nil
	}
	encoded, _ := jsontext.AppendUnquote(nil, quoted)
	if field.isID {
		t.out = append(t.out, decodeID(encoded)...)
		return nil
	}
	t.out, err = appendFromBase64(t.out, encoded)
	if err != nil {
		return t.mismatch("base64")
	}
	return nil
}

// decodeID reads hex, as OTLP asks for, or the base64 that protobuf's own JSON writes. The
// padding at the end of a base64 id is in no hex one, so neither can be taken for the other.
func decodeID(encoded []byte) []byte {
	decode := hex.AppendDecode
	if bytes.HasSuffix(encoded, []byte("=")) {
		decode = appendFromBase64
	}
	id, err := decode(nil, encoded)
	if err != nil {
		return []byte{0xff} // no id is one byte long, so only its span is refused
	}
	return id
}

func appendFromBase64(dst, encoded []byte) ([]byte, error) {
	alphabet := base64.RawStdEncoding
	if bytes.ContainsAny(encoded, "-_") { // protobuf's JSON allows either
		alphabet = base64.RawURLEncoding
	}
	return alphabet.AppendDecode(dst, bytes.TrimRight(encoded, "="))
}

func (t *transcoder) scalar(field *fieldType) error {
	raw, err := t.in.ReadValue()
	if err != nil {
		return err
	}
	text := asString(bytes.Trim(raw, `"`))
	bits, ok := parseScalar(field, text)
	if !ok && field == valueType.field(protowire.Number(Int)) {
		// JavaScript sends any whole number as an integer, even one too large to be.
		field = valueType.field(protowire.Number(Double))
		bits, ok = parseScalar(field, text)
	}
	if !ok {
		return t.mismatch("a value of type " + field.kind.String())
	}
	t.out = protowire.AppendTag(t.out, field.number, field.wireType)
	switch field.wireType {
	case protowire.Fixed64Type:
		t.out = protowire.AppendFixed64(t.out, bits)
	case protowire.Fixed32Type:
		t.out = protowire.AppendFixed32(t.out, uint32(bits))
	default:
		t.out = protowire.AppendVarint(t.out, bits)
	}
	return nil
}

func parseScalar(field *fieldType, text string) (bits uint64, ok bool) {
	switch field.kind {
	case protoreflect.BoolKind:
		return protowire.EncodeBool(text == "true"), text == "true" || text == "false"
	case protoreflect.DoubleKind:
		number, err := strconv.ParseFloat(text, 64)
		return math.Float64bits(number), err == nil
	case protoreflect.EnumKind:
		if value := field.Enum().Values().ByName(protoreflect.Name(text)); value != nil {
			return uint64(value.Number()), true
		}
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return uint64(integer), true
	}
	if integer, err := strconv.ParseUint(text, 10, 64); err == nil && field.kind != protoreflect.Int64Kind {
		return integer, true
	}
	// JavaScript writes large whole numbers with an exponent.
	number, err := strconv.ParseFloat(text, 64)
	return uint64(int64(number)), err == nil && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64
}
