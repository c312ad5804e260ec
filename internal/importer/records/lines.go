package records

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// lineReader gives lines, whether they end in LF, CRLF or CR, and takes back those that were read too soon.
type lineReader struct {
	in       *bufio.Reader
	returned []string
	pending  []byte
}

// next fails with errTooLarge, having passed over the line, or with why there are no more.
func (l *lineReader) next() (string, error) {
	if len(l.returned) > 0 {
		line := l.returned[0]
		l.returned = l.returned[1:]
		return line, nil
	}
	l.pending = l.pending[:0]
	size := 0
	for {
		if _, err := l.in.Peek(1); err != nil {
			if size == 0 || !errors.Is(err, io.EOF) {
				return "", readFailure(err)
			}
			break
		}
		buffered, _ := l.in.Peek(min(l.in.Buffered(), 4096))
		length := bytes.IndexAny(buffered, "\r\n")
		hasEnd := length >= 0
		if !hasEnd {
			length = len(buffered)
		}
		size += length
		if size <= maxRecordBytes {
			l.pending = append(l.pending, buffered[:length]...)
		}
		_, _ = l.in.Discard(length)
		if hasEnd {
			l.skipLineEnd()
			break
		}
	}
	if size > maxRecordBytes {
		return "", errTooLarge
	}
	return string(l.pending), nil
}

// skipLineEnd also knows CR CR LF, which Python's csv module writes on Windows unless it is told not to.
func (l *lineReader) skipLineEnd() {
	next, _ := l.in.Peek(3)
	for _, end := range []string{"\r\r\n", "\r\n", "\r", "\n"} {
		if bytes.HasPrefix(next, []byte(end)) {
			_, _ = l.in.Discard(len(end))
			return
		}
	}
}

// giveBack has next give these lines again.
func (l *lineReader) giveBack(lines []string) { l.returned = append(lines, l.returned...) }
