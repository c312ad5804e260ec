package handlers

import (
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/traces/search"
	"divergent/views/layout"
	"divergent/views/traces"
)

// WithNamedView first turns view=NAME into the view's own filter and sort, with any others on top, as the API does.
// A list's own links have the view's id, and spell out the rest so that it can be edited.
func WithNamedView(handle func(*Visit) error) func(*Visit) error {
	return func(v *Visit) error {
		name := v.text("view")
		if name == "" {
			return handle(v)
		}
		saved, err := v.api.Views(v.ctx)
		if err != nil {
			return err
		}
		hasName := func(view domain.View) bool { return search.FoldName(view.Name) == search.FoldName(name) }
		at := slices.IndexFunc(saved.Views, hasName)
		switch {
		case at >= 0:
			return v.openView(saved.Views[at])
		case strings.HasPrefix(name, "view_"): // an id, perhaps of a view that has been deleted
			return handle(v)
		default:
			return domain.Errorf(domain.NotFound, "there is no view with this name")
		}
	}
}

func (v *Visit) openView(view domain.View) error {
	asked := v.place()
	view.Filter, view.Sort = view.Under(asked.Filter, asked.Sort)
	return v.goTo(layout.URL(v.Request().URL.Path, view.Query(), "view", view.ID))
}

// viewInAddress is the list, the filter and the sort that a form about a view was posted from.
func (v *Visit) viewInAddress() domain.ViewSettings {
	place := v.place()
	return domain.ViewSettings{List: domain.ListKind(v.QueryParam("list")), Filter: place.Filter, Sort: place.Sort}
}

// CreateView saves the list as it is filtered and sorted, under a name.
func (v *Visit) CreateView() error {
	settings := v.viewInAddress()
	settings.Name = v.text("view_name")
	view, err := v.api.CreateView(v.ctx, settings)
	if err != nil {
		return err
	}
	return v.goTo(traces.ViewURL(view.ID, view.ViewSettings))
}

// UpdateView makes a view show the list as it is now filtered and sorted.
func (v *Visit) UpdateView() error {
	shown := v.viewInAddress()
	return v.changeView(domain.ViewChange{List: &shown.List, Filter: &shown.Filter, Sort: &shown.Sort})
}

// RenameView changes only a view's name.
func (v *Visit) RenameView() error {
	return v.changeView(domain.ViewChange{Name: new(v.text("view_name"))})
}

func (v *Visit) changeView(change domain.ViewChange) error {
	view, err := v.api.UpdateView(v.ctx, v.Param("view"), change)
	if err != nil {
		return err
	}
	return v.goTo(traces.ViewURL(view.ID, v.viewInAddress()))
}

// DeleteView deletes a view, and leaves the list as it is.
func (v *Visit) DeleteView() error {
	_, err := v.api.DeleteView(v.ctx, v.Param("view"))
	if err != nil && !domain.HasCode(err, domain.NotFound) {
		return err
	}
	return v.goTo(traces.ViewURL("", v.viewInAddress()))
}
