package audit

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/layout"
)

// ComparePath is the Compare tab's.
const ComparePath = "/audit/compare"

// PairsAtOnce is how many of the changed inputs one click queues.
const PairsAtOnce = 50

// Comparison is the Compare tab.
type Comparison struct {
	Frame      Frame
	Query      domain.CompareQuery // its judge may be domain.People, and it has no margin
	Asked      domain.CompareQuery // the query without the sides and the judge that were chosen for the visitor
	Tolerance  string              // the margin as typed, in points if the score is a share
	Categories []string
	Choices    domain.CompareChoices
	Result     *domain.Difference // nil until there are two sides
	Sides      domain.FilterPair
	Problem    *domain.Error
}

// IsOfPairs reports whether the slice holds preferences, and not scores.
func (f Frame) IsOfPairs() bool {
	if f.Query.DataType == domain.PreferenceType {
		return true
	}
	for _, queue := range f.Queues {
		if queue.ID == f.Query.Queue {
			return queue.Kind == domain.PairQueue
		}
	}
	var types []domain.DataType
	for _, usage := range f.Names {
		if usage.Name == f.Query.Name {
			types = append(types, usage.DataType)
		}
	}
	return slices.Equal(types, []domain.DataType{domain.PreferenceType})
}

// SideValues are the values that a side could have, the commonest first.
func (c Comparison) SideValues() []string { return c.Choices.By[c.Query.By] }

// NeedsCategory reports whether the visitor has yet to say which category is good news.
func (c Comparison) NeedsCategory() bool { return len(c.Categories) > 0 && c.Query.Value == "" }

// attributes lists the attributes in which the scored traces differ, and the one that is chosen, as attr:KEY.
func (c Comparison) attributes(chosen string) (options []layout.Option) {
	properties := append(slices.Collect(maps.Keys(c.Choices.By)), chosen)
	slices.Sort(properties)
	for _, property := range slices.Compact(properties) {
		if key, found := domain.AttributeIn(property); found {
			label := layout.Pick(key == domain.ImportKey, "Imported file", key)
			options = append(options, layout.Option{Value: property, Label: label})
		}
	}
	return options
}

// usableByOptions are the ways to compare that would give two sides.
func (c Comparison) usableByOptions() []layout.Option {
	return slices.DeleteFunc(c.byOptions(), func(option layout.Option) bool { return c.Choices.By[option.Value] == nil })
}

// urlBy is this page, with sides of another kind.
func (c Comparison) urlBy(by string) string { return c.url("by", by, "a", "", "b", "", "changed", "") }

func (c Comparison) byOptions() []layout.Option {
	return append([]layout.Option{
		{Value: "version", Label: "Versions"},
		{Value: "model", Label: "Models"},
		{Value: "environment", Label: "Environments"},
		{Value: "name", Label: "Trace names"},
	}, c.attributes(c.Query.By)...)
}

func (c Comparison) byLabel() string {
	options := c.byOptions()
	at := slices.IndexFunc(options, func(option layout.Option) bool { return option.Value == c.Query.By })
	return options[max(at, 0)].Label
}

func (c Comparison) matchOptions() []layout.Option {
	return append([]layout.Option{{Label: "Its text"}}, c.attributes(c.Query.Match)...)
}

// mayTurnRound reports whether the visitor can say that less is better, which a criterion may have said already.
func (c Comparison) mayTurnRound() bool {
	return c.Query.LowerIsBetter || domain.OrZero(c.Result).HigherIsBetter
}

func (c Comparison) judgeOptions() []layout.Option {
	machines := judgeOptions(domain.OrZero(c.Result).Measure)
	return append([]layout.Option{{Value: domain.People, Label: "People"}}, machines...)
}

// judgeOptions are the machines that gave scores, and the one that was asked for.
func judgeOptions(measure domain.Measure) (options []layout.Option) {
	judges := measure.Judges
	if measure.Judge != nil && !slices.Contains(judges, *measure.Judge) {
		judges = append(slices.Clone(judges), *measure.Judge)
	}
	for _, judge := range judges {
		options = append(options, layout.Option{Value: judge.ID, Label: judge.Name})
	}
	return options
}

func judgeID(measure domain.Measure) string {
	return cmp.Or(domain.OrZero(measure.Judge).ID, domain.People)
}

