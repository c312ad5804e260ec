package main

import (
	"debug/buildinfo"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/procfs"

	"divergent/e2e/bench/workload"
)

// report writes Markdown as figures come in, and keeps the targets for the end.
type report struct {
	out     io.Writer
	targets [][]any
}

func (r *report) text(format string, args ...any) { fmt.Fprintf(r.out, format+"\n\n", args...) }

func (r *report) heading(title string) { r.text("## %s", title) }

func (r *report) table(header []string, rows [][]any) {
	lines := []string{strings.Join(header, " | "), strings.Repeat(" | ---", len(header))[3:]}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = show(value)
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	r.text("| %s |", strings.Join(lines, " |\n| "))
}

// target records a figure beside its goal.
func (r *report) target(what, goal string, figure any, met bool) {
	r.targets = append(r.targets, []any{what, goal, figure, map[bool]string{true: "met", false: "**missed**"}[met]})
}

func (r *report) printTargets() {
	r.heading("Targets")
	r.text("On SQLite, unless a row says otherwise. A target appears only if this run measured all that it needs.")
	r.table([]string{"What", "Target", "Measured", "Result"}, r.targets)
}

// Units that show knows.
type (
	byteSize int64
	times    float64
	seconds  time.Duration
)

const megabyte byteSize = 1_000_000

func ratio[T ~int | ~int64 | ~float64](a, b T) times { return times(float64(a) / float64(b)) }

func perSecond(count int, took time.Duration) int { return int(float64(count) / took.Seconds()) }

func show(value any) string {
	switch value := value.(type) {
	case nil:
		return "n/a"
	case int:
		return humanize.Comma(int64(value))
	case byteSize:
		return humanize.CommafWithDigits(float64(value)/float64(megabyte), 1) + " MB"
	case seconds:
		return fmt.Sprintf("%.1f s", time.Duration(value).Seconds())
	case times:
		if value < 0.1 {
			return fmt.Sprintf("%.3fx", float64(value))
		}
		return fmt.Sprintf("%.2fx", float64(value))
	case time.Duration:
		if value < 10*time.Millisecond {
			return fmt.Sprintf("%.2f ms", value.Seconds()*1000)
		}
		return humanize.CommafWithDigits(value.Seconds()*1000, 1) + " ms"
	case timings:
		if len(value) == 0 {
			return show(nil)
		}
		return show(value.median()) + " / " + show(value.p95())
	default:
		return fmt.Sprint(value)
	}
}

func (b *bench) describeRun() {
	proc := must(procfs.NewDefaultFS())
	build := must(buildinfo.ReadFile(must(exec.LookPath(b.div))))
	b.text("# Benchmark")
	b.text(
		"%s, %d cores, %s of memory, %s/%s; load average %.1f at the start. div %s, built with %s, shares the cores with the load generator.",
		must(proc.CPUInfo())[0].ModelName,
		runtime.NumCPU(),
		humanize.IBytes(*must(proc.Meminfo()).MemTotalBytes),
		runtime.GOOS,
		runtime.GOARCH,
		must(proc.LoadAvg()).Load1,
		build.Main.Version,
		build.GoVersion,
	)
	b.text(
		"Seed %d. Requests are built before timing starts. Unless a shape says otherwise, they hold %d spans and go %d at a time. Two times in a cell are the median and the 95th percentile.",
		b.seed,
		workload.SpansPerRequest,
		b.senders,
	)
}
