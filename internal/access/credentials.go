package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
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
	return store.Glance(ctx, s.Store, anyone, func(tx *store.Tx) (domain.Caller, error) {
		const credential = ` FROM credentials WHERE hash = ? AND kind <> 'link' AND (expires_at IS NULL OR expires_at > ?)`
		args := db.Args(hashOf(secret), tx.Now)
		var signInID string
		var home int64
		var method domain.SignInMethod
		var isKnown bool
		tx.Ask(`SELECT project, id, method`+credential, args, func(row db.Row) error {
			isKnown = true
			return row.Scan(&home, &signInID, &method)
		})
		caller, isActive := loadAuthor(tx, `(SELECT author`+credential+`)`, args...)
		caller = atWorkIn(caller, home)
		isSession := signInID != ""
		isShutOut := isSession && s.Company.Only && method != domain.ByProvider
		if !isKnown || !isActive || isShutOut {
			return anyone, domain.Errorf(domain.Unauthorized, "this key is unknown, or was rotated or revoked")
		}
		caller.SignInID = signInID
		// A program's key never drifts into another project, but a person's browser may.
		if isSession && caller.Project.ID == 0 && len(caller.Projects) > 0 {
			return caller.In(caller.Projects[0].Slug)
		}
		return caller, nil
	})
}

// findCaller loads an active author, at work in a project. If they have no role there, they are in none.
func findCaller(tx *store.Tx, author string, project int64) (caller domain.Caller, isActive bool) {
	caller, isActive = loadAuthor(tx, `?`, domain.Label(author))
	return atWorkIn(caller, project), isActive
}

// loadAuthor loads the active author whose id some SQL gives, and their projects, in one trip.
func loadAuthor(tx *store.Tx, id string, args ...any) (caller domain.Caller, isActive bool) {
	roles := `SELECT p.id, p.slug, p.name, r.scopes
		FROM roles r JOIN projects p ON p.id = r.project WHERE r.author = ` + id + ` AND r.scopes <> '' ORDER BY p.id`
	tx.Ask(roles, args, func(row db.Row) error {
		membership, err := scanMembership(row)
		caller.Projects = append(caller.Projects, membership)
		return err
	})
	isActive = tx.Get(`SELECT k.id, k.name, k.kind, k.owner, o.id, o.name
		FROM authors k JOIN orgs o ON o.id = k.org WHERE k.id = `+id+` AND NOT k.revoked`, args,
		&caller.Author.ID, &caller.Author.Name, &caller.Author.Kind, &caller.Owner, &caller.Org.ID, &caller.Org.Name)
	if !isActive {
		return anyone, false
	}
	return caller, true
}

func atWorkIn(caller domain.Caller, project int64) domain.Caller {
	for _, each := range caller.Projects {
		if each.ID == project {
			caller.Project, caller.Scopes = each.Project, each.Scopes
		}
	}
	return caller
}

func scanMembership(row db.Row) (membership domain.Membership, err error) {
	var scopes string
	err = row.Scan(&membership.ID, &membership.Slug, &membership.Name, &scopes)
	membership.Scopes = domain.SplitScopes(scopes)
	return membership, err
}

// issueKey gives an author a key that works in this project.
func issueKey(tx *store.Tx, author string) string {
	secret, hash := newSecret(domain.KeyPrefix)
	tx.Exec(`INSERT INTO credentials (hash, author, kind, project, created_at) VALUES (?, ?, 'key', ?, ?)`,
		hash, author, tx.Project, tx.Now)
	return secret
}

// endCredentials ends an author's keys, browser sessions and links.
func endCredentials(tx *store.Tx, author string) {
	tx.Exec(`DELETE FROM credentials WHERE author = ?`, author)
}
