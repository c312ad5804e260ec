package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// Open gives a file's content decompressed, and without a byte-order mark. Up to headBytes can be peeked at.
func Open(file io.Reader, headBytes int) (*bufio.Reader, error) {
	plain, err := decompress(bufio.NewReader(file))
	if err != nil {
		return nil, Unreadable(err)
	}
	return bufio.NewReaderSize(&stickyReader{in: WithoutBOM(plain)}, headBytes), nil
}

// WithoutBOM gives UTF-8 for text that starts with a byte-order mark, and anything else as it is.
func WithoutBOM(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(transform.Nop))
}

// decompress gives a reader that needs no closing: neither kind starts a goroutine.
func decompress(in *bufio.Reader) (io.Reader, error) {
	head, err := in.Peek(len(zstdMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return gzip.NewReader(in)
	case bytes.HasPrefix(head, []byte(zstdMagic)):
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	default:
		return in, nil
	}
}

// Unreadable explains a failure to read from a file.
func Unreadable(err error) error {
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
