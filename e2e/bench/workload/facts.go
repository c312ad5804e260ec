// Package workload makes the benchmark's traces and scores. Each depends only on
// the seed and its number, so a smaller workload is the start of a larger one.
package workload

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// SpansPerTrace is the mean size of an agent trace.
const SpansPerTrace = 8

// Seed stands for one endless workload.
type Seed uint64

// Each part of a trace has random numbers of its own, so that facts can be had without writing the text.
const (
	forFacts = iota
	forText
	forScores
	forSpanIDs
	forSystemPrompt
)

func (s Seed) random(number, purpose int) *rand.Rand {
	var key [32]byte
	for i, part := range []uint64{uint64(s), uint64(number), uint64(purpose)} {
		binary.LittleEndian.PutUint64(key[8*i:], part)
	}
	spread := rand.NewChaCha8(key) // PCG streams with neighbouring seeds start alike
	return rand.New(rand.NewPCG(spread.Uint64(), spread.Uint64()))
}

// Values are what a filter can ask of one field. Only a few of the oldest traces have
// the rare value, which is the worst case for a scan and gives the same answer at any size.
type Values struct {
	Common, Rare string
	rareAt       int
}

// The fields that traces are filtered by. A topic is a word of the question.
var (
	Names        = Values{"support-agent", "migration-agent", 1}
	Sessions     = Values{"nightly-evaluation", "incident-replay", 12}
	Users        = Values{"user-0", "auditor", 23}
	Environments = Values{"production", "canary", 34}
	Services     = Values{"assistant", "legacy-bot", 45}
	Models       = Values{"gpt-4o", "llama-3-8b", 56}
	Topics       = Values{"exchange", "zeppelin", 67}
	Verdicts     = Values{"good", "escalate", 72}
)

func (v Values) isRare(number int) bool { return number < 500 && number%100 == v.rareAt }

// choose gives the common value to some percent of traces, and one of the others to the rest.
func (v Values) choose(random *rand.Rand, number, percent int, others ...string) string {
	value := pick(random, others)
	if random.IntN(100) < percent {
		value = v.Common
	}
	if v.isRare(number) {
		return v.Rare
	}
	return value
}

// Facts are what is known of a trace without its text.
type Facts struct {
	Seed                                                    Seed
	Number                                                  int
	ID                                                      pcommon.TraceID
	Name, Session, User, Environment, Service, Model, Topic string
	Spans                                                   int
	Failed, HasSecret                                       bool
}

// Facts describes the agent trace with this number.
func (s Seed) Facts(number int) Facts {
	random := s.random(number, forFacts)
	facts := Facts{
		Seed: s, Number: number,
		Name:        Names.choose(random, number, 45, "research-agent", "sql-analyst", "code-reviewer", "booking-agent"),
		Session:     Sessions.choose(random, number, 2, fmt.Sprintf("session-%d-%d", number/100, random.IntN(25))),
		User:        Users.choose(random, number, 5, fmt.Sprintf("user-%d", 1+random.IntN(5000))),
		Environment: Environments.choose(random, number, 80, "staging", "development"),
		Service:     Services.choose(random, number, 60, "search", "back-office", "mobile-gateway"),
		Model:       Models.choose(random, number, 50, "gpt-4o-mini", "claude-sonnet-4", "gemini-2.5-flash"),
		Topic:       Topics.choose(random, number, 20, "invoice", "delivery", "password", "warranty"),
		Spans:       []int{6, 8, 8, 10}[number%4],
		Failed:      random.IntN(100) < 3,
		HasSecret:   random.IntN(100) < 1,
	}
	binary.BigEndian.PutUint64(facts.ID[:], random.Uint64())
	binary.BigEndian.PutUint64(facts.ID[8:], random.Uint64())
	return facts
}

// Traces describes the first traces, as many as hold this many spans.
func (s Seed) Traces(spans int) []Facts {
	traces := make([]Facts, spans/SpansPerTrace)
	for number := range traces {
		traces[number] = s.Facts(number)
	}
	return traces
}

// SpanID is the id of one of the trace's spans. The root is 0.
func (f Facts) SpanID(index int) (id pcommon.SpanID) {
	binary.BigEndian.PutUint64(id[:], f.Seed.random(f.Number<<20|index, forSpanIDs).Uint64()|1)
	return id
}
