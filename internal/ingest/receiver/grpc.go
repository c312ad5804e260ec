package receiver

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"

	"divergent/internal/domain"
)

// A gRPC message follows a byte that says whether it is compressed, and four of length.
const frameHeaderBytes = 5

// overGRPC serves the one unary call that OTLP has, on net/http's HTTP/2. A
// grpc.Server would read and decompress each message before we could reserve
// memory for it, and so couldn't share the bound that HTTP exports keep to.
func (r *Receiver) overGRPC(signal signal) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Accept-Encoding", encodings)
		result := newOutcome()
		err := survive(request.Context(), func() error { return r.exportGRPC(request, signal, result) })
		if err != nil {
			failed := failureOf(request.Context(), err)
			w.Header().Set("Grpc-Status", strconv.Itoa(int(failed.code())))
			w.Header().Set("Grpc-Message", url.PathEscape(failed.message))
			return
		}
		response := exportResponse(signal, result)
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", strconv.Itoa(int(codes.OK)))
		header := binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response)))
		_, _ = w.Write(append(header, response...))
		_ = http.NewResponseController(w).Flush() // or it would be given a Content-Length
	})
}

func (r *Receiver) exportGRPC(request *http.Request, signal signal, result *outcome) error {
	caller, err := r.Admit(request, domain.ToSendSpans)
	if err != nil {
		return err
	}
	var header [frameHeaderBytes]byte
	if _, err := io.ReadFull(request.Body, header[:]); err != nil {
		return &failure{http.StatusBadRequest, "the call has no message"}
	}
	encoding := ""
	length := int64(binary.BigEndian.Uint32(header[1:]))
	if header[0] != 0 {
		encoding = request.Header.Get("Grpc-Encoding")
	}
	memory := reservation{memory: r.memory}
	defer memory.release()
	message := &io.LimitedReader{R: request.Body, N: length}
	body, err := memory.read(request.Context(), message, encoding, length)
	if err != nil {
		return err
	}
	if message.N > 0 {
		return &failure{http.StatusBadRequest, "the message is shorter than its frame says"}
	}
	return signal.store(request.Context(), caller, body, result)
}
