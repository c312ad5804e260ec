// Package otlpfile reads files of OTLP exports, in whichever encoding, as batches
// of protobuf requests. It holds only one resource's records in memory at a time.
package otlpfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxResourceBytes bounds the part of a file that has to be read whole.
const maxResourceBytes = 250 << 20

var errTooLarge = errors.New("one resource's records take more than 250 MiB; export smaller batches")

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// Batches reads a file to its end. What can't be read is among the batches' faults.
func Batches(file io.Reader) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		b := &batcher{yield: yield}
		b.readFile(file, "")
		b.flush()
	}
}

// WithoutBOM gives UTF-8 for text that starts with a byte-order mark, and anything else as it is.
func WithoutBOM(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

// readFile reads a file, or the record of a length-prefixed file that is at a place.
func (b *batcher) readFile(file io.Reader, record string) {
	plain, err := decompress(bufio.NewReader(file))
	if err != nil {
		b.fault(record, unreadable(err))
		return
	}
	defer plain.Close()
	in := bufio.NewReader(&stickyReader{in: WithoutBOM(plain)})
	switch head, _ := in.Peek(in.Size()); {
	case isProtobuf(head):
		b.readProtobuf(in, record)
	case isLengthPrefixed(head) && record == "":
		b.readLengthPrefixed(in)
	default:
		b.readJSON(in, record)
	}
}

func decompress(in *bufio.Reader) (io.ReadCloser, error) {
	switch head, err := in.Peek(len(zstdMagic)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return gzip.NewReader(in)
	case bytes.HasPrefix(head, []byte(zstdMagic)):
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	default:
		return io.NopCloser(in), nil
	}
}

// A request's first tag is the same byte as a newline. The tag of a second field is one that no JSON holds.
func isProtobuf(head []byte) bool {
	return len(head) > 0 && head[0] == firstField && bytes.IndexByte(head, secondField) > 0
}

// No request is so long that the first of its length's four bytes is a tab or more.
func isLengthPrefixed(head []byte) bool { return len(head) > 0 && head[0] < '\t' }

func unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the file is cut off")
	}
	return fmt.Errorf("can't be read: %w", err)
}

// stickyReader repeats its first error, which a look ahead would otherwise swallow.
type stickyReader struct {
	in  io.Reader
	err error
}

func (s *stickyReader) Read(buffer []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.in.Read(buffer)
	}
	return n, s.err
}
