package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func preferCommand() *cobra.Command {
	var comment, unwanted string
	command := &cobra.Command{
		Use:   "prefer TRACE_A TRACE_B NAME VALUE",
		Short: "Say which of two traces has the better answer, or delete a preference",
		Long: `Say which of two traces has the better answer, or delete a preference.

VALUE is a, b or tie. Setting the same name on the same two traces again, either
way round, replaces your value and comment.`,
		Example: `  div prefer 4bf92f3577b34da6a3ce929d0e0e4736 0af7651916cd43dd8448eb211c80319c better b
  div prefer --delete pref_1a2f3b4c5d6e7f809a1b`,
		Args: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("delete") {
				return takes(0, 0)(command, args)
			}
			return takes(4, 4)(command, args)
		},
		ValidArgsFunction: completeArguments(offerTraces, offerTraces, offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if r.command.Flags().Changed("delete") {
				return deletePreference(ctx, r, unwanted)
			}
			return setPreference(ctx, r, comment)
		}),
	}
	command.Flags().StringVar(&comment, "comment", "", "say why, in `text` of up to 2,000 characters")
	command.Flags().StringVar(&unwanted, "delete", "", "delete the preference with this `id`")
	return finish(command)
}

func setPreference(ctx context.Context, r *run, comment string) error {
	preference, err := r.api.SetPreference(ctx, domain.NewPreference{
		TracePair: domain.TracePair{A: r.args[0], B: r.args[1]},
		Name:      strings.TrimSpace(r.args[2]),
		Value:     r.args[3],
		Comment:   comment,
	})
	if err != nil {
		return err
	}
	return r.show(preference, func() {
		verb := "Set"
		if preference.UpdatedAt.After(preference.CreatedAt) {
			verb = "Replaced"
		}
		choice := map[string]string{domain.PreferA: preference.A, domain.PreferB: preference.B, domain.Tie: "a tie"}
		said := success("%s %s: %s", verb, preference.Name, choice[preference.Value])
		r.out.Line(screen.List(said, screen.Dim.Of(preference.ID)))
	})
}

func deletePreference(ctx context.Context, r *run, id string) error {
	if err := r.forbid("can't go with --delete", "comment"); err != nil {
		return err
	}
	deleted, err := r.api.DeletePreference(ctx, id)
	if err != nil {
		return err
	}
	return r.show(deleted, func() { r.out.Line(success("Deleted %s", deleted.Deleted)) })
}

func preferencesCommand() *cobra.Command {
	var query domain.PreferenceQuery
	command := &cobra.Command{
		Use:   "preferences",
		Short: "List preferences between pairs of traces",
		Long: `List preferences between pairs of traces.

Each pair is the way round that it was first given. With --json, each preference is one line.`,
		Example: `  div preferences --name better`,
		Args:    takes(0, 0),
		RunE:    remote(func(ctx context.Context, r *run) error { return listPreferences(ctx, r, query) }),
	}
	addParameterFlags(command, &query, "limit", "after")
	return finish(command)
}

func listPreferences(ctx context.Context, r *run, query domain.PreferenceQuery) error {
	table := r.out.Table(screen.Column{Title: "PREFERENCE", Spare: 3}, screen.Column{Title: "A"},
		screen.Column{Title: "B"}, screen.Column{Title: "NAME", CutTo: 12}, screen.Column{Title: "VALUE"},
		screen.Column{Title: "AUTHOR", CutTo: 12, Spare: 1}, screen.Column{Title: "COMMENT", CutTo: 16, Spare: 2})
	query.Limit = 200
	for {
		page, err := r.api.Preferences(ctx, query)
		if err != nil {
			return err
		}
		if len(page.Preferences) == 0 && query.After == "" && !r.json {
			r.note(screen.Plain.Of("No preferences match."))
		}
		for _, preference := range page.Preferences {
			if !r.json {
				table.Row(preferenceRow(preference)...)
			} else if err := r.out.JSONLine(preference); err != nil {
				return err
			}
		}
		if page.Next == nil {
			table.Print()
			return r.out.Flush()
		}
		table.Stream()
		query.After = *page.Next
	}
}

func preferenceRow(preference domain.Preference) []screen.Text {
	return []screen.Text{
		screen.Dim.Of(preference.ID),
		screen.Cyan.Of(preference.A),
		screen.Cyan.Of(preference.B),
		screen.Bold.Of(preference.Name),
		screen.Plain.Of(preference.Value),
		screen.Plain.Of(preference.Author.Name),
		screen.Plain.Of(domain.OrZero(preference.Comment)),
	}
}

// printOutcome is the part of div agreement that only preferences have.
func printOutcome(out *screen.Screen, outcome domain.PairOutcome) {
	if sides := outcome.Compared; sides != nil {
		out.Line(screen.List(prefixed("A is", describeFilter(sides.A)), prefixed("B is", describeFilter(sides.B))))
	}
	printWins(out, "Final labels", outcome.Wins)
	if outcome.Undecided > 0 {
		out.Line(screen.Yellow.F("People are split on %s more, with no ruling.", words.Count(outcome.Undecided, "pair")))
	}
	for _, judge := range outcome.Judges {
		printWins(out, "By "+judge.Author.Name, judge.Wins)
	}
	out.Heading("Sides", describeRate("left chosen", outcome.Sides.Left))
	out.Paragraphs(0, screen.Plain, outcome.Sides.Reading)
	for _, habit := range outcome.Sides.Reviewers {
		if habit.Favours != nil {
			who := screen.Yellow.F("%s may favour the %s", habit.Author.Name, *habit.Favours)
			out.Line(screen.List(who, describeRate("left chosen", habit.Left)))
		}
	}
}

func describeFilter(filter domain.Filter) string {
	parameters := domain.EncodeQuery(filter)
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		parts = append(parts, name+" "+strings.Join(parameters[name], ", "))
	}
	return strings.Join(parts, "; ")
}

func printWins(out *screen.Screen, title string, wins domain.Wins) {
	out.Heading(title,
		prefixed("A", words.Number(wins.A)),
		prefixed("B", words.Number(wins.B)),
		prefixed("tie", words.Number(wins.Ties)),
	)
	out.Line(describeRate("B's win rate", wins.WinRate))
	out.Paragraphs(0, screen.Plain, wins.Reading)
}

func describeRate(label string, rate domain.Rate) screen.Text {
	if rate.N == 0 {
		return prefixed(label, undefined)
	}
	return screen.List(prefixed(label, percent(rate.Share)+" of "+words.Number(rate.N)),
		prefixed("95% interval", percent(rate.Low)+" to "+percent(rate.High)))
}
