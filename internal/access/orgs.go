package access

import (
	"context"
	"crypto/rand"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// CreateKeyInOrg makes a key, and its org if that is new. It is for whoever can open the database.
func (s Service) CreateKeyInOrg(ctx context.Context, orgName string, request domain.NewKey) (domain.Key, error) {
	return store.Write(ctx, s.Store, domain.Caller{}, store.NoLocks, func(tx *store.Tx) (domain.Key, error) {
		tx.Lock(store.InstanceLock, 0)
		return createKeyInOrg(tx, orgName, request)
	})
}

// FirstKey makes the org "default" and a lead's key, if the database has no key. Otherwise it returns nil.
func (s Service) FirstKey(ctx context.Context) (*domain.Key, error) {
	return store.Write(ctx, s.Store, domain.Caller{}, store.NoLocks, func(tx *store.Tx) (*domain.Key, error) {
		tx.Lock(store.InstanceLock, 0)
		if tx.Exists(`SELECT 1 FROM authors`) {
			return nil, nil
		}
		key, err := createKeyInOrg(tx, "default",
			domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister})
		return &key, err
	})
}

func createKeyInOrg(tx *store.Tx, orgName string, request domain.NewKey) (domain.Key, error) {
	orgName, err := domain.CleanName("org", orgName)
	if err != nil {
		return domain.Key{}, err
	}
	server := store.Server(0)
	server.Org.ID = tx.Int(`SELECT id FROM orgs WHERE folded_name = ?`, search.Fold(orgName))
	if server.Org.ID == 0 {
		server.Org.ID = createOrg(tx, orgName)
	}
	server.Project.ID = tx.Int(`SELECT min(id) FROM projects WHERE org = ?`, server.Org.ID)
	key, err := createKey(tx.Enter(server), request)
	if key.Scopes.Allow(domain.ToAdminister) {
		tx.Exec(`UPDATE authors SET owner = TRUE WHERE id = ?`, key.ID)
	}
	return key, err
}

// createOrg makes an org with its first project. It needs the instance's lock.
func createOrg(tx *store.Tx, name string) (org int64) {
	org = tx.Int(`SELECT COALESCE(max(id), 0) + 1 FROM orgs`)
	project := tx.Int(`SELECT COALESCE(max(id), 0) + 1 FROM projects`)
	tx.Exec(`INSERT INTO orgs (id, name, folded_name) VALUES (?, ?, ?)`, org, name, search.Fold(name))
	tx.Exec(`INSERT INTO projects (id, org, slug, name) VALUES (?, ?, 'default', 'Default')`, project, org)
	tx.Exec(`INSERT INTO arrival_clocks (project, latest) VALUES (?, 0)`, project)
	return org
}

// SessionSecret returns the secret that all servers on this database encrypt cookies with, making it if need be.
func (s Service) SessionSecret(ctx context.Context) (string, error) {
	return store.Write(ctx, s.Store, domain.Caller{}, store.NoLocks, func(tx *store.Tx) (secret string, _ error) {
		tx.Exec(`INSERT INTO settings (name, value) VALUES ('session_secret', ?) ON CONFLICT DO NOTHING`,
			rand.Text()+rand.Text())
		tx.Get(`SELECT value FROM settings WHERE name = 'session_secret'`, nil, &secret)
		return secret, nil
	})
}
