package handlers

import (
	"net/url"
	"strings"
	"time"
	_ "time/tzdata" // for servers that have no zone files

	"divergent/internal/domain"
	"divergent/views/filters"
	"divergent/views/layout"
)

// zone is the visitor's time zone, which times.js keeps in a cookie.
func (v *Visit) zone() *time.Location {
	cookie, err := v.Cookie("zone")
	if err != nil {
		return time.UTC
	}
	zone, err := time.LoadLocation(cookie.Value)
	if err != nil {
		return time.UTC
	}
	return zone
}

// filterIn reads a filter from the address, or from a form.
func (v *Visit) filterIn(values url.Values) domain.Filter {
	filter := domain.DecodeFilter(values)
	now := time.Now().In(v.zone())
	filter.Since, filter.Until = filters.ReadTimes(filter.Since, filter.Until, now)
	filter.StartedSince, filter.StartedUntil = filters.ReadTimes(filter.StartedSince, filter.StartedUntil, now)
	return filter
}

func (v *Visit) filter() domain.Filter { return v.filterIn(v.QueryParams()) }

// WithFixedTimes first gives the times in a page's address their offset, so that it means the same to everyone.
func WithFixedTimes(handle func(*Visit) error) func(*Visit) error {
	return func(v *Visit) error {
		fixed := domain.EncodeQuery(v.filter())
		var changes []string
		for _, name := range []string{"since", "until", "started_since", "started_until"} {
			if fixed.Get(name) != v.text(name) {
				changes = append(changes, name, fixed.Get(name))
			}
		}
		if len(changes) == 0 {
			return handle(v)
		}
		return v.goTo(layout.URL(v.Request().URL.Path, v.QueryParams(), changes...))
	}
}

// place is where the visitor opened a trace from.
func (v *Visit) place() layout.Place {
	place := layout.Place{Filter: v.filter(), View: v.QueryParam("view"), Before: v.QueryParam("before")}
	if sort := domain.Sort(strings.ToLower(strings.TrimSpace(v.QueryParam("sort")))); !sort.IsByReceived() {
		place.Sort = sort
	}
	if from := v.QueryParam("from"); isLocal(from) {
		place.From = localPath(from)
	}
	return place
}

// Back leaves a trace for where it was opened from.
func (v *Visit) Back() error { return v.goTo(v.wayBack(v.Param("trace"))) }

// wayBack is the screen that a trace was opened from. If previous and next have led off that page of the list, it is
// the page that starts with the trace. It never fails: a place that is gone is for the list itself to explain.
func (v *Visit) wayBack(traceID string) string {
	place := v.place()
	if place.From != "" {
		return place.From
	}
	if v.caller.IsAnnotator() { // who has no list
		return "/queues"
	}
	detail, err := v.api.Trace(v.ctx, traceID, domain.SpanQuery{Limit: 1})
	if err != nil {
		return place.ListURL()
	}
	page, err := v.api.Traces(v.ctx, place.Query())
	if err != nil || belongsOn(page, place, detail.Trace) {
		return place.ListURL()
	}
	neighbours, err := v.api.Neighbours(v.ctx, traceID, place.List())
	if err == nil {
		place.Before = domain.OrZero(neighbours.Newer)
	}
	return place.ListURL()
}

// belongsOn goes by order and not by id, since a trace that was just scored may no longer pass the filter.
func belongsOn(page domain.TracePage, place layout.Place, trace domain.Trace) bool {
	isFirst := place.Before == ""
	if len(page.Traces) == 0 {
		return isFirst
	}
	top := page.Traces[0]
	bottom := page.Traces[len(page.Traces)-1]
	isAbove := !isFirst && place.Sort.Compare(trace, top.Trace) < 0
	isBelow := page.Older != nil && place.Sort.Compare(trace, bottom.Trace) > 0
	return !isAbove && !isBelow
}
