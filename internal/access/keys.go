package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
)

// selectKeys starts a query for scanKey. It takes the project twice, then the org.
// It leaves out authors that nobody can be: those of the sample and of imports, and a div login that has logged out.
const selectKeys = `SELECT k.id, k.name, k.kind, COALESCE(r.scopes, ''), k.owner, k.email, k.approver, k.created_at,
	EXISTS (SELECT 1 FROM roles other WHERE other.author = k.id AND other.project <> ? AND other.scopes <> '')
	FROM authors k LEFT JOIN roles r ON r.author = k.id AND r.project = ?
	WHERE k.org = ? AND NOT k.revoked AND NOT k.sample AND NOT k.imported
	AND (k.approver = '' OR EXISTS (SELECT 1 FROM credentials c WHERE c.author = k.id)) `

func scanKey(row db.Row) (key domain.Key, err error) {
	var scopes string
	var created int64
	err = row.Scan(&key.ID, &key.Name, &key.Kind, &scopes, &key.Owner, &key.Email, &key.ApprovedBy, &created,
		&key.Elsewhere)
	key.Scopes = domain.SplitScopes(scopes)
	key.CreatedAt = store.TimeOf(created)
	return key, err
}

func keysWhere(tx *store.Tx, condition string, args ...any) []domain.Key {
	args = append(db.Args(tx.Project, tx.Project, tx.Caller.Org.ID), args...)
	return db.All(tx, scanKey, selectKeys+`AND `+condition+` ORDER BY k.id`, args...)
}

const hasRoleHere = `r.scopes <> ''`

var errNoKey = domain.Errorf(domain.NotFound, "there is no active key with this id")

func findKey(tx *store.Tx, id, condition string) (domain.Key, error) {
	keys := keysWhere(tx, `k.id = ? AND `+condition, domain.Label(id))
	if len(keys) == 0 {
		return domain.Key{}, errNoKey
	}
	return keys[0], nil
}

// Keys lists the project's active authors, oldest first.
func (s Service) Keys(ctx context.Context, caller domain.Caller) (domain.Keys, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Keys, error) {
		return domain.Keys{Keys: keysWhere(tx, hasRoleHere)}, nil
	})
}

// CreateKey makes an author with a key, and a role in the caller's project alone.
func (s Service) CreateKey(ctx context.Context, caller domain.Caller, request domain.NewKey) (domain.Key, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Key, error) { return createKey(tx, request) })
}

func createKey(tx *store.Tx, request domain.NewKey) (domain.Key, error) {
	key, err := createMember(tx, request)
	if err != nil {
		return key, err
	}
	key.Secret = issueKey(tx, key.ID)
	return key, nil
}

// createMember is AddAuthor for a name that someone chose, and is recorded in the history.
func createMember(tx *store.Tx, request domain.NewKey) (domain.Key, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Key{}, err
	}
	if isNameTaken(tx, request.Name) {
		return domain.Key{}, conflictIn("name", "name %q belongs to an active key; choose another", request.Name)
	}
	key := domain.Key{Author: AddAuthor(tx, request), Scopes: request.Scopes, CreatedAt: store.TimeOf(tx.Now)}
	history.Record(tx, history.Event{Op: domain.OpKeyCreated, Author: key.ID, NewValue: tx.ToJSON(key.Scopes)})
	return key, nil
}

// RotateKey gives an author a new key, and signs them out everywhere but where the call came from.
func (s Service) RotateKey(ctx context.Context, caller domain.Caller, id string) (domain.Key, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Key, error) {
		key, err := findKey(tx, id, hasRoleHere)
		if err != nil {
			return key, err
		}
		if _, err := inCallersCharge(tx, id); err != nil {
			return key, err
		}
		// The new key works where the old one did, or an exporter that is given it would change projects.
		home := tx.Project
		tx.Get(`SELECT c.project FROM credentials c JOIN roles r ON r.project = c.project AND r.author = c.author
			WHERE c.author = ? AND c.kind = 'key' AND `+hasRoleHere, db.Args(id), &home)
		key.Secret = rotateKey(tx, id, home)
		return key, nil
	})
}

func rotateKey(tx *store.Tx, author string, home int64) (secret string) {
	tx.Exec(`DELETE FROM credentials WHERE author = ? AND NOT (kind = 'session' AND id = ?)`, author, tx.Caller.SignInID)
	history.Record(tx, history.Event{Op: domain.OpKeyRotated, Author: author})
	return issueKey(tx.As(store.Server(home)), author)
}

// inCallersCharge loads an author, if the caller is a lead wherever they have a role. Otherwise a lead
// of one project could take over someone's place in another, or end it.
func inCallersCharge(tx *store.Tx, id string) (domain.Caller, error) {
	author, _ := findCaller(tx, id, tx.Project)
	for _, project := range author.Projects {
		there, err := tx.Caller.In(project.Slug)
		if err != nil || !there.Can(domain.ToAdminister) {
			return author, domain.Errorf(domain.Forbidden,
				"%s also has a role in a project that you don't lead; ask an owner", author.Author.Name)
		}
	}
	return author, nil
}
