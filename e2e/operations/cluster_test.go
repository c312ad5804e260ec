package operations_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// cluster is several servers on one database.
type cluster struct {
	servers []*testkit.Process
	key     string
}

// startCluster starts servers at the same moment on an empty database. Just one may show a first key.
func startCluster(t *testing.T, size int, database string, flags ...string) cluster {
	c := cluster{servers: make([]*testkit.Process, size)}
	together(t, size, func(i int) { c.servers[i] = testkit.Serve(t, database, flags...) })
	var keys []string
	for _, server := range c.servers {
		keys = append(keys, anyKey.FindAllString(server.Output.String(), -1)...)
	}
	if len(keys) != 1 {
		t.Fatalf("%d servers showed %d first keys", size, len(keys))
	}
	c.key = keys[0]
	return c
}

func (c cluster) site(turn int) testkit.Site   { return c.servers[turn%len(c.servers)].Site }
func (c cluster) lead(turn int) *client.Client { return c.site(turn).Client(c.key) }

func TestServersThatStartTogetherShareOneKeyAndEachSignIn(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		c := startCluster(t, 4, testkit.NewDatabase(t, engine))
		cookie := c.site(0).SignIn(t, c.key)
		for i := range c.servers {
			if keys := testkit.Must(c.lead(i).Keys(t.Context()))(t).Keys; len(keys) != 1 {
				t.Errorf("server %d lists %d keys", i, len(keys))
			}
			if in, out := get(
				t,
				c.site(i),
				"/traces",
				"",
				"Cookie",
				cookie,
			), get(
				t,
				c.site(i),
				"/traces",
				"",
			); in.Status != http.StatusOK ||
				out.Status == http.StatusOK {
				t.Errorf("server %d answered %d with the cookie, and %d without", i, in.Status, out.Status)
			}
		}
	})
}

func TestTwoServersShareOnePostgreSQL(t *testing.T) {
	for name, reach := range map[string]func(*testing.T, string) string{
		"directly":         func(_ *testing.T, database string) string { return database },
		"behind PgBouncer": behindPgBouncer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			postgres, database := ownPostgres(t, "deadlock_timeout=100ms")
			c := startCluster(t, 2, reach(t, database))
			t.Run("spans and scores of the same traces", c.takeTheSameTraces)
			t.Run("the cap on scores", c.raceToTheCap)
			t.Run("expiry", func(t *testing.T) {
				expireOnce(t,
					startCluster(t, 2, reach(t, testkit.Must(postgres.NewDatabase(t.Context()))(t)), "--retention", "2s"))
			})
			if logged := string(
				testkit.Must(os.ReadFile(postgres.LogPath()))(t),
			); strings.Contains(logged, "deadlock") ||
				strings.Contains(logged, "ERROR") {
				t.Errorf("PostgreSQL logged:\n%s", logged)
			}
		})
	}
}

// takeTheSameTraces sends every span twice, shuffled over both servers, while scores
// are set, replaced and deleted, and a reader asks each server in turn for the feed.
func (c cluster) takeTheSameTraces(t *testing.T) {
	const traces, writers, spansPerRequest = 100, 8, 5
	var spans []testkit.Span
	for trace := range uint64(traces) {
		spans = slices.Concat(spans, spansOf(trace+1), spansOf(trace+1))
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	requests := slices.Collect(slices.Chunk(spans, spansPerRequest))

	var follower replica
	var finished atomic.Int64
	together(t, writers+1, func(writer int) {
		for turn := 0; writer == writers && finished.Load() < writers; turn++ {
			testkit.Check(t, follower.catchUp(c.lead(turn)))
		}
		defer finished.Add(1)
		for i := writer; writer < writers && i < len(requests); i += writers {
			c.site(writer).Send(t, c.key, requests[i]...)
			for _, span := range requests[i][:3] {
				// The other server must know at once of what this one acknowledged.
				id := testkit.TraceID(span.Trace)
				other := c.lead(writer + 1)
				score := testkit.Must(
					other.SetScore(t.Context(), id,
						domain.Judgement{Name: fmt.Sprint("name", i%2), Value: domain.Number(float64(i))}),
				)(t)
				if i%5 == 0 {
					if _, err := c.lead(writer).DeleteScore(t.Context(), id, score.ID); !domain.HasCode(err, domain.NotFound) {
						testkit.Check(t, err)
					}
				}
			}
		}
	})
	for trace := range traces {
		mustBeWhole(t, c.lead(trace), testkit.TraceID(uint64(trace+1)))
	}
	if listed := len(allTraces(t, c.lead(0), domain.Filter{Name: "agent", Errors: true})); listed != traces {
		t.Errorf("%d traces are listed, want %d", listed, traces)
	}
	follower.mustAgree(t, c.lead(1))
}

func (c cluster) raceToTheCap(t *testing.T) {
	const trace, writers, each = 1_000_000, 16, 20
	c.site(0).Send(t, c.key, spansOf(trace)...)
	var accepted atomic.Int64
	together(t, writers, func(writer int) {
		for i := range each {
			_, err := c.lead(writer).SetScore(t.Context(), testkit.TraceID(trace),
				domain.Judgement{Name: fmt.Sprint("name", writer, ".", i), Value: domain.Bool(true)})
			if !domain.HasCode(err, domain.ScoreLimit) {
				testkit.Check(t, err)
				accepted.Add(1)
			}
		}
	})
	stored := testkit.Must(c.lead(0).Annotations(t.Context(), testkit.TraceID(trace)))(t).Scores
	if accepted.Load() != domain.MaxScoresPerTrace || len(stored) != domain.MaxScoresPerTrace {
		t.Errorf("%d scores were accepted and %d stored, want %d", accepted.Load(), len(stored), domain.MaxScoresPerTrace)
	}
}

func expireOnce(t *testing.T, c cluster) {
	unreported := map[string]int{}
	for turn := range 60 {
		id := testkit.TraceID(uint64(turn + 1))
		c.site(turn).Send(t, c.key, spansOf(uint64(turn+1))...)
		// On a slow machine the trace may have expired already.
		if _, err := c.lead(
			turn,
		).SetScore(
			t.Context(),
			id,
			domain.Judgement{Name: "seen", Value: domain.Bool(true)},
		); !domain.HasCode(
			err,
			domain.NotFound,
		) {
			testkit.Check(t, err)
			unreported[id] = 1
		}
	}
	testkit.Eventually(t, "every trace has expired", func() bool {
		return len(allTraces(t, c.lead(0), domain.Filter{})) == 0
	})
	var follower replica
	follower.mustAgree(t, c.lead(1))
	for _, change := range follower.changes {
		if change.Op == domain.TraceExpired {
			unreported[change.TraceID]--
		}
	}
	for id, count := range unreported {
		if count != 0 {
			t.Errorf("the feed reports the expiry of %s %d times", id, 1-count)
		}
	}
}
