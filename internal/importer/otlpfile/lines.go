package otlpfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"sync"
)

// lineReader gives a decoder no more than a line at a time, so that where it
// fails is known. It stops before each line that starts an export, so that
// a line that was cut short can't swallow the next one.
type lineReader struct {
	in       *bufio.Reader
	line     int  // the last one read from that isn't blank
	newlines int  // read so far
	midLine  bool // part of the current line has been read
	started  bool // something has been read since the last stop
	nonStop  bool // in an array of exports
	unparsed int  // bytes read since a value last ended
	failure  error
}

var startsExport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*\{\s*"resource_?(?i:spans|logs|metrics)"`)
})

// atStop reports whether the next line starts an export.
func (l *lineReader) atStop() bool {
	if l.midLine || !l.started || l.nonStop {
		return false
	}
	next, _ := l.in.Peek(64)
	return bytes.HasPrefix(bytes.TrimLeft(next, " \t"), []byte("{")) && startsExport().Match(next)
}

func (l *lineReader) Read(buffer []byte) (int, error) {
	if l.atStop() {
		return 0, io.EOF
	}
	if l.unparsed > maxResourceBytes {
		return 0, errTooLarge
	}
	if _, err := l.in.Peek(1); err != nil {
		l.failure = err
		return 0, err
	}
	data, _ := l.in.Peek(min(len(buffer), l.in.Buffered()))
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		data = data[:end+1]
	}
	if len(bytes.TrimSpace(data)) > 0 {
		l.line = l.newlines + 1
	}
	l.midLine = !bytes.HasSuffix(data, []byte("\n"))
	if !l.midLine {
		l.newlines++
	}
	l.started = true
	l.unparsed += len(data)
	return l.in.Discard(copy(buffer, data))
}

// skip reads to the end of the line, or with toStop to the next export.
func (l *lineReader) skip(toStop bool) {
	var discarded [4096]byte
	l.nonStop = false
	for l.midLine || toStop {
		l.unparsed = 0
		if _, err := l.Read(discarded[:]); err != nil {
			return
		}
	}
}

// broken is why the file couldn't be read to its end, if it couldn't.
func (l *lineReader) broken() error {
	if errors.Is(l.failure, io.EOF) {
		return nil
	}
	return l.failure
}
