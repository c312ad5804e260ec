package access

import (
	"cmp"
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores/history"
	"divergent/internal/store"
)

// CreateLink makes a link with which one person can choose a new password, once. It replaces any earlier one.
func (s Service) CreateLink(ctx context.Context, caller domain.Caller, id string) (domain.Link, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Link, error) {
		key, err := findKey(tx, id, hasRoleHere)
		if err != nil {
			return domain.Link{}, err
		}
		if key.Kind != domain.Person {
			return domain.Link{}, domain.Errorf(domain.Conflict, "a machine has no password; rotate its key instead")
		}
		if _, err := inCallersCharge(tx, id); err != nil {
			return domain.Link{}, err
		}
		history.Record(tx, history.Event{Op: domain.OpLinkCreated, Author: id})
		return issueLink(tx, key), nil
	})
}

// issueLink makes a link in the caller's name. A new server's first has nobody's.
func issueLink(tx *store.Tx, key domain.Key) domain.Link {
	token, hash := newSecret("link_")
	expires := tx.Now + domain.LinkLifetime.Microseconds()
	maker := tx.Caller.Author.ID
	endLinks(tx, key.ID)
	tx.Exec(`INSERT INTO credentials (hash, author, kind, project, maker, created_at, expires_at)
		VALUES (?, ?, 'link', ?, ?, ?, ?)`, hash, key.ID, tx.Project, maker, tx.Now, expires)
	return domain.Link{
		Token: token, Author: key.Author, Email: key.Email, First: maker == "", ExpiresAt: store.TimeOf(expires),
	}
}

func endLinks(tx *store.Tx, author string) {
	tx.Exec(`DELETE FROM credentials WHERE author = ? AND kind = 'link'`, author)
}

func findLink(tx *store.Tx, token string) (link domain.Link, err error) {
	var expires int64
	found := tx.Get(`SELECT k.id, k.name, k.kind, k.email, c.maker = '', c.expires_at
		FROM credentials c JOIN authors k ON k.id = c.author WHERE c.hash = ? AND c.kind = 'link' AND c.expires_at > ?`,
		db.Args(hashOf(token), tx.Now),
		&link.Author.ID, &link.Author.Name, &link.Author.Kind, &link.Email, &link.First, &expires)
	if !found {
		return link, domain.Errorf(domain.NotFound, "this link has been used or has expired; ask a lead for a new one")
	}
	link.ExpiresAt = store.TimeOf(expires)
	return link, nil
}

// useLink uses a link up, and signs its author out everywhere, in case someone else had got in.
func useLink(tx *store.Tx, token string) (author string, err error) {
	link, err := findLink(tx, token)
	if err != nil {
		return "", err
	}
	endLinks(tx, link.Author.ID)
	if !link.First {
		tx.Exec(`DELETE FROM credentials WHERE author = ? AND kind = 'session'`, link.Author.ID)
	}
	return link.Author.ID, nil
}

// Link describes a link to its holder, and doesn't use it up.
func (s Service) Link(ctx context.Context, token string) (domain.Link, error) {
	return store.Read(ctx, s.Store, anyone, func(tx *store.Tx) (domain.Link, error) { return findLink(tx, token) })
}

// SignInWithLink sets the password that a link's holder has chosen, and starts a browser session.
func (s Service) SignInWithLink(ctx context.Context, request domain.LinkSignIn) (domain.SignedIn, error) {
	link, err := s.Link(ctx, request.Token)
	if err != nil {
		return domain.SignedIn{}, err
	}
	if err := s.requireOwnSignIn(); err != nil {
		return domain.SignedIn{}, err
	}
	var chosen *hashedPassword
	if !link.First || request.Password != (domain.Password{}) {
		request.Email = cmp.Or(request.Email, link.Email)
		chosen, err = hashPassword(ctx, request.Password)
		if err != nil {
			return domain.SignedIn{}, err
		}
	}
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.SignedIn, error) {
		author, err := useLink(tx, request.Token)
		if err == nil && chosen != nil {
			err = chosen.save(tx, author)
		}
		if err != nil {
			return domain.SignedIn{}, err
		}
		return startSession(tx, author, domain.ByLink, request.Device), nil
	})
}
