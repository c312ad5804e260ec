package otlpfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/ingest/otlp"
)

var errNotOTLP = errors.New(`not an OTLP export, which is an object with a list of "resourceSpans" or "resourceLogs"`)

// jsonFile reads exports one after another, however they are laid out in lines.
type jsonFile struct {
	*reader
	lines     lineReader
	decoder   jsontext.Decoder
	record    format.Place // the place of all of it, in a length-prefixed file
	firstLine int          // of the export in hand; 0 between exports
}

func (r *reader) readJSON(in *bufio.Reader, record format.Place) {
	f := &jsonFile{reader: r, lines: lineReader{in: in}, record: record}
	for f.lines.failure == nil {
		f.lines.started = false
		f.lines.unparsed = 0
		f.firstLine = 0
		f.decoder.Reset(&f.lines, domain.JSONOutput)
		err := f.readExports()
		if broken := f.lines.broken(); broken != nil {
			r.fault(f.place(f.lines.line), format.Unreadable(broken))
		} else if err != nil {
			r.fault(f.place(f.lines.line), explain(err))
			// The other lines of a pretty-printed export would each be a fault too.
			f.lines.skip(f.firstLine != 0 && f.firstLine != f.lines.line)
		}
	}
}

func (f *jsonFile) place(line int) format.Place { return cmp.Or(f.record, format.Line(max(line, 1))) }

func explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooLarge):
		return errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("not valid JSON: it ends too soon")
	case isSyntax:
		return fmt.Errorf("not valid JSON: %w", syntax.Err)
	default:
		return err
	}
}

// readExports reads until the lines stop. An array of exports, as jq --slurp makes, is read as its items.
func (f *jsonFile) readExports() error {
	for {
		token, err := f.decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if !f.lines.nonStop {
			f.firstLine = f.lines.line
		}
		switch token.Kind() {
		case '[':
			f.lines.nonStop = true
		case ']':
			f.lines.nonStop = false
		case '{':
			if err := f.readExport(); err != nil {
				return err
			}
		default:
			return errNotOTLP
		}
		if !f.lines.nonStop {
			f.firstLine = 0
		}
	}
}

// readExport reads what follows an export's opening brace.
func (f *jsonFile) readExport() error {
	line := f.lines.line
	known := false
	ignored := "" // the first unknown field
	for f.decoder.PeekKind() != '}' {
		token, err := f.decoder.ReadToken()
		if err != nil {
			return err
		}
		switch name := token.String(); name {
		case "resourceSpans", "resource_spans":
			known = true
			err = f.readResources(name, client.Traces, otlp.TracesFromJSON)
		case "resourceLogs", "resource_logs":
			known = true
			err = f.readResources(name, client.Logs, otlp.LogsFromJSON)
		case "resourceMetrics", "resource_metrics":
			known = true
			err = f.decoder.SkipValue()
			f.out.Skip(1)
		default:
			ignored = cmp.Or(ignored, name)
			err = f.decoder.SkipValue()
		}
		f.lines.unparsed = 0
		if err != nil {
			return err
		}
	}
	if ignored != "" && !known {
		f.fault(f.place(line), fmt.Errorf("%w; this one has %.40q", errNotOTLP, ignored))
	}
	_, err := f.decoder.ReadToken()
	return err
}

func (f *jsonFile) readResources(name string, signal client.Signal, transcode func([]byte) ([]byte, error)) error {
	token, err := f.decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != '[' {
		return errNotOTLP
	}
	opening := []byte(`{"` + name + `":[`)
	for f.decoder.PeekKind() != ']' {
		line := f.lines.line
		resource, err := f.decoder.ReadValue()
		f.lines.unparsed = 0
		if err != nil {
			return err
		}
		export := slices.Concat(opening, resource, []byte("]}"))
		request, err := transcode(export)
		if err != nil {
			lines, err := locate(err, export)
			f.fault(f.place(line+lines), err)
			continue
		}
		f.out.Request(f.place(line), signal, request)
	}
	_, err = f.decoder.ReadToken()
	return err
}

// locate turns the byte that an error names, which counts from the resource and not the file, into lines.
func locate(err error, export []byte) (lines int, _ error) {
	mismatch, isMismatch := errors.AsType[*otlp.MismatchError](err)
	if !isMismatch {
		return 0, err
	}
	lines = bytes.Count(export[:min(mismatch.Offset, int64(len(export)))], []byte("\n"))
	return lines, fmt.Errorf("not valid OTLP JSON: expected %s (%.200q)", mismatch.Expected, mismatch.Pointer)
}
