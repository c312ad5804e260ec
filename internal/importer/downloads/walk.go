package downloads

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// maxItemBytes bounds the part of a file that has to be read whole.
const maxItemBytes = 250 << 20

var errTooLarge = errors.New("one trace takes more than 250 MiB, the most that can be read at once")

// walker finds a file's items, and holds one at a time.
type walker struct {
	tool    tool
	out     *output
	read    func(item) error
	file    *countedFile
	decoder *jsontext.Decoder

	items    int
	lastLine int // where the last item began
}

func walk(t tool, file io.Reader, sink format.Sink) error {
	out := &output{sink: sink}
	w := &walker{tool: t, out: out, read: t.newReader(out), file: &countedFile{in: bufio.NewReader(file), line: 1}}
	w.decoder = jsontext.NewDecoder(w.file, domain.JSONOutput)
	defer out.finish()
	for {
		w.decoder.PeekKind()
		first := w.line()
		err := w.value(envelope{}, 0)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case w.file.failure != nil:
			return w.file.failure
		case err != nil:
			w.skipBroken(first, err)
		}
	}
}

// value reads an item, or an array or an envelope of them.
func (w *walker) value(in envelope, depth int) error {
	kind := w.decoder.PeekKind()
	switch {
	case kind == '[' && depth <= maxEnvelopes:
		return w.array(in, depth)
	case kind == '{' && depth <= maxEnvelopes:
		return w.object(in, depth)
	}
	line := w.line()
	if err := w.decoder.SkipValue(); err != nil {
		return err
	}
	if kind != 'n' {
		w.take(line, item{})
	}
	return nil
}

func (w *walker) array(in envelope, depth int) error {
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	for w.decoder.PeekKind() != ']' {
		if err := w.value(in, depth+1); err != nil {
			return err
		}
	}
	_, err := w.decoder.ReadToken()
	return err
}

// object streams the lists of an envelope. Its other fields are gathered, since they may make an item.
func (w *walker) object(in envelope, depth int) error {
	line := w.line()
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	fields := []byte("{")
	isEnvelope := false
	for w.decoder.PeekKind() != '}' {
		token, err := w.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		kind := w.decoder.PeekKind()
		if slices.Contains(w.tool.lists, name) && (kind == '[' || kind == '{') {
			isEnvelope = true
			err = w.value(envelope{list: name, before: fields}, depth+1)
		} else {
			fields, err = w.appendField(fields, name)
		}
		if err != nil {
			return err
		}
	}
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	raw := string(append(fields, '}'))
	found := item{object: objectOf(gjson.Parse(raw)), raw: raw, envelope: in}
	if !isEnvelope || w.tool.isItem(found.object) {
		w.take(line, found)
	}
	return nil
}

func (w *walker) appendField(fields []byte, name string) ([]byte, error) {
	value, err := w.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if len(fields) > len("{") {
		fields = append(fields, ',')
	}
	fields, _ = jsontext.AppendQuote(fields, name) // invalid UTF-8 is replaced
	return append(append(fields, ':'), value...), nil
}

// take gives an item to the tool's reader. Items that share a line are told apart by number.
func (w *walker) take(line int, found item) {
	w.file.sinceItem = 0
	w.items++
	w.out.at = format.Line(line)
	if line == w.lastLine {
		w.out.at = format.Record(w.items)
	}
	w.lastLine = line
	if !w.tool.isItem(found.object) {
		w.out.report(fmt.Errorf("this is not something that %s gives out, as the file's first record is", w.tool.name))
		return
	}
	w.out.report(w.read(found))
}

// line is where the next token is, once it has been peeked at.
func (w *walker) line() int {
	ahead := bytes.TrimLeft(w.decoder.UnreadBuffer(), " \t\r\n,:")
	return w.file.line - bytes.Count(ahead, newline)
}

var newline = []byte("\n")

// skipBroken goes on at the next line that starts an object, as each does in JSON Lines.
func (w *walker) skipBroken(first int, cause error) {
	last := max(first, w.line())
	w.file.unread(w.decoder.UnreadBuffer())
	w.file.skipToObject()
	w.decoder.Reset(w.file, domain.JSONOutput)

	if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](cause); isSyntax {
		cause = syntax.Err
	}
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = errors.New("it ends too soon")
	}
	if last > first {
		cause = fmt.Errorf("%w, near line %d", cause, last)
	}
	w.out.sink.Problem(format.Line(first), fmt.Errorf("not valid JSON: %w", cause))
}

// countedFile knows what line it has been read to, and refuses an item that is too large.
type countedFile struct {
	in        *bufio.Reader
	pending   []byte // given back, to be read before in
	line      int
	sinceItem int
	failure   error // never the end of the file
}

func (f *countedFile) Read(buffer []byte) (n int, err error) {
	if f.sinceItem > maxItemBytes {
		f.failure = errTooLarge
		return 0, errTooLarge
	}
	if len(f.pending) > 0 {
		n = copy(buffer, f.pending)
		f.pending = f.pending[n:]
	} else {
		// The walker counts the lines in what is unread for each item, so that is kept short.
		n, err = f.in.Read(buffer[:min(len(buffer), 16<<10)])
	}
	f.line += bytes.Count(buffer[:n], newline)
	f.sinceItem += n
	if err != nil && !errors.Is(err, io.EOF) {
		f.failure = format.Unreadable(err)
	}
	return n, err
}

func (f *countedFile) unread(text []byte) {
	f.pending = slices.Concat(text, f.pending)
	f.line -= bytes.Count(text, newline)
}

// skipToObject reads up to a brace at the start of a line, or to the end.
func (f *countedFile) skipToObject() {
	var last, next [1]byte
	for {
		f.sinceItem = 0
		if _, err := io.ReadFull(f, next[:]); err != nil {
			return
		}
		if last[0] == '\n' && next[0] == '{' {
			f.unread(next[:])
			return
		}
		last = next
	}
}
