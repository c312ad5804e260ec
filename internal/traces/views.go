package traces

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

func (s Service) viewRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_views", Pattern: "GET /api/views", Needs: domain.ToReadTraces,
		Summary: "List the project's saved views, by name",
	}, api.NoInput(s.Views))
	api.HandleCreate(a, api.Route{
		ID: "create_view", Pattern: "POST /api/views", Needs: domain.ToSaveViews,
		Summary: "Save a filter and a sort under a name, for everyone in the project",
	}, api.WithBody(s.CreateView))

	type change struct {
		api.InID
		Body domain.ViewChange
	}
	api.Handle(a, api.Route{
		ID: "update_view", Pattern: "PATCH /api/views/{id}", Needs: domain.ToSaveViews,
		Summary: "Rename or change a view; another author's needs traces:write",
	}, func(ctx context.Context, caller domain.Caller, in *change) (domain.View, error) {
		return s.UpdateView(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "delete_view", Pattern: "DELETE /api/views/{id}", Needs: domain.ToSaveViews,
		Summary: "Delete a view; another author's needs traces:write",
	}, api.ByID(s.DeleteView))
}

func viewKey(name string) string { return search.FoldName(domain.Label(name)) }

func loadViews(tx *store.Tx, wanted *store.Conditions) []domain.View {
	scan := func(row db.Row) (view domain.View, _ error) {
		var created, updated int64
		var settings string
		if err := row.Scan(&view.ID, &view.Author.ID, &created, &updated, &settings); err != nil {
			return view, err
		}
		view.CreatedAt = store.TimeOf(created)
		view.UpdatedAt = store.TimeOf(updated)
		return view, store.FromJSON(settings, &view.ViewSettings)
	}
	views := db.All(tx, scan, `SELECT id, author, created_at, updated_at, settings FROM saved_views
		WHERE `+wanted.SQL()+` ORDER BY folded_name`, wanted.Args...)
	if len(views) > 0 {
		authors := tx.AuthorsByID()
		for i, view := range views {
			views[i].Author = domain.OrZero(authors[view.Author.ID])
		}
	}
	return views
}

// FindView loads a view by its id or its name. No text gives a view that keeps everything.
func FindView(tx *store.Tx, idOrName string) (domain.View, error) {
	if idOrName == "" {
		return domain.View{}, nil
	}
	for _, wanted := range []*store.Conditions{
		store.Where(`project = ? AND id = ?`, tx.Project, domain.Label(idOrName)),
		store.Where(`project = ? AND folded_name = ?`, tx.Project, viewKey(idOrName)),
	} {
		if views := loadViews(tx, wanted); len(views) > 0 {
			return views[0], nil
		}
	}
	return domain.View{}, domain.Errorf(domain.NotFound, "there is no view with this id or name")
}

// Views lists the project's views.
func (s Service) Views(ctx context.Context, caller domain.Caller) (domain.Views, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Views, error) {
		return domain.Views{Views: loadViews(tx, store.Where(`project = ?`, tx.Project))}, nil
	})
}

// CreateView saves a new view.
func (s Service) CreateView(ctx context.Context, caller domain.Caller, given domain.ViewSettings) (domain.View, error) {
	settings, err := given.Clean()
	if err != nil {
		return domain.View{}, err
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.View, error) {
		if _, err := Select(tx, settings.Filter); err != nil {
			return domain.View{}, err
		}
		if tx.Int(`SELECT count(*) FROM saved_views WHERE project = ?`, tx.Project) >= domain.MaxViews {
			return domain.View{}, domain.Errorf(domain.Conflict,
				"this project has %d views, the most it can hold; delete one", domain.MaxViews)
		}
		id := domain.NewID("view")
		if err := checkViewName(tx, id, settings.Name); err != nil {
			return domain.View{}, err
		}
		tx.Exec(`INSERT INTO saved_views (project, id, folded_name, author, created_at, updated_at, settings)
			VALUES (?, ?, ?, ?, ?, ?, ?)`,
			tx.Project, id, viewKey(settings.Name), caller.Author.ID, tx.Now, tx.Now, tx.ToJSON(settings))
		return FindView(tx, id)
	})
}

// UpdateView changes the parts of a view that are given.
func (s Service) UpdateView(
	ctx context.Context,
	caller domain.Caller,
	idOrName string,
	change domain.ViewChange,
) (domain.View, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.View, error) {
		view, err := FindView(tx, idOrName)
		if err != nil || change == (domain.ViewChange{}) {
			return view, err
		}
		if !view.MayChange(caller) {
			return view, errNotTheirView()
		}
		settings, err := view.With(change).Clean()
		if err != nil {
			return view, err
		}
		// Only a new filter is checked, since the old one may name a queue that has gone.
		if _, err := Select(tx, domain.OrZero(change.Filter)); err != nil {
			return view, err
		}
		if err := checkViewName(tx, view.ID, settings.Name); err != nil {
			return view, err
		}
		tx.Exec(`UPDATE saved_views SET folded_name = ?, updated_at = ?, settings = ? WHERE project = ? AND id = ?`,
			viewKey(settings.Name), tx.Now, tx.ToJSON(settings), tx.Project, view.ID)
		return FindView(tx, view.ID)
	})
}

// DeleteView deletes a view.
func (s Service) DeleteView(ctx context.Context, caller domain.Caller, idOrName string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		view, err := FindView(tx, idOrName)
		if err != nil {
			return domain.Deleted{}, err
		}
		if !view.MayChange(caller) {
			return domain.Deleted{}, errNotTheirView()
		}
		tx.Exec(`DELETE FROM saved_views WHERE project = ? AND id = ?`, tx.Project, view.ID)
		return domain.Deleted{Deleted: view.ID}, nil
	})
}

func errNotTheirView() error {
	return domain.Errorf(domain.Forbidden, "changing another author's view needs the scope traces:write")
}

func checkViewName(tx *store.Tx, id, name string) error {
	const others = `SELECT 1 FROM saved_views WHERE project = ? AND folded_name = ? AND id <> ?`
	if tx.Exists(others, tx.Project, viewKey(name), id) {
		return &domain.Error{Code: domain.Conflict, Field: "name", Message: "name is taken by another view"}
	}
	return nil
}

// RenameModeInViews follows a failure mode's new name in every view's filter.
func RenameModeInViews(tx *store.Tx, from, into string) {
	for _, view := range loadViews(tx, store.Where(`project = ?`, tx.Project)) {
		if ModeKey(view.Filter.Mode) == ModeKey(from) {
			view.Filter.Mode = into
			tx.Exec(`UPDATE saved_views SET settings = ? WHERE project = ? AND id = ?`,
				tx.ToJSON(view.ViewSettings), tx.Project, view.ID)
		}
	}
}
