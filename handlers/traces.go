package handlers

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"divergent/internal/domain"
	"divergent/views/filters"
	"divergent/views/layout"
	"divergent/views/settings"
	"divergent/views/traces"
)

// Traces lists traces or, if there are none at all, says how to send one.
func (v *Visit) Traces() error {
	listing, err := v.listing(traces.TracesPath)
	if err != nil {
		return err
	}
	list := traces.TraceList{Listing: listing}
	list.Page, err = v.api.Traces(v.ctx, domain.TraceQuery{Filter: list.Filter, Before: list.Before, Scores: true})
	list.Problem = inputError(err)
	if list.Problem != nil {
		return v.renderStatus(list.Problem.Code.Status(), traces.List(list))
	}
	if err != nil {
		return err
	}
	if len(list.Page.Traces) == 0 && list.Filter.IsEmpty() && list.Before == "" {
		return v.render(settings.FirstRun())
	}
	list.Noted, err = v.notesFoundBy(list.Filter)
	if err != nil {
		return err
	}
	return v.render(traces.List(list))
}

func isInAWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// notesFoundBy gives the latest notes that have a filter's words, since a row shows no other sign of them.
func (v *Visit) notesFoundBy(filter domain.Filter) ([]domain.ListedNote, error) {
	if !strings.ContainsFunc(filter.Q, isInAWord) {
		return nil, nil
	}
	page, err := v.api.Notes(v.ctx, domain.NoteQuery{Text: filter.Q, NotePaging: domain.NotePaging{Limit: 200}})
	if domain.HasCode(err, domain.InvalidRequest) {
		return nil, nil // words that notes can't be searched for are in none
	}
	return page.Notes, err
}

// listing reads the filter and the page that a list is asked for.
func (v *Visit) listing(path string) (list traces.Listing, err error) {
	list = traces.Listing{Path: path, Place: layout.Place{Filter: v.filter(), Before: v.QueryParam("before")}}
	list.Score, err = v.withSampleNames(list.Score)
	if err != nil || list.Queue == "" {
		return list, err
	}
	queue, err := v.api.Queue(v.ctx, list.Queue)
	list.QueueName = queue.Name
	return list, err
}

// withSampleNames lets helpfulness>=4 find the sample data's sample.helpfulness, until the name has scores of its own.
func (v *Visit) withSampleNames(tests []string) ([]string, error) {
	if len(tests) == 0 {
		return nil, nil
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return nil, err
	}
	isInUse := func(name string) bool {
		return slices.ContainsFunc(names.Names, func(known domain.ScoreName) bool { return known.Name == name })
	}
	for i, text := range tests {
		test, err := domain.ParseScoreTest(text)
		if err == nil && !isInUse(test.Name) && isInUse(domain.SampleNames+test.Name) {
			tests[i] = domain.SampleNames + text
		}
	}
	return tests, nil
}

// Activity is the list's chart. It loads after the rows, so that they never wait for it.
func (v *Visit) Activity() error {
	activity, err := v.api.Activity(v.ctx, v.filter())
	if err != nil {
		return err
	}
	return v.render(traces.Activity(activity, v.filter()))
}

// Suggestions are the values that the filter fields offer.
func (v *Visit) Suggestions() error {
	values, err := v.api.Suggestions(v.ctx)
	if err != nil {
		return err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	authors, err := v.api.Authors(v.ctx)
	if err != nil {
		return err
	}
	modes, err := v.api.ModeNames(v.ctx, domain.Viewpoint{})
	if err != nil {
		return err
	}
	values["mode"] = modes.Names
	return v.render(filters.Suggestions(values, names, authors))
}

// NewTraces counts the traces that came after the newest one shown.
func (v *Visit) NewTraces() error {
	const mostCounted = 100
	query := domain.TraceQuery{Filter: v.filter(), After: v.QueryParam("after"), Limit: mostCounted}
	page, err := v.api.Traces(v.ctx, query)
	if inputError(err) != nil || (err == nil && len(page.Traces) == 0) {
		return v.NoContent(http.StatusNoContent) // the first, if that trace has expired
	}
	if err != nil {
		return err
	}
	return v.render(traces.NewTraces(len(page.Traces), page.Older != nil, query.Filter))
}

// LoadSample loads the generated sample data.
func (v *Visit) LoadSample() error {
	_, err := v.api.LoadSample(v.ctx)
	if err != nil {
		return err
	}
	return v.goTo("/traces")
}

// RemoveSample removes it.
func (v *Visit) RemoveSample() error {
	_, err := v.api.RemoveSample(v.ctx)
	if err != nil {
		return err
	}
	return v.goTo("/traces")
}
