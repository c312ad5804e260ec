package views

import (
	"context"
	"net/url"
	"regexp"
	"slices"

	"divergent/internal/domain"
)

// TraceList is the trace list's page.
type TraceList struct {
	Filter    domain.Filter
	Before    string
	Page      domain.TracePage
	QueueName string
	Problem   *domain.Error
}

func (l TraceList) hasSample() bool {
	return slices.ContainsFunc(l.Page.Traces, func(trace domain.ListedTrace) bool { return trace.Sample })
}

// filterField is a filter that takes text. Its suggestions are the datalist "suggest-" + source.
type filterField struct {
	name, label, source, example string
}

var filterFields = []filterField{
	{"name", "Trace name", "name", ""},
	{"environment", "Environment", "environment", ""},
	{"model", "Model", "model", ""},
	{"service", "Service", "service", ""},
	{"session", "Session", "session", ""},
	{"user", "User", "user", ""},
	{"scored_by", "Scored by", "author", "me, or a name"},
	{"unscored_by", "Not scored by", "author", "me, or a name"},
	{"since", "Since", "time", "30m, 7d or 2027-01-31"},
	{"until", "Until", "time", "30m, 7d or 2027-01-31"},
}

type option struct{ value, label string }

var timeRanges = []option{
	{"", "Any time"},
	{"1h", "Last hour"},
	{"24h", "Last 24 hours"},
	{"7d", "Last 7 days"},
	{"30d", "Last 30 days"},
}

// chip is a filter in force, with the filter that is left without it.
type chip struct {
	label, value string
	without      domain.Filter
}

// chips lists a filter's parts. queueName, if known, stands for the queue's id.
func chips(filter domain.Filter, queueName string) (all []chip) {
	query := domain.EncodeQuery(filter)
	fields := slices.Concat([]filterField{{name: "q", label: "Has the words"}}, filterFields, []filterField{
		{name: "score", label: "Score"}, {name: "score_by", label: "That score is by"}, {name: "queue", label: "In queue"},
		{name: "errors", label: "With errors"}, {name: "disputed", label: "Disputed"},
	})
	for _, field := range fields {
		for i, value := range query[field.name] {
			rest := domain.EncodeQuery(filter)
			rest[field.name] = slices.Delete(rest[field.name], i, i+1)
			if field.name == "errors" || field.name == "disputed" {
				value = ""
			} else if field.name == "queue" && queueName != "" {
				value = queueName
			}
			all = append(all, chip{field.label, value, domain.DecodeFilter(rest)})
		}
	}
	return all
}

// with is the list under a filter with some of its parts changed.
func with(filter domain.Filter, changes ...string) string {
	return URL("/traces", domain.EncodeQuery(filter), changes...)
}

func only(name, value string) string { return URL("/traces", url.Values{name: {value}}) }

var boldOrCode = regexp.MustCompile("\\*\\*([^*\\s][^*]*)\\*\\*|`+([^`]+)`+")

// unmarked drops Markdown's commonest marks from a preview.
func unmarked(preview string) string { return boldOrCode.ReplaceAllString(preview, "$1$2") }

// scoreChip sums up one name's scores on a trace.
type scoreChip struct {
	name, title string
	mine        string
	others      []string // distinct
}

const maxChips, maxChipValues = 3, 3

// scoreChips groups scores by name, the viewer's names first.
func scoreChips(ctx context.Context, scores []domain.Score) (shown []*scoreChip, more int) {
	byName := map[string]*scoreChip{}
	for _, score := range scores {
		chip := byName[score.Name]
		if chip == nil {
			chip = &scoreChip{name: score.Name, title: score.Name}
			byName[score.Name] = chip
			shown = append(shown, chip)
		}
		label := valueLabel(score.Value)
		if score.DataType == domain.Numeric && len(label) > 6 {
			label = trimmed(score.Value.Number, 3)
		}
		chip.title += "\n" + authorName(
			ctx,
			score.Author,
		) + ": " + valueLabel(
			score.Value,
		) + pick(
			score.SpanID != nil,
			" (on a span)",
			"",
		)
		if isMine(ctx, score.Author) && chip.mine == "" {
			chip.mine = label
		} else if !slices.Contains(chip.others, label) && len(chip.others) < maxChipValues {
			chip.others = append(chip.others, label)
		}
	}
	slices.SortStableFunc(shown, func(a, b *scoreChip) int { return pick(a.mine == "", 1, 0) - pick(b.mine == "", 1, 0) })
	return shown[:min(len(shown), maxChips)], max(len(shown)-maxChips, 0)
}

func scoreExamples(name domain.ScoreName) (tests []string) {
	values := name.Values
	if name.Criterion != nil && len(name.Criterion.Choices()) > 0 {
		values = name.Criterion.Choices()
	}
	if name.DataType == domain.Numeric && len(values) > 0 {
		middle := values[len(values)/2].String()
		return []string{name.Name + ">=" + middle, name.Name + "<" + middle}
	}
	for _, value := range values {
		tests = append(tests, domain.ScoreTest{Name: name.Name, Op: "==", Value: value}.String())
	}
	return tests
}
