package cli

import (
	"cmp"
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
	"divergent/internal/importer/records"
)

func importCommand() *cobra.Command {
	var flags importFlags
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Import traces, conversations and labels from files",
		Long: `Import traces, conversations and labels from files.

A file holds records, in CSV, TSV, JSON or JSON Lines; OTLP; a download from Jaeger,
Tempo, Langfuse, LangSmith or Phoenix; or Divergent's own export. It may be compressed
with gzip or zstd. - is standard input.

The flags are for records. The usual field names are found without them, and a field
inside an object is named like info.task. In NAME=FIELD@AUTHOR, the name and the
author are the field's name unless given, and {rater} takes one from the field rater.
Importing labels needs a key with the scope admin.

A bad row is named and passed over, and the status is then 1. Importing twice adds nothing.`,
		Example: `  div import answers.csv --dry-run
  div import answers.csv --input question --output reply --label 'Correct=verdict@{rater}'
  div import chats.jsonl --messages dialog --attr plan --judge solved=reward@checker
  div import verdicts.json --id idx --judge correct=verdict@judge --comment reason
  kubectl exec collector -- cat /data/traces.jsonl | div import -`,
		Args:              takes(1, -1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE:              remote(flags.importFiles),
	}
	flags.addTo(command)
	return finish(command)
}

// mostFaults is how many of a file's faults are printed.
const mostFaults = 20

func (f *importFlags) importFiles(ctx context.Context, r *run) error {
	mapping, err := f.parse(r)
	if err != nil {
		return err
	}
	mappings, err := shareMapping(ctx, mapping, r.args)
	if err != nil {
		return err
	}
	var total importer.Counts
	var emptyFiles []string
	for i, path := range r.args {
		file := &fileImport{run: r, name: path, mapping: mappings[i], dryRun: f.dryRun}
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
	err = r.show(total, func() {
		files := words.Count(len(r.args), "file")
		switch {
		case f.dryRun:
			r.out.Line(screen.Bold.F("Would import %s from %s. Nothing was stored.", total.Describe(), files))
		case len(r.args) > 1:
			r.out.Line(screen.Bold.F("Imported %s from %s", total.Describe(), files))
		}
	})
	return cmp.Or(err, shortfall(total, emptyFiles))
}

// shortfall says what was left out, if anything was.
func shortfall(total importer.Counts, emptyFiles []string) error {
	if !total.IsComplete() {
		faults := words.Count(total.Faults, "fault")
		if total.RefusedSpans > 0 {
			faults += ", " + words.Count(total.RefusedSpans, "refused span")
		}
		return advise(fmt.Errorf("not everything could be imported: %s", faults),
			"Each is explained above. It is safe to import the same files again.")
	}
	if len(emptyFiles) > 0 {
		return advise(fmt.Errorf("there is nothing to import in %s", strings.Join(emptyFiles, ", ")),
			"Run div import --help to see which files can be read.")
	}
	return nil
}

// fileImport shows how the import of one file goes.
type fileImport struct {
	*run
	name    string
	mapping records.Mapping
	dryRun  bool
	bar     progress
	printed int // problems
}

// importFrom fails only if no other file would fare better.
func (f *fileImport) importFrom(ctx context.Context, path string) (importer.Result, error) {
	baseName := filepath.Base(path)
	if path == "-" {
		f.name = "stdin"
		baseName = ""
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
		Name:      baseName,
		Mapping:   f.mapping,
		DryRun:    f.dryRun,
		OnPreview: f.showPreview,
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
	for _, overlap := range result.Overlaps() {
		line = screen.List(line, screen.Dim.F("%s", overlap))
	}
	if result.Skipped > 0 {
		skipped := words.Count(result.Skipped, "record")
		line = screen.List(line, screen.Dim.F("%s skipped: not spans or GenAI events", skipped))
	}
	return line
}
