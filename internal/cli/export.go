package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func exportCommand() *cobra.Command {
	var query domain.ExportQuery
	var path string
	command := &cobra.Command{
		Use:   "export",
		Short: "Export traces with their scores, corrections and final labels",
		Long: `Export traces with their scores, corrections and final labels, as JSON Lines or CSV.

The file that -o names appears only once the export is whole. On standard
output, a status other than 0 is the sign that it was cut off.`,
		Example: `  div export -o reviews.csv
  div export --name correct --queue "Refund answers" -o labels.jsonl
  div export --since 7d --errors | jq .final_labels`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error { return export(ctx, r, query, path) }),
	}
	command.Flags().StringVarP(&path, "output", "o", "", "write to this `file`; one that ends in .csv sets the format")
	addParameterFlags(command, &query)
	finish(command).Flags().Lookup("json").Usage = "the same as --format jsonl"
	return command
}

func export(ctx context.Context, r *run, query domain.ExportQuery, path string) error {
	if r.json && query.Format == "csv" {
		return usageError(r.command, "--json can't go with --format csv")
	}
	if !r.json && strings.EqualFold(filepath.Ext(path), ".csv") {
		query.Format = cmp.Or(query.Format, "csv")
	}
	if err := r.resolveQueue(ctx, &query.Queue); err != nil {
		return err
	}
	response, err := r.api.Export(ctx, query)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// CSV has no escapes, so it is changed only for a terminal.
	return saveRows(r, response.Body, path, r.out.Terminal || query.Format != "csv")
}

// saveRows writes an export to a file or, with no path, prints it. escape is for the latter.
func saveRows(r *run, body io.Reader, path string, escape bool) error {
	rows := &download{body: body}
	if path == "" || path == "-" {
		return rows.explain(printRows(rows, escape), "what was printed is incomplete")
	}
	bar := newProgress(r.notes, "Exporting", -1)
	err := saveWhole(path, io.TeeReader(rows, bar))
	bar.clear()
	if err != nil {
		return rows.explain(err, path+" was not written")
	}
	r.note(success("Wrote %s to %s", humanize.Bytes(rows.size), path))
	return nil
}

func printRows(rows io.Reader, escape bool) error {
	if !escape {
		_, err := io.Copy(os.Stdout, rows)
		return err
	}
	in := bufio.NewReaderSize(rows, 64<<10)
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for {
		line, err := in.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return cmp.Or(out.Flush(), err)
		}
		if _, err := out.WriteString(screen.Escape(strings.TrimRight(line, "\r\n")) + "\n"); err != nil {
			return err
		}
	}
}

// saveWhole gives a file its name only once all of it is on disk. A device or a pipe can't be replaced, and is written to.
func saveWhole(path string, content io.Reader) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = io.Copy(device, content)
		return errors.Join(err, device.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomic.WriteFile(path, content)
}

// download counts an export as it is read, and remembers if it broke off.
type download struct {
	body   io.Reader
	size   uint64
	midRow bool
	broken error
}

func (d *download) Read(buffer []byte) (int, error) {
	n, err := d.body.Read(buffer)
	if n > 0 {
		d.size += uint64(n)
		d.midRow = buffer[n-1] != '\n'
	}
	// A proxy that speaks HTTP/1.0 to the server passes a broken connection on as a proper end.
	if errors.Is(err, io.EOF) && d.midRow {
		err = io.ErrUnexpectedEOF
	}
	if err != nil && !errors.Is(err, io.EOF) {
		d.broken = err
	}
	return n, err
}

func (d *download) explain(err error, outcome string) error {
	if d.broken != nil {
		return advise(fmt.Errorf("the export was cut off after %s, so %s: %w", humanize.Bytes(d.size), outcome, d.broken),
			"Run it again once the server is healthy.")
	}
	return err
}
