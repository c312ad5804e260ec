package operations_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"divergent/internal/testkit"
)

var rounds = flag.Int("rounds", 4, "how many times to kill the server on each engine")

func TestAKilledServerLosesNothingThatItAcknowledged(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database := testkit.NewDatabase(t, engine)
		server := testkit.Serve(t, database)
		load := startLoad(t, server.Site, server.LeadKey, isUnreachable)
		for range *rounds {
			time.Sleep(rand.N(150 * time.Millisecond)) // so that the kill lands anywhere in a write
			server.Kill()
			server.Restart()
			load.awaitProgress()
		}
		load.finishAndVerify()
		if load.refused.Load() == 0 {
			t.Error("no call was cut off, so the kills tested nothing")
		}
		server.Kill()
		mustBeSound(t, database)
	})
}
