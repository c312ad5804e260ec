package store

import (
	"context"
	"crypto/rand"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// CreateKeyInOrg makes a key, and its org if that is new. It is for whoever can open the database.
func (s *Store) CreateKeyInOrg(ctx context.Context, orgName string, request domain.NewKey) (domain.Key, error) {
	return write(ctx, s, domain.Caller{}, access{}, func(tx *tx) (domain.Key, error) {
		tx.Lock(instanceLock, 0)
		return tx.createKeyInOrg(orgName, request)
	})
}

// FirstKey makes the org "default" and a lead's key, if the database has no key. Otherwise it returns nil.
func (s *Store) FirstKey(ctx context.Context) (*domain.Key, error) {
	return write(ctx, s, domain.Caller{}, access{}, func(tx *tx) (*domain.Key, error) {
		tx.Lock(instanceLock, 0)
		if tx.Exists(`SELECT 1 FROM api_keys`) {
			return nil, nil
		}
		key, err := tx.createKeyInOrg("default", domain.NewKey{Name: "Lead", Kind: domain.Person, Scopes: domain.ToAdminister})
		return &key, err
	})
}

func (tx *tx) createKeyInOrg(orgName string, request domain.NewKey) (domain.Key, error) {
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
	return tx.enter(inOrg(org)).createKey(request)
}

// enter continues a transaction that has only now learned whose org it is in.
func (tx *tx) enter(caller domain.Caller) *tx { return tx.store.begin(tx.Tx, caller, toReview) }

// SessionSecret returns the secret that all servers on this database encrypt cookies with, making it if need be.
func (s *Store) SessionSecret(ctx context.Context) (string, error) {
	return write(ctx, s, domain.Caller{}, access{}, func(tx *tx) (secret string, _ error) {
		tx.Exec(`INSERT INTO settings (name, value) VALUES ('session_secret', ?) ON CONFLICT DO NOTHING`, rand.Text()+rand.Text())
		tx.Get(`SELECT value FROM settings WHERE name = 'session_secret'`, nil, &secret)
		return secret, nil
	})
}

func (s *Store) orgs(ctx context.Context) ([]int64, error) {
	return read(ctx, s, domain.Caller{}, func(tx *tx) ([]int64, error) {
		return db.Column[int64](tx.Tx, `SELECT id FROM orgs ORDER BY id`), nil
	})
}