func categoryOptions(categories []string) (options []layout.Option) {
	for _, category := range categories {
		options = append(options, layout.Option{Value: category, Label: category})
	}
	return options
}

// url is this page with some changes, back at the first of the changed inputs.
func (c Comparison) url(changes ...string) string {
	query := domain.EncodeQuery(c.Query)
	return layout.URL(ComparePath, query, append([]string{"tolerance", c.Tolerance, "after", ""}, changes...)...)
}

// choices are the parameters that the frame's form would otherwise lose.
// Sides that the visitor didn't ask for are left out, since another score may have others.
func (c Comparison) choices() url.Values {
	own := c.Asked
	own.AuditScope = domain.AuditScope{}
	own.After = ""
	values := domain.EncodeQuery(own)
	values.Set("tolerance", c.Tolerance)
	return values
}

// listed is how many changed inputs the chosen tab has, on all its pages.
func (c Comparison) listed() int {
	switch c.Query.Changed {
	case domain.Worse:
		return c.Result.GotWorse
	case domain.Better:
		return c.Result.GotBetter
	default:
		return c.Result.GotWorse + c.Result.GotBetter
	}
}

// tracesOf links to the traces that a side's count of traces counts.
func (c Comparison) tracesOf(side domain.Side) string {
	return layout.TracesURL(scoredBy(c.filterOf(side), c.Result.Measure))
}

// whatIsLeftOut says why a side can have more scored traces than its mean has items.
func (c Comparison) whatIsLeftOut() string {
	switch {
	case c.Result.Paired && c.Result.Judge == nil:
		return "only those count whose input has a final label on each side"
	case c.Result.Paired:
		return "only those count whose input was scored on each side"
	case c.Result.Judge == nil:
		return "only those count that have a final label and are on this side alone"
	default:
		return "only those count that are on this side alone"
	}
}

func (c Comparison) filterOf(side domain.Side) domain.Filter {
	return layout.Pick(side.Label == c.Result.A.Label, c.Sides.A, c.Sides.B)
}

// scoredBy narrows a filter to the traces that have a score of the kind that is measured.
func scoredBy(filter domain.Filter, measure domain.Measure) domain.Filter {
	subject := domain.Subject{Name: measure.Name, DataType: measure.DataType}
	filter.Score = append(slices.Clone(filter.Score), anyScore(subject))
	filter.ScoreBy = judgeID(measure)
	return filter
}

func unitOf(measure domain.Measure) words.Unit { return words.Unit{IsShare: measure.IsShare} }

// outcomeLabel is how a side did on one input: the value itself, or the mean of several.
func outcomeLabel(measure domain.Measure, outcome domain.Outcome) string {
	switch isCounted := outcome.Mean == 1; {
	case outcome.Items > 1:
		return unitOf(measure).Mean(outcome.Mean) + " over " + words.Count(outcome.Items, "item")
	case measure.Value.IsNull():
		return layout.ValueLabel(domain.Number(outcome.Mean))
	case measure.DataType == domain.Boolean:
		return layout.ValueLabel(domain.Bool(isCounted == (measure.Value == domain.Bool(true))))
	default:
		return layout.Pick(isCounted, "", "not ") + layout.ValueLabel(measure.Value)
	}
}

// axis places figures along a chart.
type axis struct{ least, most float64 }

// axisFor takes in the figures that are defined, with some room at each end.
func axisFor(figures ...*float64) axis {
	var known []float64
	for _, figure := range figures {
		if figure != nil {
			known = append(known, *figure)
		}
	}
	if len(known) == 0 {
		return axis{0, 1}
	}
	least := slices.Min(known)
	most := slices.Max(known)
	room := cmp.Or((most-least)/10, 1)
	return axis{least - room, most + room}
}

// at keeps a figure on the axis, which an interval may overrun. An axis of one value has it in the middle.
func (a axis) at(figure float64) string {
	if a.most == a.least {
		return "50%"
	}
	share := (figure - a.least) / (a.most - a.least)
	return layout.Trimmed(100*min(max(share, 0), 1), 2) + "%"
}

// anyScore is a test that every score of a name and type passes.
func anyScore(subject domain.Subject) string { return subject.Name + ":" + string(subject.DataType) }
