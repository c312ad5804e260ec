package domain

import (
	"cmp"
	"net/url"
	"reflect"
	"strings"
	"time"
)

// MaxViews is the most views that a project has.
const MaxViews = 200

// ToSaveViews allows saving views. Changing another author's needs ToWrite.
var ToSaveViews = Permissions{ScopeWrite, ScopeReview}

// ListKind is one of the two lists.
type ListKind string

// The lists.
const (
	TraceList   ListKind = "traces"
	SessionList ListKind = "sessions"
)

// View is a filter and a sort that a project's people share under a name.
type View struct {
	ID string `json:"id"`
	ViewSettings
	Author    Author    `json:"author" doc:"Who first saved it."`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// ViewSettings are all of a view that can be changed.
type ViewSettings struct {
	Name   string   `json:"name" required:"true" doc:"1 to 100 characters. No two views have the same, whatever its letter case."`
	List   ListKind `json:"list" required:"false" enum:"traces,sessions" doc:"The list that it opens: traces, by default, or sessions."`
	Filter Filter   `json:"filter" required:"false" doc:"As written, so 7d and me mean what they do for whoever opens it."`
	Sort   Sort     `json:"sort" required:"false" enum:"received,started,duration,tokens" doc:"The order of the list, largest first."`
}

// ViewChange changes the parts of a view that it gives.
type ViewChange struct {
	Name   *string   `json:"name,omitzero" required:"false"`
	List   *ListKind `json:"list,omitzero" required:"false" enum:"traces,sessions"`
	Filter *Filter   `json:"filter,omitzero" required:"false" doc:"Replaces the whole filter."`
	Sort   *Sort     `json:"sort,omitzero" required:"false" enum:"received,started,duration,tokens"`
}

// Views are a project's views, by name.
type Views struct {
	Views []View `json:"views"`
}

// Clean checks the settings, apart from what the filter means, and fills in the defaults.
func (s ViewSettings) Clean() (ViewSettings, error) {
	s.Name = strings.Join(strings.Fields(s.Name), " ")
	s.List = cmp.Or(s.List, TraceList)
	s.Sort = cmp.Or(s.Sort, ByReceived)
	switch {
	case s.Name == "":
		return s, Invalid("name", "is required: 1 to %d characters", MaxNameLength)
	case s.List != TraceList && s.List != SessionList:
		return s, Invalid("list", "must be traces or sessions")
	case !s.Sort.IsKnown():
		return s, Invalid("sort", "must be received, started, duration or tokens")
	}
	return s, cmp.Or(checkText("name", s.Name, MaxNameLength), s.Filter.checkKept())
}

// With gives the settings after a change.
func (s ViewSettings) With(change ViewChange) ViewSettings {
	return ViewSettings{
		Name:   *cmp.Or(change.Name, &s.Name),
		List:   *cmp.Or(change.List, &s.List),
		Filter: *cmp.Or(change.Filter, &s.Filter),
		Sort:   *cmp.Or(change.Sort, &s.Sort),
	}
}

// Query is the filter and the sort as URL parameters, without the default sort.
func (s ViewSettings) Query() url.Values {
	query := EncodeQuery(s.Filter)
	if !s.Sort.IsByReceived() {
		query.Set("sort", string(s.Sort))
	}
	return query
}

// Shows reports whether two views list the same things in the same order.
func (s ViewSettings) Shows(other ViewSettings) bool {
	return s.List == other.List && reflect.DeepEqual(s.Query(), other.Query())
}

// Under gives the view's filter and sort with those of a request on top. A filter
// that can be repeated has the values of both, and any other has the request's.
func (s ViewSettings) Under(filter Filter, sort Sort) (Filter, Sort) {
	if s.Filter.IsEmpty() {
		return filter, cmp.Or(sort, s.Sort)
	}
	both := EncodeQuery(s.Filter)
	for name, values := range EncodeQuery(filter) {
		both[name] = append(both[name], values...) // of which DecodeFilter keeps the last, or all
	}
	return DecodeFilter(both), cmp.Or(sort, s.Sort)
}

// MayChange reports whether a caller may change or delete the view.
func (v View) MayChange(caller Caller) bool {
	return caller.Can(ToWrite) || (caller.Can(ToSaveViews) && v.Author.ID == caller.Author.ID)
}
