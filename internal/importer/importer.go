// Package importer brings files into a project, for the CLI and the dashboard alike. It streams,
// and reaches the server only through the API, with the caller's key.
package importer

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/importer/records"
)

// Options say how to import a file.
type Options struct {
	Name    string          // the file's, if it has one
	Mapping records.Mapping // for records
	IsCut   bool            // only the start of the file is given, so a cut at its end is no problem
	DryRun  bool            // count what would be made, and store nothing

	// These are optional, and are called on Run's goroutine.
	OnPreview  func(Preview)        // once, before anything is stored
	OnProgress func(Result)         // after each batch, with all so far
	OnProblem  func(format.Problem) // for each of the first MostProblems
	OnRetry    func(error)          // when the server is busy or restarting, and is being waited for
}

// Run imports one file. What is wrong with the file is among the result's problems. An error means that the
// server can't be reached or refuses the key, or that the context ended; the result then says how far it got.
func Run(ctx context.Context, api *client.Client, file io.Reader, options Options) (Result, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The next batch is read while one is sent. One at a time keeps the traces in the file's order.
	batches := make(chan *batch)
	go func() {
		defer close(batches)
		out := newBatcher(ctx, file, func(full *batch) {
			select {
			case batches <- full:
			case <-ctx.Done():
			}
		})
		out.readFile(options)
	}()
	s := newSender(api, options)
	for isFirst := true; ; isFirst = false {
		select {
		case <-ctx.Done():
			return s.result, context.Cause(ctx)
		case next, more := <-batches:
			if !more {
				return s.result, s.finish(ctx)
			}
			if isFirst && options.OnPreview != nil {
				options.OnPreview(previewOf(next))
			}
			if err := s.send(ctx, next); err != nil {
				return s.result, err
			}
		}
	}
}

// source is a file whose format is known.
type source struct {
	format  format.Format
	content *bufio.Reader
	mark    string // the same whenever this file is imported
}

func open(file io.Reader, asRecords records.Options) (source, error) {
	content, err := format.Open(file, format.HeadBytes)
	if err != nil {
		return source{}, err
	}
	head, _ := content.Peek(format.HeadBytes) // the format meets any failure again, and knows its place
	opened := source{content: content, mark: markOf(asRecords.Name, head)}
	for _, candidate := range formats {
		if candidate.Recognises(head) {
			opened.format = candidate
			return opened, nil
		}
	}
	opened.format = records.Format(head, asRecords)
	return opened, nil
}

// markOf goes by the file's name, so that the rows of a file that was mended and imported again are found together.
func markOf(name string, head []byte) string {
	hash := sha256.Sum256(head)
	name = strings.TrimSpace(domain.Clip(domain.Label(strings.ToValidUTF8(name, "")), domain.MaxTraitLength))
	return cmp.Or(name, hex.EncodeToString(hash[:5]))
}

// countingReader counts the bytes read, and fails once the import has stopped.
type countingReader struct {
	ctx   context.Context
	in    io.Reader
	bytes int64
	isCut bool
}

// errCut ends the start of a file. Readers take it as they take any failure, and so leave out the row that was cut.
var errCut = errors.New("only the start of the file was given")

func (c *countingReader) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.in.Read(buffer)
	c.bytes += int64(n)
	if c.isCut && errors.Is(err, io.EOF) {
		return n, errCut
	}
	return n, err
}
