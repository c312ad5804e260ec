package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/importer"
	"divergent/internal/importer/records"
)

// showPreview says which field is read as what and, in a dry run, how the first rows read.
func (f *fileImport) showPreview(preview importer.Preview) {
	if f.json || len(preview.Rows) == 0 {
		return
	}
	f.bar.clear()
	if len(preview.Fields) > 0 {
		f.note(screen.Dim.F("%s: %s", f.name, describeLayout(preview.Layout)))
	}
	for _, label := range preview.Mapping.Labels {
		if label.Author != label.Field && slices.Contains(preview.Unused(), label.Author) {
			f.warn("every score in %s is by an author named %[2]s; for each row's own %[2]s, write @{%[2]s}",
				label.Field, label.Author)
		}
	}
	if f.dryRun {
		printPreviewRows(f.out, preview.Rows)
	}
}

func describeLayout(layout records.Layout) string {
	var parts []string
	add := func(role string, fields ...string) {
		if names := strings.Join(fields, ", "); names != "" {
			parts = append(parts, role+" "+names)
		}
	}
	mapping := layout.Mapping
	add("input is", mapping.Input...)
	add("messages are", mapping.Messages)
	add("role is", mapping.Role)
	add("output is", mapping.Output...)
	add("id is", mapping.ID)
	add("session is", mapping.Session)
	add("time is", mapping.Time)
	add("filter by", mapping.Attrs...)
	add("not used:", layout.Unused()...)
	return domain.Clip(strings.Join(parts, "; "), 600)
}

func printPreviewRows(out *screen.Screen, rows []importer.Row) {
	const longest = 80
	table := out.Table(
		screen.Column{Title: "FROM"},
		screen.Column{Title: "STARTED", Spare: 1},
		screen.Column{Title: "OF", CutTo: 10},
		screen.Column{
			Title: "INPUT",
			CutTo: 16,
		},
		screen.Column{Title: "OUTPUT", CutTo: 16},
		screen.Column{Title: "SCORES", CutTo: 16},
	)
	for _, row := range rows {
		var scores []string
		for _, score := range row.Scores {
			by := cmp.Or(domain.OrZero(score.Author).Name, domain.Me)
			scores = append(scores, score.Name+"="+score.Value.String()+"@"+by)
		}
		started := ""
		if !row.Started.IsZero() {
			started = row.Started.Format(time.DateTime)
		}
		table.Row(
			screen.Dim.Of(row.Place.String()),
			screen.Plain.Of(started),
			screen.Plain.Of(cmp.Or(row.Record, row.Session)),
			screen.Plain.Of(domain.Clip(row.Input, longest)),
			screen.Plain.Of(domain.Clip(row.Output, longest)),
			screen.Plain.Of(strings.Join(scores, " ")),
		)
	}
	table.Print()
}
