package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const maxMessageBytes = mcp.DefaultMaxRequestBodyBytes

// refusal is a JSON-RPC error for a message that never reaches a tool.
type refusal struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"` // null if the message has none that can be read
	Error   jsonrpc.Error   `json:"error"`
}

var tooLong = refusalOf(nil, jsonrpc.CodeInvalidRequest, "a message can be up to 4 MiB")

func refusalOf(message []byte, code int64, reason string) *refusal {
	refused := &refusal{Version: "2.0", Error: jsonrpc.Error{Code: code, Message: reason}}
	if id := gjson.GetBytes(message, "id"); id.Type == gjson.String || id.Type == gjson.Number {
		refused.ID = json.RawMessage(id.Raw)
	}
	return refused
}

func (r *refusal) line() []byte {
	encoded, _ := json.Marshal(r) // the id came from valid JSON
	return append(encoded, '\n')
}

// checkMessage refuses what is neither a JSON-RPC message nor a batch of them.
func checkMessage(message []byte) *refusal {
	if err := json.Unmarshal(message, new(json.RawMessage)); err != nil {
		return refusalOf(nil, jsonrpc.CodeParseError, "a message must be JSON, and over stdio on one line: "+err.Error())
	}
	var batch []json.RawMessage
	if json.Unmarshal(message, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{message}
	}
	calls := map[jsonrpc.ID]bool{}
	for _, each := range batch {
		decoded, err := jsonrpc.DecodeMessage(each)
		if err != nil {
			return refusalOf(message, jsonrpc.CodeInvalidRequest,
				`a message must be an object with "jsonrpc": "2.0", a method, and a string or a number as its id`)
		}
		request, isRequest := decoded.(*jsonrpc.Request)
		if !isRequest || !request.IsCall() {
			continue
		}
		if calls[request.ID] {
			return refusalOf(nil, jsonrpc.CodeInvalidRequest, "each call in a batch needs an id of its own")
		}
		calls[request.ID] = true
	}
	return nil
}

// serveMessage hands a request to the SDK, and makes JSON-RPC errors of what that would refuse in plain text.
func serveMessage(w http.ResponseWriter, r *http.Request, transport http.Handler) {
	if r.Method != http.MethodPost {
		transport.ServeHTTP(w, r)
		return
	}
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if _, isTooLong := errors.AsType[*http.MaxBytesError](err); isTooLong {
		tooLong.serve(w, http.StatusRequestEntityTooLarge)
		return
	}
	if refused := checkMessage(message); refused != nil {
		refused.serve(w, http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(message))
	reply := &plainErrorCatcher{ResponseWriter: w}
	transport.ServeHTTP(reply, r)
	if reply.status != 0 {
		servePlainError(w, message, reply.status, strings.TrimSpace(reply.text.String()))
	}
}

func servePlainError(w http.ResponseWriter, message []byte, status int, text string) {
	method := strconv.Quote(gjson.GetBytes(message, "method").Str)
	refused := refusalOf(message, jsonrpc.CodeInvalidRequest, text)
	isUnknownMethod := strings.HasSuffix(text, method+" unsupported") // the SDK gives no other sign
	switch {
	case !isUnknownMethod:
		refused.serve(w, status)
	case refused.ID == nil:
		w.WriteHeader(http.StatusAccepted) // a notification is never answered
	default:
		// Clients take any other status for a broken connection.
		reason := fmt.Sprintf("method not found: %s", method)
		refusalOf(message, jsonrpc.CodeMethodNotFound, reason).serve(w, http.StatusOK)
	}
}

func (r *refusal) serve(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(r.line()) // it fails only if the caller has left
}

// plainErrorCatcher holds back a reply that is an error in plain text, and lets any other through.
type plainErrorCatcher struct {
	http.ResponseWriter
	status int // of the error, or 0
	text   strings.Builder
}

func (c *plainErrorCatcher) WriteHeader(status int) {
	if status >= http.StatusBadRequest && strings.HasPrefix(c.Header().Get("Content-Type"), "text/plain") {
		c.status = status
		return
	}
	c.ResponseWriter.WriteHeader(status)
}

func (c *plainErrorCatcher) Write(data []byte) (int, error) {
	if c.status != 0 {
		return c.text.Write(data)
	}
	return c.ResponseWriter.Write(data)
}

// Unwrap lets the SDK flush.
func (c *plainErrorCatcher) Unwrap() http.ResponseWriter { return c.ResponseWriter }
