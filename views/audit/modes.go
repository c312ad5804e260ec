package audit

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// ModesPage counts the failure modes, beside one mode's notes or else those that have none.
type ModesPage struct {
	Filter  domain.Filter // without a mode
	Counts  domain.Modes
	Shown   string // the name of the mode whose notes are listed
	Notes   domain.NotePage
	After   string
	Authors []domain.Author
	Queues  []domain.Queue
	Problem *domain.Error

	Unfiltered domain.Modes // what a merge acts on
}

// url is something under the page's address, with its filter.
func (p ModesPage) url(rest string, more ...string) string {
	return layout.URL("/audit/modes"+rest, domain.EncodeQuery(p.Filter), more...)
}

// URL is the page with the same filter, showing a mode.
func (p ModesPage) URL(mode string) string { return p.url("", "mode", mode) }

func (p ModesPage) here() string { return p.url("", "mode", p.Shown, "after", p.After) }

func (p ModesPage) isShown(mode domain.Mode) bool { return strings.EqualFold(mode.Name, p.Shown) }

// shownMode has no traces if the filter keeps none of the mode's.
func (p ModesPage) shownMode() domain.Mode {
	for _, mode := range p.Counts.Modes {
		if p.isShown(mode) {
			return mode
		}
	}
	return domain.Mode{Name: p.Shown}
}

func (p ModesPage) names() (names []string) {
	for _, mode := range p.Counts.Modes {
		names = append(names, mode.Name)
	}
	return names
}

// mergeChoices are the modes that the one on show could go into, and how many notes would go.
func (p ModesPage) mergeChoices() (others []string, notes int) {
	for _, mode := range p.Unfiltered.Modes {
		if p.isShown(mode) {
			notes = mode.Notes
		} else {
			others = append(others, mode.Name)
		}
	}
	return others, notes
}

func (p ModesPage) tracesURL(mode domain.Mode) string {
	return layout.TracesURLWith(p.Filter, "mode", mode.Name)
}

// writers are the choices of whose notes to count.
func (p ModesPage) writers() []layout.Option {
	options := []layout.Option{
		{Label: "Everyone"},
		{Value: domain.People, Label: "People"},
		{Value: domain.Machines, Label: "Machines"},
	}
	isListed := p.Filter.ModeBy == "" || p.Filter.ModeBy == domain.People || p.Filter.ModeBy == domain.Machines
	for _, author := range p.Authors {
		options = append(options, layout.Option{Value: author.ID, Label: author.Name})
		isListed = isListed || author.ID == p.Filter.ModeBy
	}
	if !isListed {
		options = append(options, layout.Option{Value: p.Filter.ModeBy, Label: p.Filter.ModeBy})
	}
	return options
}

// highestShare is the top of every mode's chart, so that they can be compared.
func (p ModesPage) highestShare() (highest float64) {
	for _, mode := range p.Counts.Modes {
		for i, traces := range mode.Trend {
			highest = max(highest, shareOf(traces, p.Counts.Periods[i].Reviewed))
		}
	}
	return cmp.Or(highest, 1)
}

func hasSliceField(filter url.Values) bool {
	for _, field := range sliceFields {
		if filter.Get(field.Name) != "" {
			return true
		}
	}
	return false
}

func shareOf(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func wholePercent(share float64) string {
	if 0 < share && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// chartLength is a share of a chart's width or height.
func chartLength(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// trendWords says in words what a mode's chart shows: its share of the earlier traces, and of the later.
func (p ModesPage) trendWords(mode domain.Mode) string {
	var traces, reviewed [2]int
	for i, count := range mode.Trend {
		isLater := 2*reviewed[0] >= p.Counts.Reviewed || i == len(mode.Trend)-1
		half := layout.Pick(isLater, 1, 0)
		traces[half] += count
		reviewed[half] += p.Counts.Periods[i].Reviewed
	}
	return fmt.Sprintf("%d of %d earlier traces, and %d of %d later ones", traces[0], reviewed[0], traces[1], reviewed[1])
}

func localTime(ctx context.Context, moment time.Time) string {
	return moment.In(layout.ViewerOf(ctx).Zone).Format("2 Jan 2006, 15:04")
}
