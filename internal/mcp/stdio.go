package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/client"
)

// ServeStdio serves the tools on standard input and output, until input or ctx ends.
func ServeStdio(ctx context.Context, api *client.Client) error {
	err := newServer(func(*mcp.CallToolRequest) *client.Client { return api }).Run(ctx, &patientStdio{})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// lastAnswers bounds the wait for calls that are still running when input ends.
const lastAnswers = 10 * time.Second

// patientStdio holds back the end of input until every call is answered.
// The SDK drops those answers, so requests piped in from a file would get none.
type patientStdio struct {
	mcp.Connection
	unanswered sync.Map // of jsonrpc.ID to a channel that its answer closes
}

func (p *patientStdio) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	output := &sharedOutput{WriteCloser: os.Stdout}
	messages, passOn := io.Pipe()
	go func() { _ = passOn.CloseWithError(screenLines(os.Stdin, passOn, output)) }()
	p.Connection, err = (&mcp.IOTransport{Reader: messages, Writer: output}).Connect(ctx)
	return p, err
}

func (p *patientStdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		p.unanswered.LoadOrStore(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		ctx, cancel := context.WithTimeout(ctx, lastAnswers)
		defer cancel()
		for _, answered := range p.unanswered.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (p *patientStdio) Write(ctx context.Context, message jsonrpc.Message) error {
	err := p.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := p.unanswered.LoadAndDelete(response.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}

// screenLines passes on the lines that are messages, and answers the others. The SDK would end the session at one.
func screenLines(input io.Reader, messages, answers io.Writer) error {
	lines := bufio.NewReaderSize(input, maxMessageBytes)
	for {
		line, readErr := lines.ReadSlice('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark))
		refusal := checkMessage(line)
		for errors.Is(readErr, bufio.ErrBufferFull) {
			refusal = tooLong
			_, readErr = lines.ReadSlice('\n')
		}
		var writeErr error
		switch {
		case len(line) == 0:
		case refusal != nil:
			_, writeErr = answers.Write(refusal.line())
		default:
			_, writeErr = fmt.Fprintf(messages, "%s\n", line)
		}
		if err := cmp.Or(writeErr, readErr); err != nil {
			return err
		}
	}
}

// PowerShell starts what it pipes with this.
var byteOrderMark = []byte("\ufeff")

// sharedOutput keeps the SDK's lines and ours from running into each other.
type sharedOutput struct {
	io.WriteCloser
	mu sync.Mutex
}

func (s *sharedOutput) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.WriteCloser.Write(line)
}
