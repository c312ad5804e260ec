// Bench measures div, and optionally Jaeger and MLflow, on a seeded workload over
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

var sections = []section{
	{"ingest", measureIngest},
	{"everyday", measureEveryday},
	{"filters", measureFilters},
	{"audit", measureAudit},
	{"pages", measurePages},
	{"browser", measureBrowser},
	{"cli", measureCLI},
	{"mcp", measureMCP},
	{"formats", measureFormats},
	{"import", measureImport},
	{"huge", measureHugeTraces},
	{"queues", measureQueues},
	{"busy", measureBusy},
}

type options struct {
	seed                   workload.Seed
	sizes, queueSizes      []int
	engines                []testkit.Engine
	sections               []section
	repeats, senders       int
	hugeSpans, mlflowSpans int
	busyFor                time.Duration
	div, jaeger, mlflow    string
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
	for _, section := range b.sections {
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
	o := options{sections: sections}
	var names []string
	for _, section := range sections {
		names = append(names, section.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	listFlag(flags, &o.sizes, "spans", "100000,1000000", "the sizes to measure, in spans", atLeast(1000))
	listFlag(flags, &o.queueSizes, "queue-items", "1000,100000", "the sizes of queue to compare", atLeast(10))
	listFlag(
		flags,
		&o.engines,
		"engines",
		"sqlite,postgres",
		"the databases to measure",
		func(text string) (testkit.Engine, error) {
			if engine := testkit.Engine(text); engine == testkit.SQLite || engine == testkit.PostgreSQL {
				return engine, nil
			}
			return "", errors.New("must be sqlite or postgres")
		},
	)
	listFlag(
		flags,
		&o.sections,
		"only",
		strings.Join(names, ","),
		"the sections to run",
		func(text string) (section, error) {
			if at := slices.Index(names, text); at >= 0 {
				return sections[at], nil
			}
			return section{}, errors.New("must be among " + strings.Join(names, ","))
		},
	)
	flags.Uint64Var((*uint64)(&o.seed), "seed", 1, "the workload's seed")
	flags.IntVar(&o.repeats, "repeats", 20, "how often each filter is timed; other work is timed five times as often")
	flags.IntVar(&o.senders, "senders", 4, "how many exports are in flight at once")
	flags.IntVar(&o.hugeSpans, "huge-spans", 50_000, "the spans in a huge trace")
	flags.IntVar(&o.mlflowSpans, "mlflow-spans", 40_960, "the most spans to give MLflow, which is slow to take them")
	flags.DurationVar(&o.busyFor, "busy", time.Minute, "how long reviewers work during ingest and expiry")
	flags.StringVar(&o.div, "div", "", "the div `binary` to measure, and not one built from this tree")
	flags.StringVar(&o.jaeger, "jaeger", "", "also measure this Jaeger v2 `binary`")
	flags.StringVar(&o.mlflow, "mlflow", "", "also measure this mlflow `program`")
	_ = flags.Parse(args) // it exits on a bad flag
	slices.Sort(o.sizes)
	slices.Sort(o.queueSizes)
	o.repeats = max(o.repeats, 1)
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

func atLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		if number, err := strconv.Atoi(text); err == nil && number >= least {
			return number, nil
		}
		return 0, fmt.Errorf("must be whole numbers, %d or more", least)
	}
}
