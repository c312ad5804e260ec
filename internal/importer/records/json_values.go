package records

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"divergent/internal/importer/format"
)

var errCutValue = errors.New("not valid JSON: the file ends before this record does")

// valueReader gives JSON values that follow each other, or the items of a list. It only matches brackets and
// quotes, so that one item that is not valid JSON, or has Python's NaN in it, doesn't stop the rest.
type valueReader struct {
	in        *bufio.Reader
	inList    bool
	isWrapped bool // the list is in an object, whose other fields are of no use
	number    int
	text      []byte
}

// enterList passes the bracket that opens a list.
func (v *valueReader) enterList() {
	_, _ = v.in.ReadString('[')
	v.inList = true
}

func (v *valueReader) next() (string, format.Place, error) {
	if err := v.skipToValue(); err != nil {
		return "", format.Place{}, err
	}
	v.number++
	text, err := v.readValue()
	return text, format.Record(v.number), err
}

func (v *valueReader) skipToValue() error {
	for {
		letter, err := v.in.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && v.inList:
			return format.Unreadable(err)
		case err != nil:
			return readFailure(err)
		case strings.IndexByte(", \t\r\n", letter) >= 0:
		case letter == ']' && v.isWrapped:
			return io.EOF
		case letter == ']' && v.inList:
			v.inList = false
		case letter == '[' && !v.inList && v.number > 0: // another file's list, joined to the first
			v.inList = true
		default:
			return v.in.UnreadByte()
		}
	}
}

func (v *valueReader) readValue() (string, error) {
	v.text = v.text[:0]
	var at position
	for !at.isAtEnd {
		letter, err := v.in.ReadByte()
		if errors.Is(err, io.EOF) {
			v.inList = false // so that the cut is reported once
			return "", errCutValue
		}
		if err != nil {
			return "", readFailure(err)
		}
		if len(v.text) > 0 && at.isOutside() && strings.IndexByte(",]\n", letter) >= 0 {
			_ = v.in.UnreadByte() // it ends a number or a word
			break
		}
		if len(v.text) <= maxRecordBytes {
			v.text = append(v.text, letter)
		}
		at.pass(letter)
	}
	if len(v.text) > maxRecordBytes {
		return "", errTooLarge
	}
	return string(v.text), nil
}

// position follows the brackets and quotes of one value.
type position struct {
	depth     int
	quote     byte // of the string that it is in
	isEscaped bool
	isAtEnd   bool
}

func (p *position) isOutside() bool { return p.depth == 0 && p.quote == 0 }

func (p *position) pass(letter byte) {
	switch {
	case p.isEscaped:
		p.isEscaped = false
	case p.quote != 0 && letter == '\\':
		p.isEscaped = true
	case p.quote != 0:
		// No string holds a line's end, so a stray quote does no harm past it.
		if letter == p.quote || letter == '\n' {
			p.quote = 0
		}
	case letter == '"' || letter == '\'':
		p.quote = letter
	case letter == '{' || letter == '[':
		p.depth++
	case letter == '}' || letter == ']':
		p.depth--
		p.isAtEnd = p.depth <= 0
	}
}
