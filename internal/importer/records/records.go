// Package records reads rows of CSV, TSV, JSON and JSON Lines as traces, sessions and scores.
package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/htmlindex"

	"divergent/internal/importer/format"
)

// The attributes that keep a record's id, so that labels can follow in another file.
const (
	IDKey             = "record.id"
	ConversationIDKey = "record.conversation.id" // on the last turn
)

// maxRecordBytes bounds one row or record.
const maxRecordBytes = 32 << 20

var (
	errTooLarge = errors.New("this takes more than 32 MiB, the most that one record can")
	errNotUTF8  = errors.New("this is not UTF-8 text: save the file as UTF-8, or name its encoding, like windows-1252")
)

// The fields, and the types of their values, are learned from this much of a file.
const (
	sampleRecords = 1000
	sampleBytes   = 4 << 20
)

// Options say how to read records.
type Options struct {
	Name    string // the file's
	Mapping Mapping

	// IsPreview says that nothing will be stored, so a chat log is shown from as much as is given and fits in memory.
	IsPreview bool

	OnLayout  func(Layout)
	OnSession func()      // for each conversation
	IsStopped func() bool // for the work that is left once the file has been read
}

// value is what a field holds. A table's cells are all strings.
type value = gjson.Result

// record is a row of cells, or a JSON object, or what is wrong at its place.
type record struct {
	place format.Place
	cells []string
	json  string
	fault error
}

func (r record) size() int {
	size := len(r.json)
	for _, cell := range r.cells {
		size += len(cell)
	}
	return size
}

// source gives a file's records.
type source interface {
	// next fails with io.EOF after the last.
	next() (record, error)
	// fields lists those that the first records have.
	fields(sample []record) fieldSet
}

// Format reads the file that starts with head as records.
func Format(head []byte, options Options) format.Format {
	name := "CSV"
	if isJSON(head) {
		name = "JSON"
	}
	return format.Format{Name: name, Read: func(file io.Reader, out format.Sink) error {
		return read(file, options, out)
	}}
}

func read(file io.Reader, options Options, out format.Sink) error {
	in, err := open(file, options.Mapping)
	if err != nil {
		return err
	}
	sample, ended := readSample(in)
	if !hasRecord(sample) {
		return reportFaults(sample, ended, out)
	}
	fields := in.fields(sample)
	fields.mayGrow = fields.mayGrow && ended == nil
	options.Mapping = guess(options.Mapping, fields, sample)
	options.OnLayout(Layout{Fields: fields.describe(sample), Mapping: options.Mapping})
	convert, err := newConverter(options, fields, sample, out)
	if err != nil {
		return err
	}
	defer convert.log.rows.spill.close()
	for _, first := range sample {
		convert.take(first)
	}
	for ended == nil && convert.wantsMore() {
		var next record
		next, ended = in.next()
		if ended == nil {
			convert.take(next)
		}
	}
	convert.finish(errors.Is(ended, io.EOF))
	return unlessEOF(ended)
}

func open(file io.Reader, mapping Mapping) (source, error) {
	if mapping.Encoding != "" {
		encoding, err := htmlindex.Get(mapping.Encoding)
		if err != nil {
			return nil, fmt.Errorf("%q is not an encoding; some are windows-1252, macintosh, shift_jis and gbk",
				mapping.Encoding)
		}
		file = encoding.NewDecoder().Reader(file)
	}
	in := bufio.NewReaderSize(file, format.HeadBytes)
	head, _ := in.Peek(format.HeadBytes) // a failure is met again, further on
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is a workbook or a zip archive: save the sheet as CSV, or unpack the archive")
	case bytes.HasPrefix(head, []byte("PAR1")):
		return nil, errors.New("this is a Parquet file: save it as JSON Lines or CSV")
	case bytes.IndexByte(head[:min(len(head), 2)], 0) >= 0:
		return nil, errors.New("this is not UTF-8 text: save the file as UTF-8, or name its encoding, like utf-16le")
	case isJSON(head):
		return openJSON(in, string(head), mapping)
	default:
		return openTable(in, head, mapping)
	}
}

// readSample reads the first records, and says why there are no more, if there aren't.
func readSample(in source) (sample []record, ended error) {
	for size := 0; len(sample) < sampleRecords && size < sampleBytes; {
		next, err := in.next()
		if err != nil {
			return sample, err
		}
		sample = append(sample, next)
		size += next.size()
	}
	return sample, nil
}

func hasRecord(sample []record) bool {
	for _, each := range sample {
		if each.fault == nil {
			return true
		}
	}
	return false
}

// reportFaults ends a file that starts with no record at all.
func reportFaults(sample []record, ended error, out format.Sink) error {
	for _, each := range sample {
		out.Problem(each.place, each.fault)
	}
	if ended == nil {
		return errors.New("nothing at the start of this file is a record, so the rest was not read")
	}
	return unlessEOF(ended)
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readFailure explains why a file's bytes ran out, unless it just ended.
func readFailure(err error) error {
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	return format.Unreadable(err)
}
