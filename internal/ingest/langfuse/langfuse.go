// Package langfuse answers the calls that Langfuse's SDKs make besides OTLP: scores, and uploads of media.
package langfuse

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
	"divergent/internal/ingest/evaluations"
)

// Receiver is what these calls share with OTLP exports.
type Receiver interface {
	// Admit finds who is sending.
	Admit(request *http.Request, needed domain.Permissions) (domain.Caller, error)
	// ReadBody lends a request's body to use, within the memory that all requests share.
	ReadBody(request *http.Request, use func(body []byte) error) error
	// StoreLogs stores an OTLP log request.
	StoreLogs(ctx context.Context, project int64, request []byte) error
}

// Service serves the calls.
type Service struct {
	Receiver    Receiver
	Evaluations evaluations.Service
	PublicURL   string
	Secret      string // signs the addresses to upload to; the same on every server
}

// Routes returns a handler for each pattern.
func (s Service) Routes() map[string]http.Handler {
	return map[string]http.Handler{
		"POST /api/public/ingestion":           answer(http.StatusMultiStatus, s.ingest),
		"POST /api/public/scores":              answer(http.StatusOK, s.createScore),
		"POST /api/public/media":               answer(http.StatusCreated, s.offerUpload),
		"PUT /api/public/media/upload/{grant}": answer(http.StatusOK, s.upload),
		"PATCH /api/public/media/{id}":         answer(http.StatusOK, s.noteUpload),
	}
}

type object = map[string]any

// answer writes a call's reply, or its error, as Langfuse would.
func answer(success int, call func(*http.Request) (object, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		status := success
		reply, err := call(request)
		if err != nil {
			failure := domain.AsError(err)
			if failure.Code == domain.Unavailable && request.Context().Err() == nil {
				slog.ErrorContext(request.Context(), "could not store what a Langfuse SDK sent", "error", err)
			}
			status = failure.Code.Status()
			reply = object{"message": failure.Message}
			_, _ = io.CopyN(io.Discard, request.Body, maxFileBytes) // or the sender would see only a broken connection
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, reply, domain.JSONOutput) // it fails only if the caller has left
	})
}

// maxJSONBytes is above the batches that the SDKs make.
const maxJSONBytes = 5 << 20

// read admits a caller, and reads their JSON into a value.
func (s Service) read(request *http.Request, needed domain.Permissions, into any) (domain.Caller, error) {
	caller, err := s.Receiver.Admit(request, needed)
	if err != nil {
		return caller, err
	}
	return caller, s.Receiver.ReadBody(request, func(body []byte) error {
		if len(body) > maxJSONBytes {
			return domain.Errorf(domain.TooLarge, "the body can be up to 5 MiB")
		}
		if err := json.Unmarshal(body, into, jsontext.AllowInvalidUTF8(true)); err != nil {
			return domain.Invalid("body", "is not the JSON that this call takes: %v", err)
		}
		return nil
	})
}
