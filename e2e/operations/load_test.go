package operations_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const (
	loadWriters      = 4
	tracesPerRequest = 6
	spansPerTrace    = 5
	tokensPerCall    = 7
	confidential     = "confidential" // in every trace and comment, and so in no log
)

// spansOf is a trace of model calls, one of which failed, with the root last.
func spansOf(trace uint64) (spans []testkit.Span) {
	for id := uint64(spansPerTrace); id > 1; id-- {
		call := testkit.Chat(trace, strings.Repeat(fmt.Sprint(confidential, " question ", trace*id, " "), 20),
			confidential+" answer")
		call.ID = id
		call.Parent = 1
		call.Start = time.Duration(id)
		call.Attributes["gen_ai.usage.input_tokens"] = tokensPerCall
		spans = append(spans, call)
	}
	spans[0].Error = confidential + " failure"
	return append(spans, testkit.Span{Trace: trace, ID: 1, Name: "agent", End: time.Minute})
}

// A trace's life goes through these stages, one call each. Only the first trace of a request gets past being sent.
const (
	unsent = iota
	sent
	scored
	rescored
	scoredAgain
	unscored
	deleted // for one in three of those
)

// scoresAt gives the scores at each stage when the trace exists.
var scoresAt = map[int]map[string]float64{
	sent:        {},
	scored:      {"first": 1},
	rescored:    {"first": 2},
	scoredAgain: {"first": 2, "second": 3},
	unscored:    {"second": 3},
}

// ledger has each trace's last acknowledged stage.
type ledger map[uint64]int

// load writes traces and scores without pause, while a reader follows the feed. A call that fails is never
// tried again, since that would repair what a test is looking for.
type load struct {
	t       *testing.T
	site    testkit.Site
	key     string
	api     *client.Client
	mayFail func(error) bool
	stop    func()

	follower                    replica
	requests, finished, refused atomic.Uint64
	mu                          sync.Mutex
	stages                      ledger
}

func neverFails(error) bool { return false }

func isUnavailable(err error) bool { return domain.HasCode(err, domain.Unavailable) }

func isUnreachable(err error) bool {
	_, unreachable := errors.AsType[*client.UnreachableError](err)
	return unreachable
}

func startLoad(t *testing.T, site testkit.Site, key string, mayFail func(error) bool) *load {
	l := &load{t: t, site: site, key: key, api: site.Client(key), mayFail: mayFail, stages: ledger{}}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for range loadWriters {
		running.Go(func() { l.repeat(ctx, l.write) })
	}
	running.Go(func() {
		l.repeat(ctx, func() error {
			time.Sleep(10 * time.Millisecond)
			return l.follower.catchUp(l.api)
		})
	})
	l.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(l.stop)
	l.awaitProgress()
	return l
}

func (l *load) repeat(ctx context.Context, work func() error) {
	for ctx.Err() == nil {
		if err := work(); err != nil && !l.mayFail(err) {
			l.t.Errorf("under load: %v", err)
			return
		} else if err != nil {
			l.refused.Add(1)
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// awaitProgress waits until some more traces have been through every stage.
func (l *load) awaitProgress() {
	l.t.Helper()
	goal := l.finished.Load() + 3*loadWriters
	testkit.Eventually(l.t, "the load makes progress", func() bool { return l.finished.Load() >= goal || l.t.Failed() })
	if l.t.Failed() {
		l.t.FailNow()
	}
}

func (l *load) acknowledged() ledger {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.stages)
}

func (l *load) note(stage int, traces ...uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, trace := range traces {
		l.stages[trace] = stage
	}
}

func (l *load) write() error {
	request := l.requests.Add(1)
	ctx := context.Background()
	var traces []uint64
	var spans []testkit.Span
	for i := range uint64(tracesPerRequest) {
		traces = append(traces, request*tracesPerRequest+i)
		spans = append(spans, spansOf(traces[i])...)
	}
	l.note(unsent, traces...)
	if err := export(l.site, l.key, testkit.Request(spans...)); err != nil {
		return err
	}
	l.note(sent, traces...)

	id := testkit.TraceID(traces[0])
	scoreIDs := map[string]string{}
	for stage := scored; stage < deleted || (stage == deleted && request%3 == 0); stage++ {
		var err error
		switch stage {
		case unscored:
			_, err = l.api.DeleteScore(ctx, id, scoreIDs["first"])
		case deleted:
			_, err = l.api.DeleteTrace(ctx, id)
		default:
			var score domain.Score
			name := "first"
			if stage == scoredAgain {
				name = "second"
			}
			score, err = l.api.SetScore(ctx, id,
				domain.Judgement{Name: name, Value: domain.Number(scoresAt[stage][name]), Comment: confidential})
			scoreIDs[name] = score.ID
		}
		if err != nil {
			return err
		}
		l.note(stage, traces[0])
	}
	l.finished.Add(1)
	return nil
}

// export reports an export's failure as the API client would.
func export(site testkit.Site, key string, request []byte) error {
	switch reply, err := site.Export(key, request); {
	case err != nil:
		return &client.UnreachableError{URL: site.URL, Err: err}
	case reply.Status == http.StatusServiceUnavailable && reply.Header.Get("Retry-After") != "":
		return domain.Errorf(domain.Unavailable, "%q", reply.Body)
	case reply.Status != http.StatusOK || len(reply.Body) > 0:
		return fmt.Errorf("an export answered %d %q", reply.Status, reply.Body)
	default:
		return nil
	}
}
