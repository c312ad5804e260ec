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
	"divergent/internal/importer"
	"divergent/internal/importer/format"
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

// mostFaults is how many of a file's faults are printed.
const mostFaults = 20

func importFiles(ctx context.Context, r *run) error {
	var total importer.Counts
	var emptyFiles []string
	for _, path := range r.args {
		file := &fileImport{run: r, name: path}
		result, err := file.importFrom(ctx, path)
		if err != nil {
			return err
		}
		total.Add(result.Counts)
		if result.IsEmpty() {
			emptyFiles = append(emptyFiles, file.name)
		}
		if !r.json {
			r.out.Line(file.outcome(result))
			if err := r.out.Flush(); err != nil {
				return err
			}
		}
	}
	err := r.show(total, func() {
		if len(r.args) > 1 {
			r.out.Line(screen.Bold.F("Imported %s from %s", total.Describe(), words.Count(len(r.args), "file")))
		}
	})
	if !total.IsComplete() {
		faults := words.Count(total.Faults, "fault")
		refused := words.Count(total.RefusedSpans, "refused span")
		return advise(fmt.Errorf("not everything was imported: %s, %s", faults, refused),
			"Each is explained above. It is safe to import the same files again.")
	}
	if len(emptyFiles) > 0 {
		return advise(fmt.Errorf("there is nothing to import in %s", strings.Join(emptyFiles, ", ")),
			"Run div import --help to see which files can be read.")
	}
	return err
}

// fileImport shows how the import of one file goes.
type fileImport struct {
	*run
	name    string
	bar     progress
	printed int // problems
}

// importFrom fails only if no other file would fare better.
func (f *fileImport) importFrom(ctx context.Context, path string) (importer.Result, error) {
	if path == "-" {
		f.name = "stdin"
	}
	file, err := openInput(path)
	if err != nil {
		f.printProblem(format.Problem{Message: errors.Unwrap(err).Error()})
		return importer.Result{Counts: importer.Counts{Faults: 1}}, nil
	}
	defer file.Close()
	size := int64(-1)
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		size = info.Size()
	}
	f.bar = newProgress(f.notes, filepath.Base(f.name), size)
	defer f.bar.clear()
	return importer.Run(ctx, f.api, io.TeeReader(file, f.bar), importer.Options{
		Name:      filepath.Base(f.name),
		OnProblem: f.printProblem,
		OnRetry: func(err error) {
			f.bar.clear()
			f.warn("%v. Trying again.", err)
		},
	})
}

func (f *fileImport) printProblem(problem format.Problem) {
	f.bar.clear()
	f.printed++
	switch {
	case f.printed <= mostFaults:
		f.note(screen.Red.Of("✗ "), screen.Bold.Of(problem.Place.In(f.name)+": "), screen.Plain.Of(problem.Message))
	case f.printed == mostFaults+1:
		f.note(screen.Dim.F("  %s has more faults, which are only counted", f.name))
	}
}

// outcome sums up the file.
func (f *fileImport) outcome(result importer.Result) screen.Text {
	line := success("%s: %s", f.name, result.Describe())
	if result.IsEmpty() {
		line = warning("%s: nothing was imported", f.name)
	} else if !result.IsComplete() {
		line = warning("%s: only %s", f.name, result.Describe())
	}
	if result.Skipped > 0 {
		skipped := words.Count(result.Skipped, "record")
		line = screen.List(line, screen.Dim.F("%s skipped: not spans or GenAI events", skipped))
	}
	return line
}
