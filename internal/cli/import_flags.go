package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/importer"
	"divergent/internal/importer/records"
)

// importFlags are the flags of div import, as they were typed.
type importFlags struct {
	mapping                              records.Mapping
	labels, judges, comments, labelTimes []string
	dryRun                               bool
}

func (f *importFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.mapping.Input, "input", nil, "the `field` that holds what was asked (repeatable)")
	flags.StringArrayVar(&f.mapping.Output, "output", nil, "the `field` that holds the answer (repeatable)")
	flags.StringVar(&f.mapping.Messages, "messages", "", "the `field` that holds a conversation, which becomes a session")
	flags.StringVar(&f.mapping.Role, "role", "", "if each record is one message, the `field` that says who spoke")
	flags.StringVar(&f.mapping.ID, "id", "", "the `field` that holds the record's id")
	flags.StringVar(&f.mapping.Session, "session", "", "the `field` that holds its session")
	flags.StringVar(&f.mapping.Time, "time", "", "the `field` that holds when it happened")
	flags.StringArrayVar(&f.mapping.Attrs, "attr", nil, "a `field` to filter by (repeatable)")
	flags.StringArrayVar(&f.labels, "label", nil, "a person's score, as `NAME=FIELD@AUTHOR` (repeatable)")
	flags.StringArrayVar(&f.judges, "judge", nil, "a machine's score, as `NAME=FIELD@AUTHOR` (repeatable)")
	flags.StringArrayVar(&f.comments, "comment", nil,
		"the `field` that holds the scores' comment; SCORE_FIELD=FIELD for one score's (repeatable)")
	flags.StringArrayVar(&f.labelTimes, "label-time", nil,
		"the `field` that holds the scores' date; SCORE_FIELD=FIELD for one score's (repeatable)")
	flags.BoolVar(&f.mapping.IsLabelsOnly, "labels-only", false, "make no traces; label those imported with the same id")
	flags.StringVar(&f.mapping.LabelsFor, "labels-for", "", "if several imported files share ids, the `name` of one")
	flags.StringVar((*string)(&f.mapping.DateOrder), "date-order", "", "how to read 01/02/2026: `dmy` or mdy")
	flags.Func("time-zone", "the `zone` of times without an offset, like Europe/Berlin (default UTC)", f.setZone)
	flags.StringVar(&f.mapping.Encoding, "encoding", "", "the `name` of the text's encoding, like windows-1252")
	flags.BoolVar(&f.mapping.HasNoHeader, "no-header", false, `a table's first row is a record; fields are "column 1"...`)
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be made, and store nothing")
	orders := []string{string(records.DayFirst), string(records.MonthFirst)}
	completeFlag(command, "date-order", cobra.FixedCompletions(orders, cobra.ShellCompDirectiveNoFileComp))
}

func (f *importFlags) setZone(name string) (err error) {
	f.mapping.Zone, err = time.LoadLocation(name)
	return err
}

// parse gives the mapping that the flags describe.
func (f *importFlags) parse(r *run) (records.Mapping, error) {
	mapping := f.mapping
	for i, typed := range slices.Concat(f.labels, f.judges) {
		label, isValid := parseLabel(typed)
		if !isValid {
			return mapping, usageError(r.command, "%q must be NAME=FIELD@AUTHOR, like correct=verdict@Ada", typed)
		}
		label.IsJudge = i >= len(f.labels)
		mapping.Labels = append(mapping.Labels, label)
	}
	comment := func(label *records.Label) *string { return &label.CommentField }
	if err := attach(r, "comment", f.comments, mapping.Labels, comment); err != nil {
		return mapping, err
	}
	date := func(label *records.Label) *string { return &label.TimeField }
	if err := attach(r, "label-time", f.labelTimes, mapping.Labels, date); err != nil {
		return mapping, err
	}
	if mapping.IsLabelsOnly {
		return mapping, r.forbid("can't go with --labels-only", "input", "output", "messages", "role", "time", "attr")
	}
	return mapping, nil
}

// parseLabel reads NAME=FIELD@AUTHOR, of which only the field is needed. In braces, a name or an author is a field.
func parseLabel(typed string) (label records.Label, isValid bool) {
	name, rest, hasName := strings.Cut(typed, "=")
	if !hasName {
		name, rest = "", typed
	}
	field, author, _ := strings.Cut(rest, "@")
	label.Field = strings.TrimSpace(field)
	label.Name, label.NameField = textOrField(name)
	label.Author, label.AuthorField = textOrField(author)
	return label, label.Field != ""
}

func textOrField(typed string) (text, field string) {
	typed = strings.TrimSpace(typed)
	if strings.HasPrefix(typed, "{") && strings.HasSuffix(typed, "}") {
		return "", typed[1 : len(typed)-1]
	}
	return typed, ""
}

// attach gives FIELD to every label that has none, and SCORE_FIELD=FIELD to the label in that field.
func attach(r *run, flag string, given []string, labels []records.Label, slot func(*records.Label) *string) error {
	for _, typed := range given {
		owner, field, isForOne := strings.Cut(typed, "=")
		owns := func(label records.Label) bool { return !isForOne || label.Field == owner || label.Name == owner }
		if !slices.ContainsFunc(labels, owns) {
			return usageError(r.command, "--%s %s belongs to no --label or --judge", flag, typed)
		}
		for i := range labels {
			switch target := slot(&labels[i]); {
			case !isForOne:
				*target = cmp.Or(*target, typed)
			case owns(labels[i]):
				*target = field
			}
		}
	}
	return nil
}

// shareMapping gives each of several files the part of a mapping that it has fields for, as when a
// judge's scores are in a file of their own. A field that no file has is a mistake.
func shareMapping(ctx context.Context, mapping records.Mapping, paths []string) ([]records.Mapping, error) {
	shares := slices.Repeat([]records.Mapping{mapping}, len(paths))
	unclaimed := mapping.Fields()
	if len(paths) == 1 || len(unclaimed) == 0 {
		return shares, nil
	}
	for i, path := range paths {
		// What is piped in can be read only once.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			unclaimed = nil
			continue
		}
		layout := lookAt(ctx, path, mapping)
		if len(layout.Fields) > 0 {
			shares[i] = mapping.Within(layout)
			unclaimed = slices.DeleteFunc(unclaimed, layout.Has)
		}
	}
	if len(unclaimed) > 0 {
		return nil, fmt.Errorf("none of these files has the field %q", unclaimed[0])
	}
	return shares, nil
}

// lookAt finds no fields in a file that can't be read, which importing it will report.
func lookAt(ctx context.Context, path string, mapping records.Mapping) records.Layout {
	file, err := os.Open(path)
	if err != nil {
		return records.Layout{}
	}
	defer file.Close()
	return importer.Look(ctx, file, importer.Options{Mapping: mapping}).Layout
}
