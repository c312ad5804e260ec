package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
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

// Refused is the part of an OTLP request that the server will never take.
type Refused struct {
	Count  int
	Reason string
}

// BusyError is a failure that the server said when to retry.
type BusyError struct {
	Cause      *domain.Error
	RetryAfter time.Duration
}

func (e *BusyError) Error() string { return e.Cause.Message }
func (e *BusyError) Unwrap() error { return e.Cause }

// SendOTLP sends one export request, encoded as protobuf.
func (c *Client) SendOTLP(ctx context.Context, signal Signal, request []byte) (Refused, error) {
	response, err := c.send(ctx, http.MethodPost, "/v1/"+string(signal), protobufType, request)
	if err != nil {
		return Refused{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return Refused{}, c.unreachable(err)
	}
	var reply collectorpb.ExportTraceServiceResponse // a reply about logs has the same fields
	if response.StatusCode != http.StatusOK || proto.Unmarshal(body, &reply) != nil {
		return Refused{}, c.otlpFailure(response, body)
	}
	return Refused{int(reply.GetPartialSuccess().GetRejectedSpans()), reply.GetPartialSuccess().GetErrorMessage()}, nil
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
