package access

import (
	"context"
	"fmt"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// Projects lists those in which the caller has a role.
func (s Service) Projects(_ context.Context, caller domain.Caller) (domain.Projects, error) {
	return domain.Projects{Projects: caller.Projects}, nil
}

// CreateProject makes a project, with the org's owners as its leads.
func (s Service) CreateProject(
	ctx context.Context,
	caller domain.Caller,
	request domain.NewProject,
) (domain.Project, error) {
	if !caller.Owner {
		return domain.Project{}, domain.Errorf(domain.Forbidden, "only an owner can make a project")
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Project, error) { return createProject(tx, request) })
}

func createProject(tx *store.Tx, request domain.NewProject) (domain.Project, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Project{}, err
	}
	others := projectsOfOrg(tx)
	if len(others) >= domain.MaxProjects {
		return domain.Project{}, domain.Errorf(domain.Conflict, "an org can have up to %d projects", domain.MaxProjects)
	}
	if err := checkProjectName(others, request.Name); err != nil {
		return domain.Project{}, err
	}
	if hasSlug(others, request.Slug) {
		return domain.Project{}, conflictIn("slug", "slug %q belongs to another project", request.Slug)
	}
	project := domain.Project{Name: request.Name, Slug: request.Slug}
	if project.Slug == "" {
		project.Slug = freeSlug(others, request.Name)
	}
	project.ID = tx.Int(`SELECT COALESCE(max(id), 0) + 1 FROM projects`)
	org := tx.Caller.Org.ID
	tx.Exec(`INSERT INTO projects (id, org, slug, name) VALUES (?, ?, ?, ?)`, project.ID, org, project.Slug, project.Name)
	tx.Exec(`INSERT INTO arrival_clocks (project, latest) VALUES (?, 0)`, project.ID)
	for _, owner := range db.Column[string](tx, `SELECT id FROM authors WHERE org = ? AND owner AND NOT revoked`, org) {
		saveRole(inProject(tx, project), owner, domain.ToAdminister)
	}
	return project, nil
}

// RenameProject renames the project that the caller is in.
func (s Service) RenameProject(
	ctx context.Context,
	caller domain.Caller,
	to domain.ProjectChange,
) (domain.Project, error) {
	project := caller.Project
	name, err := domain.CleanName("name", to.Name)
	if err != nil {
		return project, err
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Project, error) {
		others := slices.DeleteFunc(projectsOfOrg(tx), func(each domain.Project) bool { return each.ID == project.ID })
		if err := checkProjectName(others, name); err != nil {
			return project, err
		}
		project.Name = name
		tx.Exec(`UPDATE projects SET name = ? WHERE id = ?`, name, project.ID)
		return project, nil
	})
}

func projectsOfOrg(tx *store.Tx) []domain.Project {
	scan := func(row db.Row) (project domain.Project, err error) {
		err = row.Scan(&project.ID, &project.Slug, &project.Name)
		return project, err
	}
	return db.All(tx, scan, `SELECT id, slug, name FROM projects WHERE org = ? ORDER BY id`, tx.Caller.Org.ID)
}

func checkProjectName(others []domain.Project, name string) error {
	for _, other := range others {
		if search.Fold(other.Name) == search.Fold(name) {
			return conflictIn("name", "name %q belongs to another project", name)
		}
	}
	return nil
}

func hasSlug(projects []domain.Project, slug string) bool {
	return slices.ContainsFunc(projects, func(project domain.Project) bool { return project.Slug == slug })
}

// freeSlug makes a slug from a name, numbered if another project has it.
func freeSlug(others []domain.Project, name string) string {
	const roomForNumber = 4
	base := domain.SlugOf(name)
	if base == "" {
		base = "project"
	}
	slug := base
	for number := 2; hasSlug(others, slug); number++ {
		slug = domain.SlugOf(fmt.Sprint(domain.Clip(base, domain.MaxSlugLength-roomForNumber), "-", number))
	}
	return slug
}
