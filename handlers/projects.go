package handlers

import (
	"divergent/internal/domain"
	"divergent/views/settings"
	"divergent/web/address"
)

// Projects lists the visitor's projects.
func (v *Visit) Projects() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	return v.render(settings.Projects())
}

// CreateProject makes a project, and opens it.
func (v *Visit) CreateProject() error {
	project, err := v.api.CreateProject(v.ctx, domain.NewProject{Name: v.text("name")})
	if err != nil {
		return err
	}
	return v.goTo(address.In(project.Slug, "/traces"))
}

// RenameProject renames the project in the address.
func (v *Visit) RenameProject() error {
	if _, err := v.api.RenameProject(v.ctx, v.text("name")); err != nil {
		return err
	}
	return v.goTo("/settings/projects")
}
