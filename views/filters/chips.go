package filters

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// Chip is a filter in force, with the filter that is left without it.
type Chip struct {
	Label, Value string
	Without      domain.Filter
}

var chipFields = slices.Concat([]Field{{Name: "q", Label: "Has the words"}}, filterFields, repeatedFields, []Field{
	{Name: "q_in", Label: "Searches only the question and answer"},
	{Name: "score_by", Label: "That score is by"},
	{Name: "mode_by", Label: "That mode is by"},
	{Name: "queue", Label: "In queue"},
	{Name: "not_in_queue", Label: "Leaves out a queue"},
	{Name: "errors", Label: "With errors"},
	{Name: "disputed", Label: "Disputed"},
})

// Chips lists a filter's parts. queueName, if known, stands for the queue's id.
func Chips(ctx context.Context, filter domain.Filter, queueName string) (all []Chip) {
	shown := Shown(ctx, filter)
	if filter.Queue != "" && queueName != "" {
		shown.Set("queue", queueName)
	}
	for _, field := range chipFields {
		for i, value := range shown[field.Name] {
			rest := domain.EncodeQuery(filter)
			rest[field.Name] = slices.Delete(rest[field.Name], i, i+1)
			chip := chipFor(ctx, field, value)
			chip.Without = domain.DecodeFilter(rest)
			all = append(all, chip)
		}
	}
	return all
}

// chipFor puts one part of a filter in a reviewer's words.
func chipFor(ctx context.Context, field Field, value string) Chip {
	switch field.Name {
	case "q_in", "errors", "disputed", "not_in_queue":
		return Chip{Label: field.Label}
	case "score_by", "scored_by", "unscored_by", "mode_by":
		return Chip{Label: field.Label, Value: layout.AuthorLabel(ctx, value)}
	case "attr":
		if file, isImport := strings.CutPrefix(value, domain.ImportKey+"="); isImport {
			return Chip{Label: "Imported from", Value: file}
		}
	case "score":
		if test, err := domain.ParseScoreTest(value); err == nil {
			return scoreChip(layout.ScoreLabel(ctx, test.Name), test)
		}
	}
	return Chip{Label: field.Label, Value: value}
}

var comparisonWords = map[string]string{
	"==": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is above", "<": "is below",
}

func scoreChip(title string, test domain.ScoreTest) Chip {
	switch test.Op {
	case domain.OpType:
		return Chip{Label: "Has a score for", Value: title}
	case domain.OpRange:
		below := layout.ValueLabel(domain.Number(test.Below))
		return Chip{Label: title + " is", Value: layout.ValueLabel(test.Value) + " to under " + below}
	default:
		return Chip{Label: title + " " + comparisonWords[test.Op], Value: layout.ValueLabel(test.Value)}
	}
}

// InWords writes a filter's parts on one line.
func InWords(ctx context.Context, filter domain.Filter) string {
	var parts []string
	for _, chip := range Chips(ctx, filter, "") {
		parts = append(parts, strings.TrimSpace(chip.Label+" "+chip.Value))
	}
	return strings.Join(parts, "; ")
}
