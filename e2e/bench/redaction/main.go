// Command redaction measures false alarms. It redacts each line of the code and prose under the folders that it is
// given, and prints the lines that change. Tests and their data are left out, since they are full of made-up secrets.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"divergent/internal/ingest/redact"
)

var extensions = strings.Fields(".go .py .js .ts .md .rst .txt .html .json .yaml .yml .toml .sh .sql .proto")

type tally struct{ files, bytes, lines, changed int }

func main() {
	var total tally
	for _, folder := range os.Args[1:] {
		if err := filepath.WalkDir(folder, total.visit); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%d lines changed of %d, in %d files of %d MB\n", total.changed, total.lines, total.files, total.bytes/1e6)
}

func (t *tally) visit(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	isTest := strings.Contains(entry.Name(), "test")
	if isTest && entry.IsDir() {
		return fs.SkipDir
	}
	if isTest || !entry.Type().IsRegular() || !slices.Contains(extensions, filepath.Ext(path)) {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	t.files++
	t.bytes += len(content)
	for line := range strings.Lines(string(content)) {
		t.lines++
		if redacted, count := redact.Text(line); count > 0 {
			t.changed++
			start := max(strings.Index(redacted, redact.Mark)-40, 0)
			fmt.Printf("%s\t%.120s\n", path, strings.TrimSpace(line[min(start, len(line)):]))
		}
	}
	return nil
}
