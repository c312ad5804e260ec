package client

import (
	"testing"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

func TestAReplyIsReadAsItsGeneratedTypeWritesIt(t *testing.T) {
	for _, want := range []Refused{{}, {Count: 300}, {Reason: "a warning"}, {3, "ids must be 16 bytes"}} {
		partial := &collectorpb.ExportTracePartialSuccess{RejectedSpans: int64(want.Count), ErrorMessage: want.Reason}
		body, err := proto.Marshal(&collectorpb.ExportTraceServiceResponse{PartialSuccess: partial})
		if err != nil {
			t.Fatal(err)
		}
		if got, isReply := readRefused(body); got != want || !isReply {
			t.Errorf("got %+v, %t; want %+v", got, isReply, want)
		}
	}
	for body, want := range map[string]bool{"": true, "<!doctype html>": false, "\x0a\x05ab": false} {
		if _, isReply := readRefused([]byte(body)); isReply != want {
			t.Errorf("%q is a reply: %t, want %t", body, isReply, want)
		}
	}
}
