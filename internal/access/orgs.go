package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// DefaultOrg is the org that a new server starts with.
const DefaultOrg = "default"

// CreateKeyInOrg makes a key in an org's default project. With the scope admin, it is an owner's.
func (s Service) CreateKeyInOrg(ctx context.Context, org string, request domain.NewKey) (domain.Key, error) {
	return s.CreateKeyInProject(ctx, org, "", request)
}

// CreateKeyInProject makes a key, and its org and project if they are new. It is for whoever can open the database.
func (s Service) CreateKeyInProject(
	ctx context.Context,
	org, project string,
	request domain.NewKey,
) (domain.Key, error) {
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.Key, error) {
		tx, err := enterProject(tx, org, cmp.Or(project, domain.DefaultProject))
		if err != nil {
			return domain.Key{}, err
		}
		if project == "" && request.Scopes.Allow(domain.ToAdminister) {
			return createOwner(tx, request)
		}
		return createKey(tx, request)
	})
}

// FirstLead is how the first person gets into a new server.
type FirstLead struct {
	domain.Key
	Link domain.Link
}

// FirstKey makes the default org and its owner, if the database has no author. Otherwise it returns nil.
func (s Service) FirstKey(ctx context.Context) (*FirstLead, error) {
	return change(ctx, s, anyone, func(tx *store.Tx) (*FirstLead, error) {
		if tx.Exists(`SELECT 1 FROM authors`) {
			return nil, nil
		}
		tx, err := enterProject(tx, DefaultOrg, domain.DefaultProject)
		if err != nil {
			return nil, err
		}
		key, err := createOwner(tx, domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister})
		if err != nil {
			return nil, err
		}
		return &FirstLead{Key: key, Link: issueLink(tx, key)}, nil
	})
}

func createOwner(tx *store.Tx, request domain.NewKey) (domain.Key, error) {
	key, err := createKey(tx, request)
	if err != nil {
		return key, err
	}
	key.Owner = true
	tx.Exec(`UPDATE authors SET owner = TRUE WHERE id = ?`, key.ID)
	for _, project := range projectsOfOrg(tx) {
		setRole(inProject(tx, project), key.ID, key.Scopes)
	}
	return key, nil
}

// enterProject continues a change as the server, in a project that it makes if need be.
func enterProject(tx *store.Tx, orgName, slug string) (*store.Tx, error) {
	tx, err := enterOrg(tx, orgName)
	if err != nil {
		return nil, err
	}
	slug = strings.TrimSpace(slug)
	for _, project := range projectsOfOrg(tx) {
		if strings.EqualFold(project.Slug, slug) || strings.EqualFold(project.Name, slug) {
			return inProject(tx, project), nil
		}
	}
	project, err := createProject(tx, domain.NewProject{Name: slug})
	return inProject(tx, project), err
}

// enterOrg continues a change as the server, in an org that it makes if need be.
func enterOrg(tx *store.Tx, name string) (*store.Tx, error) {
	name, err := domain.CleanName("org", name)
	if err != nil {
		return nil, err
	}
	server := store.Server(0)
	server.Org.ID = tx.Int(`SELECT id FROM orgs WHERE folded_name = ?`, search.Fold(name))
	if server.Org.ID != 0 {
		return tx.As(server), nil
	}
	server.Org.ID = tx.Int(`SELECT COALESCE(max(id), 0) + 1 FROM orgs`)
	tx.Exec(`INSERT INTO orgs (id, name, folded_name) VALUES (?, ?, ?)`, server.Org.ID, name, search.Fold(name))
	_, err = createProject(tx.As(server), domain.NewProject{Name: "Default", Slug: domain.DefaultProject})
	return tx.As(server), err
}

// SessionSecret returns the secret that all servers on this database encrypt cookies with, making it if need be.
func (s Service) SessionSecret(ctx context.Context) (string, error) {
	return store.Write(ctx, s.Store, anyone, store.NoLocks, func(tx *store.Tx) (secret string, _ error) {
		tx.Exec(`INSERT INTO settings (name, value) VALUES ('session_secret', ?) ON CONFLICT DO NOTHING`,
			rand.Text()+rand.Text())
		tx.Get(`SELECT value FROM settings WHERE name = 'session_secret'`, nil, &secret)
		return secret, nil
	})
}
