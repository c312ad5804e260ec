package receiver

import (
	"io"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/domain"
	"divergent/internal/ingest"
)

// Exporters compare these exactly, so replies add no charset.
const (
	protobufType = "application/x-protobuf"
	jsonType     = "application/json"
)

const bodyTimeout = time.Minute

func (r *Receiver) overHTTP(signal signal) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		control := http.NewResponseController(w)
		_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
		contentType, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
		result := newOutcome()
		err := survive(request.Context(), func() error { return r.exportHTTP(request, signal, contentType, result) })
		if err == nil {
			if result.knownSpans > 0 {
				w.Header().Set(domain.KnownSpansHeader, strconv.Itoa(result.knownSpans))
			}
			reply(w, http.StatusOK, contentType, exportResponse(signal, result), exportResponseJSON(signal, result))
			return
		}
		failed := failureOf(request.Context(), err)
		if failed.status == http.StatusServiceUnavailable || failed.status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "2")
		}
		// Many clients read nothing until they have sent everything, and would see only a broken connection.
		_ = control.EnableFullDuplex()
		code := uint64(failed.code())
		asJSON := map[string]any{"code": code, "message": failed.message}
		reply(w, failed.status, contentType, numberAndText(code, failed.message), asJSON)
		_ = control.Flush()
		_, _ = io.CopyN(io.Discard, request.Body, 2*ingest.MaxRequestBytes)
	})
}

func (r *Receiver) exportHTTP(request *http.Request, signal signal, contentType string, result *outcome) error {
	if request.Method != http.MethodPost {
		return &failure{http.StatusMethodNotAllowed, "send exports with POST"}
	}
	caller, err := r.Admit(request, domain.ToSendSpans)
	if err != nil {
		return err
	}
	if contentType != jsonType && contentType != protobufType && contentType != "application/protobuf" {
		return &failure{http.StatusUnsupportedMediaType, "Content-Type must be " + protobufType + " or " + jsonType}
	}
	return r.withBody(request, func(body []byte) error {
		if contentType == jsonType {
			body, err = signal.fromJSON(body)
			if err != nil {
				return unreadable(err)
			}
		}
		return signal.store(request.Context(), caller, body, result)
	})
}

// reply answers in the request's own encoding.
func reply(w http.ResponseWriter, status int, requestType string, asProtobuf []byte, asJSON map[string]any) {
	body := asProtobuf
	contentType := protobufType
	if requestType != protobufType && requestType != "application/protobuf" {
		body, _ = json.Marshal(asJSON, json.Deterministic(true))
		contentType = jsonType
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// numberAndText encodes both a google.rpc.Status and a partial success, which have the same two fields.
func numberAndText(number uint64, text string) []byte {
	message := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), number)
	return protowire.AppendString(protowire.AppendTag(message, 2, protowire.BytesType), domain.Label(text))
}

func exportResponse(signal signal, result *outcome) []byte {
	if result.message(signal) == "" {
		return nil
	}
	partialSuccess := numberAndText(uint64(result.refused.Total()), result.message(signal))
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), partialSuccess)
}

func exportResponseJSON(signal signal, result *outcome) map[string]any {
	if result.message(signal) == "" {
		return nil
	}
	return map[string]any{
		"partialSuccess": map[string]string{
			signal.rejectedField: strconv.Itoa(result.refused.Total()),
			"errorMessage":       result.message(signal),
		},
	}
}
