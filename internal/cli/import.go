package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain/words"
	"divergent/internal/ingest/otlpfile"
)

func importCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:   "import FILE...",
		Short: "Send OTLP files of traces to the server",
		Long: `Send OTLP files of traces, and of GenAI log events, to the server.

A file is protobuf, JSON, or what the Collector's file exporter writes (JSON Lines
or length-prefixed protobuf), and may be compressed with gzip or zstd. - is
standard input. A bad line is named and passed over. Importing twice changes nothing.`,
		Example: `  div import traces.jsonl
  div import exports/*.json.gz
  kubectl exec collector -- cat /data/traces.jsonl | div import -`,
		Args:              takes(1, -1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE:              remote(importFiles),
	})
}

// imported counts what came of an import.
type imported struct {
	Spans        int `json:"spans"`
	RefusedSpans int `json:"refused_spans"`
	LogEvents    int `json:"log_events"`
	Skipped      int `json:"skipped"` // metrics, and log records that aren't GenAI events
	Faults       int `json:"faults"`  // lines, records and files that couldn't be read
}

func importFiles(ctx context.Context, r *run) error {
	job := &importer{run: r}
	for _, path := range r.args {
		if err := job.importFile(ctx, path); err != nil {
			return err
		}
	}
	total := job.total
	err := r.show(total, func() {
		if len(r.args) > 1 {
			r.out.Line(screen.Bold.F("Imported %s from %s", total.describe(), words.Count(len(r.args), "file")))
		}
	})
	if total.Faults+total.RefusedSpans > 0 {
		faults := words.Count(total.Faults, "fault")
		refused := words.Count(total.RefusedSpans, "refused span")
		return advise(fmt.Errorf("not everything was imported: %s, %s", faults, refused),
			"Each is explained above. It is safe to import the same files again.")
	}
	if len(job.emptyFiles) > 0 {
		return advise(fmt.Errorf("no spans or GenAI events are in %s", strings.Join(job.emptyFiles, ", ")),
			"Run div import --help to see which files can be read.")
	}
	return err
}

func (i imported) describe() string {
	text := words.Count(i.Spans, "span")
	if i.LogEvents > 0 {
		text += " and " + words.Count(i.LogEvents, "log event")
	}
	return text
}

func (i *imported) add(more imported) {
	i.Spans += more.Spans
	i.RefusedSpans += more.RefusedSpans
	i.LogEvents += more.LogEvents
	i.Skipped += more.Skipped
	i.Faults += more.Faults
}

// importer sends files, one at a time.
type importer struct {
	*run
	total      imported
	emptyFiles []string // those of which nothing was imported
	reached    bool     // whether the server has ever answered

	// Of the file in hand:
	path   string
	counts imported
	bar    progress
}

// importFile fails only if no other file would fare better.
func (i *importer) importFile(ctx context.Context, path string) error {
	i.path = path
	i.counts = imported{}
	i.bar = progress{}
	if path == "-" {
		i.path = "stdin"
	}
	err := i.sendFile(ctx, path)
	i.bar.clear()
	i.total.add(i.counts)
	if i.counts.Spans+i.counts.LogEvents == 0 {
		i.emptyFiles = append(i.emptyFiles, i.path)
	}
	if err != nil || i.json {
		return err
	}
	i.out.Line(i.outcome())
	return i.out.Flush()
}

// outcome sums up the file in hand.
func (i *importer) outcome() screen.Text {
	line := success("%s: %s", i.path, i.counts.describe())
	if i.counts.Spans+i.counts.LogEvents == 0 {
		line = warning("%s: nothing was imported", i.path)
	} else if i.counts.Faults+i.counts.RefusedSpans > 0 {
		line = warning("%s: only %s", i.path, i.counts.describe())
	}
	if i.counts.Skipped > 0 {
		skipped := words.Count(i.counts.Skipped, "record")
		line = screen.List(line, screen.Dim.F("%s skipped: not spans or GenAI events", skipped))
	}
	return line
}

func (i *importer) sendFile(ctx context.Context, path string) error {
	file, err := openInput(path)
	if err != nil {
		i.fault("", errors.Unwrap(err))
		return nil
	}
	defer file.Close()
	size := int64(-1)
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		size = info.Size()
	}
	i.bar = newProgress(i.notes, filepath.Base(i.path), size)

	// The next batch is read while one is sent. One at a time keeps the traces in the file's order.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	batches := make(chan otlpfile.Batch)
	go func() {
		defer close(batches)
		for batch := range otlpfile.Batches(io.TeeReader(file, i.bar)) {
			select {
			case batches <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
	for batch := range batches {
		for _, fault := range batch.Faults {
			i.fault(fault.Place, fault.Err)
		}
		i.counts.Skipped += batch.Skipped
		for _, signal := range otlpfile.Signals {
			if err := i.send(ctx, signal, batch.Pieces[signal]); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// mostFaults is how many of a file's faults are named. The wrong kind of file has one on every line.
const mostFaults = 20

func (i *importer) fault(place string, err error) {
	i.bar.clear()
	i.counts.Faults++
	switch {
	case i.counts.Faults <= mostFaults:
		i.note(screen.Red.Of("✗ "), screen.Bold.Of(i.path+place+": "), screen.Plain.Of(err.Error()))
	case i.counts.Faults == mostFaults+1:
		i.note(screen.Dim.F("  %s has more faults, which are only counted", i.path))
	}
}
