package domain

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// KnownSpansHeader counts the spans of an export over HTTP that were stored already. It is absent for none.
const KnownSpansHeader = "Divergent-Known-Spans"

// ProjectHeader names the project that a call works in, by its slug.
const ProjectHeader = "Divergent-Project"

// DefaultProject is the slug of the project that every org starts with.
const DefaultProject = "default"

// Limits on projects.
const (
	MaxProjects   = 200 // in an org
	MaxSlugLength = 50
)

// Org is a team. Nothing is shared between orgs.
type Org struct {
	ID   int64  `json:"-"`
	Name string `json:"name"`
}

// Project holds one product's traces, with their scores, criteria, queues and history.
type Project struct {
	ID   int64  `json:"id"`
	Slug string `json:"slug"`
	Name string `json:"name"`
}

// Membership is a project, and what one author may do there.
type Membership struct {
	Project
	Scopes Permissions `json:"scopes"`
}

// Projects lists those that the caller can reach.
type Projects struct {
	Projects []Membership `json:"projects"`
}

// NewProject asks for a project.
type NewProject struct {
	Name string `json:"name" doc:"1 to 100 characters."`
	Slug string `json:"slug,omitzero" required:"false" doc:"Up to 50 of a-z, 0-9 and -, fixed for good. Made from the name if left out."`
}

// ProjectChange renames a project. Its slug stays, so links and programs keep working.
type ProjectChange struct {
	Name string `json:"name" doc:"1 to 100 characters."`
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// SlugOf spells a name for an address. It is empty for a name with no Latin letter or digit.
func SlugOf(name string) string {
	dropAccent := func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}
	plain := strings.Map(dropAccent, norm.NFKD.String(strings.ToLower(name)))
	dashed := strings.TrimLeft(notInSlug.ReplaceAllString(plain, "-"), "-")
	return strings.TrimRight(Clip(dashed, MaxSlugLength), "-")
}

// Clean checks the request.
func (p NewProject) Clean() (_ NewProject, err error) {
	if p.Slug != SlugOf(p.Slug) {
		return p, Invalid("slug", "must be up to %d of a-z and 0-9, with single dashes between", MaxSlugLength)
	}
	p.Name, err = CleanName("name", p.Name)
	return p, err
}

// Caller is who made a call, and the project that it works in.
type Caller struct {
	Author   Author       `json:"author"`
	Org      Org          `json:"org"`
	Project  Project      `json:"project" doc:"Has an empty slug for someone with no role yet."`
	Scopes   Permissions  `json:"scopes"`
	Owner    bool         `json:"owner"`
	Projects []Membership `json:"projects"`
	SignInID string       `json:"sign_in_id,omitzero" doc:"Set if the key is that of a browser session."`
}

// Can reports whether the caller has one of the scopes needed.
func (c Caller) Can(needed Permissions) bool { return c.Scopes.Allow(needed) }

// IsAnnotator reports whether the caller may read only their own queue items.
func (c Caller) IsAnnotator() bool {
	return slices.Contains(c.Scopes, ScopeQueues) && !c.Can(ToReadTraces)
}

// RoleName names the caller's role in this project.
func (c Caller) RoleName() string { return Key{Scopes: c.Scopes, Owner: c.Owner}.RoleName() }

// In is the caller at work in another of their projects. One where they have no role is as good as unknown.
func (c Caller) In(slug string) (Caller, error) {
	for _, each := range c.Projects {
		if strings.EqualFold(each.Slug, strings.TrimSpace(slug)) {
			c.Project, c.Scopes = each.Project, each.Scopes
			return c, nil
		}
	}
	return c, Errorf(NotFound, "there is no project %q in which you have a role", Clip(Label(slug), MaxSlugLength))
}
