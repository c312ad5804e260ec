package client

import (
	"testing"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

func TestAReplyIsReadAsItsGeneratedTypeWritesIt(t *testing.T) {
	for _, want := range []Receipt{{}, {Refused: 300}, {Reason: "a warning"}, {Refused: 3, Reason: "ids must be 16 bytes"}} {
		partial := &collectorpb.ExportTracePartialSuccess{RejectedSpans: int64(want.Refused), ErrorMessage: want.Reason}
		body, err := proto.Marshal(&collectorpb.ExportTraceServiceResponse{PartialSuccess: partial})
		if err != nil {
			t.Fatal(err)
		}
		if got, isReply := readReceipt(body); got != want || !isReply {
			t.Errorf("got %+v, %t; want %+v", got, isReply, want)
		}
	}
	for body, want := range map[string]bool{"": true, "<!doctype html>": false, "\x0a\x05ab": false} {
		if _, isReply := readReceipt([]byte(body)); isReply != want {
			t.Errorf("%q is a reply: %t, want %t", body, isReply, want)
		}
	}
}
