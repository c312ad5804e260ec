package handlers

import (
	"divergent/internal/domain"
	"divergent/views/traces"
)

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
