package handlers

import (
	"net/http"
	"slices"

	"divergent/internal/domain"
	"divergent/views/filters"
	"divergent/views/settings"
	"divergent/views/traces"
)

// Traces lists traces or, if there are none at all, says how to send one.
func (v *Visit) Traces() error {
	if v.caller.IsAnnotator() { // they have no list, but this is the address that people bookmark and pass on
		return v.Redirect(http.StatusSeeOther, "/home")
	}
	listing, err := v.listing(domain.TraceList)
	if err != nil {
		return err
	}
	list := traces.TraceList{Listing: listing}
	query := list.Query()
	query.Scores = true
	list.Page, err = v.api.Traces(v.ctx, query)
	list.Problem = listProblem(listing, err)
	if list.Problem != nil {
		return v.renderStatus(list.Problem.Code.Status(), traces.List(list))
	}
	if err != nil {
		return err
	}
	if len(list.Page.Traces) == 0 && list.Filter.IsEmpty() && list.Before == "" {
		return v.render(settings.FirstRun())
	}
	return v.render(traces.List(list))
}

// listing reads the filter, the sort and the page that a list is asked for.
func (v *Visit) listing(kind domain.ListKind) (list traces.Listing, _ error) {
	list = traces.Listing{Kind: kind, Place: v.place()}
	list.From = ""
	if err := v.loadLabels(); err != nil {
		return list, err
	}
	saved, err := v.api.Views(v.ctx)
	if err != nil {
		return list, err
	}
	list.Views = saved.Views
	list.Score, err = v.withSampleNames(list.Score)
	if err != nil || list.Queue == "" {
		return list, err
	}
	queue, err := v.api.Queue(v.ctx, list.Queue)
	list.QueueName = queue.Name
	if listProblem(list, err) != nil {
		return list, nil //nolint:nilerr // the list itself will say so
	}
	return list, err
}

// listProblem returns err if the list can show it under its filter bar. That includes
// a view whose queue has gone, since the bar is where the view is put right.
func listProblem(list traces.Listing, err error) *domain.Error {
	if _, isView := list.OpenView(); isView && domain.HasCode(err, domain.NotFound) {
		return &domain.Error{Code: domain.NotFound, Field: "queue", Message: "this view’s queue has been deleted"}
	}
	return inputError(err)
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
	list := traces.Listing{Place: v.place()}
	activity, err := v.api.Activity(v.ctx, domain.ActivityQuery{Filter: list.Filter, By: list.ChartedBy()})
	if err != nil {
		return err
	}
	return v.render(traces.Activity(activity, list))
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
	return v.render(traces.NewTraces(len(page.Traces), page.Older != nil, traces.Listing{Place: v.place()}))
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
