package receiver

import (
	"net/http"
	"testing"

	"google.golang.org/grpc/codes"

	"divergent/internal/ingest"
	"divergent/internal/ingest/block"
)

func TestAPanicWhilePreparingFailsOnlyThatRequest(t *testing.T) {
	// Cleaning never leaves a record without an origin, so preparing one panics, on every core that helps.
	batch := make([]ingest.Sent, 64)
	for i := range batch {
		batch[i].Records = []block.Record{{}}
	}
	for range 20 { // more often than there are cores, so that one that wasn't given back would show
		err := survive(t.Context(), func() error {
			new(ingest.Memory).PrepareAll(1, batch)
			return nil
		})
		if err == nil {
			t.Fatal("the request succeeded")
		}
		failed := failureOf(t.Context(), err)
		if failed.status != http.StatusInternalServerError || failed.code() != codes.Internal {
			t.Fatalf("got %d %v, want a failure that exporters don't retry", failed.status, failed.code())
		}
	}
}
