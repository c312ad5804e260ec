package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// newSecret makes a secret of 128 random bits, which no slow hash needs to protect.
func newSecret(prefix string) (secret string, hash []byte) {
	secret = prefix + strings.ToLower(rand.Text()[:26])
	return secret, hashOf(secret)
}

func hashOf(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}

// Authenticate finds whose key a secret is. Nothing is cached, so a revoked key fails at once on every server.
func (s Service) Authenticate(ctx context.Context, secret string) (domain.Caller, error) {
	return store.Read(ctx, s.Store, domain.Caller{}, func(tx *store.Tx) (domain.Caller, error) {
		caller, found := findCaller(
			tx,
			`(r.project, k.id) = (SELECT project, author FROM credentials WHERE hash = ?)`,
			hashOf(secret),
		)
		if !found {
			return caller, domain.Errorf(domain.Unauthorized, "this key is unknown, or was rotated or revoked")
		}
		return caller, nil
	})
}

func findCaller(tx *store.Tx, condition string, args ...any) (caller domain.Caller, found bool) {
	var scopes string
	found = tx.Get(`SELECT k.id, k.name, k.kind, r.scopes, o.id, o.name, p.id, p.slug, p.name
		FROM authors k
		JOIN roles r ON r.author = k.id
		JOIN projects p ON p.id = r.project
		JOIN orgs o ON o.id = k.org
		WHERE NOT k.revoked AND `+condition, args,
		&caller.Author.ID, &caller.Author.Name, &caller.Author.Kind, &scopes,
		&caller.Org.ID, &caller.Org.Name, &caller.Project.ID, &caller.Project.Slug, &caller.Project.Name)
	caller.Scopes = domain.SplitScopes(scopes)
	return caller, found
}

// Keys lists the project's active keys, oldest first.
func (s Service) Keys(ctx context.Context, caller domain.Caller) (domain.Keys, error) {
	return store.Read(
		ctx,
		s.Store,
		caller,
		func(tx *store.Tx) (domain.Keys, error) { return domain.Keys{Keys: activeKeys(tx)}, nil },
	)
}

func activeKeys(tx *store.Tx) []domain.Key {
	return db.All(tx, func(row db.Row) (key domain.Key, err error) {
		var scopes string
		var created int64
		err = row.Scan(&key.ID, &key.Name, &key.Kind, &scopes, &created)
		key.Scopes, key.CreatedAt = domain.SplitScopes(scopes), store.TimeOf(created)
		return key, err
	}, `SELECT k.id, k.name, k.kind, r.scopes, k.created_at FROM roles r JOIN authors k ON k.id = r.author
		WHERE r.project = ? AND NOT k.revoked AND NOT k.sample ORDER BY k.id`, tx.Project)
}

// CreateKey makes a key in the caller's project.
func (s Service) CreateKey(ctx context.Context, caller domain.Caller, request domain.NewKey) (domain.Key, error) {
	return store.Write(
		ctx,
		s.Store,
		caller,
		store.LockReviews,
		func(tx *store.Tx) (domain.Key, error) { return createKey(tx, request) },
	)
}

func createKey(tx *store.Tx, request domain.NewKey) (domain.Key, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Key{}, err
	}
	if nameTaken(tx, request.Name) {
		taken := domain.Errorf(domain.Conflict, "name %q belongs to an active key; choose another, or revoke that key",
			request.Name)
		taken.Field = "name"
		return domain.Key{}, taken
	}
	key := domain.Key{Author: AddAuthor(tx, request), Scopes: request.Scopes, CreatedAt: store.TimeOf(tx.Now)}
	key.Secret = issueSecret(tx, key.ID)
	history.Record(tx, history.Event{Op: domain.OpKeyCreated, Author: key.ID, NewValue: tx.ToJSON(key.Scopes)})
	return key, nil
}

// issueSecret gives an author a key that works in this project.
func issueSecret(tx *store.Tx, author string) string {
	secret, hash := newSecret(domain.KeyPrefix)
	tx.Exec(`INSERT INTO credentials (hash, author, kind, project, created_at) VALUES (?, ?, 'key', ?, ?)`,
		hash, author, tx.Project, tx.Now)
	return secret
}

func endSecrets(tx *store.Tx, author string) {
	tx.Exec(`DELETE FROM credentials WHERE author = ?`, author)
}

func nameTaken(tx *store.Tx, name string) bool {
	return tx.Exists(`SELECT 1 FROM authors WHERE `+store.InOrg+` AND folded_name = ? AND NOT revoked`,
		tx.Project, search.Fold(name))
}

// RotateKey gives a key a new secret. The author stays the same.
func (s Service) RotateKey(ctx context.Context, caller domain.Caller, id string) (domain.Key, error) {
	return store.Write(
		ctx,
		s.Store,
		caller,
		store.LockReviews,
		func(tx *store.Tx) (domain.Key, error) { return rotateKey(tx, id) },
	)
}

func rotateKey(tx *store.Tx, id string) (domain.Key, error) {
	key, _, err := activeKey(tx, id)
	if err != nil {
		return key, err
	}
	endSecrets(tx, id)
	key.Secret = issueSecret(tx, id)
	history.Record(tx, history.Event{Op: domain.OpKeyRotated, Author: id})
	return key, nil
}

func activeKey(tx *store.Tx, id string) (key domain.Key, others []domain.Key, err error) {
	keys := activeKeys(tx)
	at := slices.IndexFunc(keys, func(key domain.Key) bool { return key.ID == id })
	if at < 0 {
		return key, nil, domain.Errorf(domain.NotFound, "there is no active key with this id")
	}
	key = keys[at]
	return key, slices.Delete(keys, at, at+1), nil
}

// RevokeKey ends a key, unless it is the last admin key. Its scores stay.
func (s Service) RevokeKey(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		key, others, err := activeKey(tx, id)
		if err != nil {
			return domain.Deleted{}, err
		}
		isAdmin := func(key domain.Key) bool { return key.Scopes.Allow(domain.ToAdminister) }
		if isAdmin(key) && !slices.ContainsFunc(others, isAdmin) {
			return domain.Deleted{}, domain.Errorf(domain.Conflict,
				"this is the last admin key; add another lead first, or rotate this key")
		}
		tx.Exec(`UPDATE authors SET revoked = TRUE WHERE id = ?`, id)
		endSecrets(tx, id)
		tx.Exec(`DELETE FROM invites WHERE project = ? AND inviter = ?`, tx.Project, id)
		history.Record(tx, history.Event{Op: domain.OpKeyRevoked, Author: id, OldValue: tx.ToJSON(key.Scopes)})
		return domain.Deleted{Deleted: id}, nil
	})
}
