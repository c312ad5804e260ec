package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

type newQueue struct {
	domain.QueueSettings
	instructions, instructionsFile, lease, quiet string
	textQuestions, modes                         []string
	hasRule                                      bool
	rule                                         domain.QueueRule
	sample                                       float64
}

func createQueueCommand() *cobra.Command {
	var options newQueue
	defaults := domain.DefaultQueueSettings()
	command := &cobra.Command{
		Use:   "create NAME --criteria NAMES",
		Short: "Make a queue",
		Long: `Make a queue. This needs a lead's key.

With --rule, the queue goes on adding the traces that match the filter flags,
from now on unless --since says otherwise.`,
		Example: `  div queues create "Refund answers" --criteria correct,tone --reviews-per-item 2
  div queues create Failures --criteria cause --rule --errors --sample 0.2 --max-items 500`,
		Args: takes(0, 1),
		RunE: remote(options.create),
	}
	flags := command.Flags()
	flags.StringVar(&options.Name, "name", "", "the queue's `name`, in place of the argument")
	flags.StringVar((*string)(&options.Kind), "kind", string(defaults.Kind),
		"what its `items` are: traces, sessions or pairs")
	flags.StringVar(&options.quiet, "quiet", (time.Duration(defaults.QuietSeconds) * time.Second).String(),
		"the `time` that a session must have had no turn before it is served")
	flags.StringSliceVar(&options.Criteria, "criteria", nil,
		"the score `names` that reviewers answer, with commas between")
	flags.StringArrayVar(&options.textQuestions, "ask", nil,
		"a `question` to answer in free text, kept as a note (repeatable)")
	flags.StringArrayVar(&options.modes, "ask-mode", nil,
		"a failure `mode` to tick if it applies, kept as a note (repeatable)")
	flags.BoolVar(&options.UnfoldDocuments, "unfold-documents", false, "show retrieved documents unfolded")
	flags.IntVar(&options.ReviewsPerItem, "reviews-per-item", defaults.ReviewsPerItem, "how many people review each item")
	flags.Float64Var(&options.Overlap, "overlap", defaults.Overlap,
		"the `share` of items that get that many reviews; the rest get one")
	flags.BoolVar(&options.Blind, "blind", defaults.Blind,
		"hide reviewers' answers from each other; --blind=false shows them")
	flags.StringSliceVar(&options.Reviewers, "reviewers", nil,
		"the `authors` who may review, by id or name (default everyone)")
	flags.Float64Var(&options.GoldShare, "gold-share", 0, "the `share` of each reviewer's items that are gold")
	flags.Float64Var(&options.PassMark, "pass-mark", defaults.PassMark,
		"the `share` of practice and gold answers that must be right")
	flags.BoolVar(&options.PauseRushing, "pause-rushing", false,
		"pause a person who keeps answering faster than the text can be read")
	flags.StringVar(&options.instructions, "instructions", "", "what reviewers read first, in `Markdown`")
	flags.StringVar(&options.instructionsFile, "instructions-file", "",
		"read the instructions from this `file`; - is standard input")
	flags.StringVar(&options.lease, "lease", (time.Duration(defaults.LeaseSeconds) * time.Second).String(),
		"the `time` that an abandoned item stays with its reviewer")
	flags.BoolVar(&options.hasRule, "rule", false, "add matching traces from now on; the flags below say which")
	addSampleFlags(command, &options.sample, &options.rule.Seed)
	options.rule.MaxItems = flags.Int("max-items", domain.DefaultRuleMaxItems, "stop once the rule has added this many")
	flags.StringVar(&options.rule.Filter.Name, "trace-name", "", "the root span's name")
	addParameterFlags(command, &options.rule.Filter, "name")
	command.MarkFlagsMutuallyExclusive("instructions", "instructions-file")
	return finish(command)
}

func (o *newQueue) create(ctx context.Context, r *run) error {
	settings, err := o.settings(ctx, r)
	if err != nil {
		return err
	}
	queue, err := r.api.CreateQueue(ctx, settings)
	if err != nil {
		return err
	}
	return r.show(queue, func() {
		r.out.Line(success("Made the queue "),
			screen.List(screen.Bold.Of(queue.Name), screen.Cyan.Of(queue.ID), screen.Dim.Of(describeSetup(queue))))
		if queue.Rule == nil {
			r.note(screen.Dim.F("Fill it with: %s", commandToFill(queue)))
		}
	})
}

func commandToFill(queue domain.Queue) string {
	if queue.Kind == domain.PairQueue {
		return "div queues pair " + queue.ID + " --a VERSION --b VERSION"
	}
	return "div queues add " + queue.ID + " --since 7d"
}

func (o *newQueue) settings(ctx context.Context, r *run) (change domain.QueueChange, err error) {
	o.Name, err = r.name(o.Name)
	if err != nil {
		return change, err
	}
	lease, err := domain.ParseDuration(o.lease)
	if err != nil {
		return change, usageError(r.command, "--lease %w", err)
	}
	quiet, err := domain.ParseDuration(o.quiet)
	if err != nil {
		return change, usageError(r.command, "--quiet %w", err)
	}
	if o.instructionsFile != "" {
		o.instructions, err = readText(o.instructionsFile)
		if err != nil {
			return change, err
		}
	}
	change = domain.QueueChange{
		Name: &o.Name, Instructions: &o.instructions, Criteria: trimmed(o.Criteria), ReviewsPerItem: &o.ReviewsPerItem,
		Blind: &o.Blind, LeaseSeconds: new(int(lease.Seconds())), Reviewers: trimmed(o.Reviewers),
		Kind: &o.Kind, QuietSeconds: new(int(quiet.Seconds())),
		Overlap: &o.Overlap, GoldShare: &o.GoldShare, PassMark: &o.PassMark, PauseRushing: &o.PauseRushing,
		NoteQuestions: new(o.noteQuestions()), UnfoldDocuments: &o.UnfoldDocuments,
	}
	o.rule.Sample = given(r, "sample", o.sample)
	if o.hasRule {
		o.rule.Filter.Since = cmp.Or(o.rule.Filter.Since, time.Now().UTC().Format(time.RFC3339))
		change.Rule = domain.Clearable[domain.QueueRule]{Given: true, Value: &o.rule}
		return change, cmp.Or(r.resolveQueue(ctx, &o.rule.Filter.Queue), r.resolveQueue(ctx, &o.rule.Filter.NotInQueue))
	}
	if !o.rule.Filter.IsEmpty() {
		return change, usageError(r.command, "filters go with --rule; to fill the queue just once, use div queues add")
	}
	return change, r.forbid("goes with --rule", "sample", "seed", "max-items")
}

func (o *newQueue) noteQuestions() (questions []domain.NoteQuestion) {
	for i, title := range o.textQuestions {
		questions = append(questions,
			domain.NoteQuestion{Name: fmt.Sprint("text", i+1), Kind: domain.AsksForText, Title: title})
	}
	if len(o.modes) > 0 {
		questions = append(questions, domain.NoteQuestion{
			Name: "modes", Kind: domain.AsksForModes, Title: "Which of these apply?", Modes: o.modes,
		})
	}
	return questions
}

func trimmed(list []string) *[]string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return &list
}
