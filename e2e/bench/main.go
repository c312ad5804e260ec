// Bench measures div, and optionally its peers, on a seeded workload over
// loopback. It prints Markdown, and checks every reply against what it sent.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

// section is one part of the report. To add one, list it here: b.loaded and
// b.scored give a server with data, and b.table and b.target report.
type section struct {
	name string
	run  func(b *bench)
}

// They run in this order, since the later ones add to the data that the earlier ones check.
var sections = []section{
	{"start", measureStart},
	{"ingest", measureIngest},
	{"distance", measureDistance},
	{"everyday", measureEveryday},
	{"words", measureWords},
	{"filters", measureFilters},
	{"audit", measureAudit},
	{"pages", measurePages},
	{"browser", measureBrowser},
	{"cli", measureCLI},
	{"mcp", measureMCP},
	{"formats", measureFormats},
	{"import", measureImport},
	{"records", measureRecords},
	{"huge", measureHugeTraces},
	{"queues", measureQueues},
	{"features", measureFeatures},
	{"busy", measureBusy},
}

type options struct {
	seed                         workload.Seed
	sizes, queueSizes            []int
	engines                      []testkit.Engine
	sections                     []section
	shapes                       []*shape
	rounds, repeats, senders     int
	hugeSpans, mlflowSpans       int
	busyFor, settleFor, patience time.Duration
	div                          string
	peerPrograms                 map[string]*string // by flag
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	testkit.RunCleanups()
	if err != nil {
		log.Fatal(err)
	}
}

// run goes on past a section that fails, so that one fault doesn't waste a long run.
func run(ctx context.Context, args []string, out io.Writer) error {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 64
	b := &bench{options: parseOptions(args), ctx: ctx, report: report{out: out}}
	defer b.close()
	if err := attempt(b.prepare); err != nil {
		return err
	}
	var failures error
	for _, section := range sections {
		if !b.runs(section.name) {
			continue
		}
		log.Print("measuring ", section.name)
		if err := attempt(func() { section.run(b) }); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			b.text("**The %s section failed:** %v", section.name, err)
			failures = errors.Join(failures, fmt.Errorf("%s: %w", section.name, err))
		}
	}
	b.printTargets()
	return failures
}

func parseOptions(args []string) options {
	o := options{peerPrograms: map[string]*string{}}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	listFlag(flags, &o.sizes, "spans", "100000,1000000", "the sizes to measure, in spans", atLeast(1000))
	listFlag(flags, &o.queueSizes, "queue-items", "1000,100000", "the sizes of queue to compare", atLeast(10))
	engines := []testkit.Engine{testkit.SQLite, testkit.PostgreSQL}
	choiceFlag(flags, &o.engines, "engines", "the databases to measure", engines,
		func(engine testkit.Engine) string { return string(engine) })
	choiceFlag(flags, &o.sections, "only", "the sections to run", sections, func(s section) string { return s.name })
	choiceFlag(flags, &o.shapes, "shapes", "the traffic to ingest", shapes, func(s *shape) string { return s.name })
	flags.IntVar(&o.rounds, "rounds", 1, "how often each product takes each shape; the medians are reported")
	flags.DurationVar(&o.settleFor, "settle", time.Second, "how long a server must be idle for its work to be done")
	flags.DurationVar(&o.patience, "patience", 2*time.Second, "the most time to spend repeating one slow request")
	flags.Uint64Var((*uint64)(&o.seed), "seed", 1, "the workload's seed")
	flags.IntVar(&o.repeats, "repeats", 20, "how often each filter is timed; other work is timed five times as often")
	flags.IntVar(&o.senders, "senders", 4, "how many exports are in flight at once, unless a shape says")
	flags.IntVar(&o.hugeSpans, "huge-spans", 50_000, "the spans in a huge trace")
	flags.IntVar(&o.mlflowSpans, "mlflow-spans", 40_960, "the most spans to give MLflow, which is slow to take them")
	flags.DurationVar(&o.busyFor, "busy", time.Minute, "how long reviewers work during ingest and expiry")
	flags.StringVar(&o.div, "div", "", "the div `binary` to measure, and not one built from this tree")
	for _, peer := range allPeers {
		o.peerPrograms[peer.flag] = flags.String(peer.flag, "", "also measure "+peer.name+", with this `program`")
	}
	_ = flags.Parse(args) // it exits on a bad flag
	slices.Sort(o.sizes)
	slices.Sort(o.queueSizes)
	o.repeats = max(o.repeats, 1)
	o.rounds = max(o.rounds, 1)
	o.senders = max(o.senders, 1)
	return o
}

// listFlag is a flag that takes values with commas between.
func listFlag[T any](flags *flag.FlagSet, list *[]T, name, initial, usage string, parse func(string) (T, error)) {
	set := func(text string) error {
		*list = nil
		for part := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(part))
			if err != nil {
				return err
			}
			*list = append(*list, value)
		}
		return nil
	}
	check(set(initial))
	flags.Func(name, usage+" (default "+initial+")", set)
}

// choiceFlag is a flag that takes some of the choices by name, and all of them by default.
func choiceFlag[T any](flags *flag.FlagSet, list *[]T, name, usage string, choices []T, nameOf func(T) string) {
	var names []string
	for _, choice := range choices {
		names = append(names, nameOf(choice))
	}
	all := strings.Join(names, ",")
	listFlag(flags, list, name, all, usage, func(text string) (choice T, err error) {
		at := slices.Index(names, text)
		if at < 0 {
			return choice, errors.New("must be among " + all)
		}
		return choices[at], nil
	})
}

func atLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		if number, err := strconv.Atoi(text); err == nil && number >= least {
			return number, nil
		}
		return 0, fmt.Errorf("must be whole numbers, %d or more", least)
	}
}
