package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"divergent/internal/domain"
)

// Signal is what an OTLP request carries.
type Signal string

// The signals that the server takes.
const (
	Traces Signal = "traces"
	Logs   Signal = "logs"
)

const protobufType = "application/x-protobuf"

// Receipt says what of an OTLP request the server didn't add.
type Receipt struct {
	Refused int // and will never take
	Reason  string
	Known   int // spans that it had already
}

// BusyError is a failure that the server said when to retry.
type BusyError struct {
	Cause      *domain.Error
	RetryAfter time.Duration
}

func (e *BusyError) Error() string { return e.Cause.Message }
func (e *BusyError) Unwrap() error { return e.Cause }

// SendOTLP sends one export request, encoded as protobuf.
func (c *Client) SendOTLP(ctx context.Context, signal Signal, request []byte) (Receipt, error) {
	response, err := c.send(ctx, http.MethodPost, "/v1/"+string(signal), protobufType, request)
	if err != nil {
		return Receipt{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return Receipt{}, c.unreachable(err)
	}
	receipt, isReply := readReceipt(body)
	if response.StatusCode != http.StatusOK || !isReply {
		return Receipt{}, c.otlpFailure(response, body)
	}
	receipt.Known, _ = strconv.Atoi(response.Header.Get(domain.KnownSpansHeader)) // which is absent for none
	return receipt, nil
}

// readReceipt reads a reply about traces or logs. Its generated type would link
// a gRPC server and gateway into the binary, and cost every start time and memory.
func readReceipt(body []byte) (_ Receipt, isReply bool) {
	const partialSuccess, rejectedCount, errorMessage = 1, 1, 2
	reply, isReply := fieldsOf(body)
	if !isReply {
		return Receipt{}, false
	}
	message, _ := protowire.ConsumeBytes(reply[partialSuccess])
	partial, isReply := fieldsOf(message)
	count, _ := protowire.ConsumeVarint(partial[rejectedCount])
	reason, _ := protowire.ConsumeString(partial[errorMessage])
	return Receipt{Refused: int(count), Reason: reason}, isReply
}

// fieldsOf gives the encoded value of each field of a protobuf message.
func fieldsOf(message []byte) (_ map[protowire.Number][]byte, isValid bool) {
	fields := map[protowire.Number][]byte{}
	for len(message) > 0 {
		number, _, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil, false
		}
		_, _, tagLength := protowire.ConsumeTag(message)
		fields[number] = message[tagLength:length]
		message = message[length:]
	}
	return fields, true
}

func (c *Client) otlpFailure(response *http.Response, body []byte) error {
	failure := domain.Errorf(domain.InvalidRequest, "the server answered %s", response.Status)
	var status statuspb.Status
	if response.Header.Get("Content-Type") == protobufType && proto.Unmarshal(body, &status) == nil {
		failure.Message = status.GetMessage()
	}
	switch response.StatusCode {
	case http.StatusBadRequest:
	case http.StatusUnauthorized:
		failure.Code = domain.Unauthorized
	case http.StatusForbidden:
		failure.Code = domain.Forbidden
	case http.StatusRequestEntityTooLarge:
		failure.Code = domain.TooLarge
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failure.Code = domain.Unavailable
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return &BusyError{failure, time.Duration(seconds) * time.Second}
	default:
		return c.unreachable(fmt.Errorf("something else answered %s", response.Status))
	}
	return failure
}
