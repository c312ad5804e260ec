package client

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
)

// InProcess makes a client that skips the socket, but not the API: its requests go straight to the handler.
func InProcess(api http.Handler) *Client { return newClient("http://api", handlerTransport{api}) }

type handlerTransport struct {
	handler http.Handler
}

// RoundTrip streams the reply through a pipe, so that an export takes no more memory than over a socket.
func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	w := &pipedResponse{PipeWriter: writer, header: http.Header{}, started: make(chan struct{})}
	go func() {
		defer func() {
			cause := recover()
			if cause == nil {
				w.WriteHeader(http.StatusOK)
				_ = writer.Close()
				return
			}
			if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
				slog.Error("an API call panicked", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			}
			w.WriteHeader(http.StatusServiceUnavailable)
			_ = writer.CloseWithError(io.ErrUnexpectedEOF)
		}()
		t.handler.ServeHTTP(w, request.Clone(request.Context()))
	}()
	<-w.started
	return &http.Response{
		StatusCode:    w.status,
		Status:        http.StatusText(w.status),
		Header:        w.sent,
		Body:          reader,
		ContentLength: -1,
		Request:       request,
	}, nil
}

type pipedResponse struct {
	*io.PipeWriter
	header, sent http.Header
	status       int
	start        sync.Once
	started      chan struct{}
}

func (w *pipedResponse) Header() http.Header { return w.header }

func (w *pipedResponse) WriteHeader(status int) {
	w.start.Do(func() {
		w.status = status
		w.sent = w.header.Clone()
		close(w.started)
	})
}

func (w *pipedResponse) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(data)
}
