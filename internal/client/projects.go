package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// Projects lists those that the key can reach.
func (c *Client) Projects(ctx context.Context) (domain.Projects, error) {
	return get[domain.Projects](ctx, c, at("projects"), nil)
}

// CreateProject makes a project.
func (c *Client) CreateProject(ctx context.Context, project domain.NewProject) (domain.Project, error) {
	return post[domain.Project](ctx, c, at("projects"), project)
}

// RenameProject renames the project that the client is in.
func (c *Client) RenameProject(ctx context.Context, name string) (domain.Project, error) {
	return call[domain.Project](ctx, c, http.MethodPatch, at("project"), nil, domain.ProjectChange{Name: name})
}
