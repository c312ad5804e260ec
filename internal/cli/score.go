package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func scoreCommand() *cobra.Command {
	var score domain.Judgement
	var unwanted string
	var ofSession bool
	command := &cobra.Command{
		Use:   "score TRACE NAME VALUE",
		Short: "Set your score on a trace, a span or a session, or delete a score",
		Long: `Set your score on a trace, a span or a session, or delete a score.

0.9 and -1 are numbers, true and false are booleans, and the rest are categories.
Setting the same name again replaces your value and comment.`,
		Example: `  div score 4bf92f3577b34da6a3ce929d0e0e4736 helpfulness 0.9
  div score 4bf92f3577b34da6a3ce929d0e0e4736 correct false --span 00f067aa0ba902b7 --comment "Wrong order"
  div score 4bf92f3577b34da6a3ce929d0e0e4736 stars 5 --type categorical
  div score chat-42 resolved true --session
  div score 4bf92f3577b34da6a3ce929d0e0e4736 --delete score_1a2f3b4c5d6e7f809a1b`,
		Args: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("delete") {
				return takes(1, 1)(command, args)
			}
			return takes(3, 3)(command, args)
		},
		ValidArgsFunction: completeArguments(offerTraces, offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if r.command.Flags().Changed("delete") {
				return deleteScore(ctx, r, unwanted)
			}
			return setScore(ctx, r, score, ofSession)
		}),
	}
	command.Flags().StringVar(&score.SpanID, "span", "", "score the span with this `id`, and not the whole trace")
	command.Flags().BoolVar(&ofSession, "session", false, "score a whole session, whose id is given in place of TRACE")
	command.Flags().StringVar(&score.Comment, "comment", "", "say why, in `text` of up to 2,000 characters")
	command.Flags().StringVar((*string)(&score.DataType), "type", "",
		"read the value as this `type`: numeric, boolean or categorical")
	command.Flags().StringVar(&unwanted, "delete", "", "delete the score with this `id`")
	completeFlag(
		command,
		"type",
		cobra.FixedCompletions([]string{string(domain.Numeric), string(domain.Boolean), string(domain.Categorical)},
			cobra.ShellCompDirectiveNoFileComp),
	)
	return finish(command)
}

func setScore(ctx context.Context, r *run, judgement domain.Judgement, ofSession bool) (err error) {
	judgement.Name = strings.TrimSpace(r.args[1])
	judgement.DataType = domain.DataType(strings.ToLower(string(judgement.DataType)))
	judgement.Value, err = domain.ParseValue(r.args[2], judgement.DataType)
	if err != nil {
		return err
	}
	score, err := sendScore(ctx, r, judgement, ofSession)
	if err != nil {
		return err
	}
	return r.show(score, func() {
		verb, target := "Set", "trace "+score.TraceID
		if score.UpdatedAt.After(score.CreatedAt) {
			verb = "Replaced"
		}
		if score.SpanID != nil {
			target = "span " + *score.SpanID
		}
		if score.SessionID != nil {
			target = "session " + *score.SessionID
		}
		r.out.Line(success("%s ", verb),
			screen.List(screen.Join(nameAndValue(score), screen.Plain.Of(" on "+target)), screen.Dim.Of(score.ID)))
	})
}

func sendScore(ctx context.Context, r *run, score domain.Judgement, ofSession bool) (domain.Score, error) {
	if !ofSession {
		return r.api.SetScore(ctx, r.args[0], score)
	}
	if err := r.forbid("can't go with --session", "span"); err != nil {
		return domain.Score{}, err
	}
	return r.api.SetSessionScore(ctx, domain.SessionJudgement{
		Session: r.args[0], Name: score.Name, Value: score.Value, Comment: score.Comment, DataType: score.DataType,
	})
}

func deleteScore(ctx context.Context, r *run, id string) error {
	if err := r.forbid("can't go with --delete", "span", "session", "comment", "type"); err != nil {
		return err
	}
	deleted, err := r.api.DeleteScore(ctx, r.args[0], id)
	if err != nil {
		return err
	}
	return r.show(deleted, func() { r.out.Line(success("Deleted %s", deleted.Deleted)) })
}

// shieldNegativeNumbers keeps an argument like -1 from being read as a flag, by a space before it that ParseValue trims.
func shieldNegativeNumbers(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	negative := regexp.MustCompile(`^-[\d.,]`)
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		if flag := flags.Lookup(name); isFlag && flag != nil && flag.NoOptDefVal == "" {
			i++ // the flag's own value is read as it is
		} else if negative.MatchString(args[i]) {
			args[i] = " " + args[i]
		}
	}
	return args
}
