package access

import (
	"context"
	"crypto/rand"

	"divergent/internal/store"

	"divergent/internal/domain"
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
		if tx.Exists(`SELECT 1 FROM api_keys`) {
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
	org := tx.Int(`SELECT id FROM orgs WHERE folded_name = ?`, search.Fold(orgName))
	if org == 0 {
		org = tx.Int(`SELECT COALESCE(max(id), 0) + 1 FROM orgs`)
		tx.Exec(`INSERT INTO orgs (id, name, folded_name) VALUES (?, ?, ?)`, org, orgName, search.Fold(orgName))
		tx.Exec(`INSERT INTO arrival_clocks (org, latest) VALUES (?, 0)`, org)
	}
	return createKey(tx.Enter(store.Server(org)), request)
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
