package operations_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/testkit"
)

// A page's cost goes by the turns on it, and not by the session's length or by how far in it opens.
func TestASessionOf2000TurnsOpensAtAnyTurn(t *testing.T) {
	const turns, resent = 2000, 20
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
	var history []string
	var spans []testkit.Span
	for number := uint64(1); number <= turns; number++ {
		answer := fmt.Sprint("Answer ", number, ".")
		history = append(history[max(len(history)-4*resent, 0):], "user", fmt.Sprint("Question ", number, "."))
		span := testkit.Chat(number, "", answer)
		span.Start = time.Duration(number) * time.Minute
		span.End = span.Start + time.Second
		span.Attributes["session.id"] = "long"
		span.Attributes["gen_ai.input.messages"] = testkit.Messages(history...)
		history = append(history, "assistant", answer)
		spans = append(spans, span)
	}
	slices.Reverse(spans)
	server.Send(t, server.LeadKey, spans...)

	cookie := server.SignIn(t, server.LeadKey)
	for _, number := range []uint64{1, 777, turns} {
		started := time.Now()
		page := string(get(t, server.Site, "/sessions?id=long&turn="+testkit.TraceID(number), "", "Cookie", cookie).Body)
		t.Logf("turn %d took %v, in %d bytes", number, time.Since(started), len(page))
		testkit.Contains(t, page, fmt.Sprint("Answer ", number, "."), "2,000 turns")
		testkit.Lacks(t, page, "earlier message")
		if shown := strings.Count(page, "<article"); shown > 25 || len(page) > 200_000 {
			t.Errorf("turn %d opens with %d turns, in %d bytes", number, shown, len(page))
		}
	}
}
