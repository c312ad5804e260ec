package access

import (
	"context"
	"strings"

	"divergent/internal/access/password"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// hashedPassword is ready to store. Hashing is slow, so it is done before any transaction begins.
type hashedPassword struct{ email, hash string }

func hashPassword(ctx context.Context, chosen domain.Password) (*hashedPassword, error) {
	chosen, err := chosen.Clean()
	if err != nil {
		return nil, err
	}
	hash, err := password.Hash(ctx, chosen.Password)
	return &hashedPassword{chosen.Email, hash}, err
}

func (p hashedPassword) save(tx *store.Tx, author string) error {
	if isEmailTaken(tx, p.email, author) {
		return conflictIn("email", "email %s already has an account here; sign in with it, or use another", p.email)
	}
	tx.Exec(`UPDATE authors SET email = ?, password = ? WHERE id = ?`, p.email, p.hash, author)
	return nil
}

// isEmailTaken reports whether someone else in the author's org has an email.
func isEmailTaken(tx *store.Tx, email, author string) bool {
	return tx.Exists(`SELECT 1 FROM authors k
		WHERE k.email = ? AND k.id <> ? AND k.org = (SELECT org FROM authors WHERE id = ?)`, email, author, author)
}

// typedEmail is an email as it is stored, whether or not it is one.
func typedEmail(email string) string { return domain.Label(strings.ToLower(strings.TrimSpace(email))) }

type storedPassword struct{ author, hash string }

func (s Service) storedPasswords(ctx context.Context, condition, value string) ([]storedPassword, error) {
	scan := func(row db.Row) (stored storedPassword, err error) {
		err = row.Scan(&stored.author, &stored.hash)
		return stored, err
	}
	return store.Read(ctx, s.Store, anyone, func(tx *store.Tx) ([]storedPassword, error) {
		query := `SELECT id, password FROM authors WHERE ` + condition + ` AND password <> '' ORDER BY id`
		return db.All(tx, scan, query, value), nil
	})
}

var errWrongPassword = domain.Errorf(domain.Unauthorized, "this email and password don't match")

// SignInWithPassword starts a browser session. Someone in two orgs tells them apart by the password.
func (s Service) SignInWithPassword(ctx context.Context, request domain.PasswordSignIn) (domain.SignedIn, error) {
	if err := s.requireOwnSignIn(); err != nil {
		return domain.SignedIn{}, err
	}
	accounts, err := s.storedPasswords(ctx, `email = ?`, typedEmail(request.Email))
	if err != nil {
		return domain.SignedIn{}, err
	}
	if len(accounts) == 0 {
		accounts = []storedPassword{{}} // which takes as long to refuse
	}
	for _, account := range accounts {
		matches, err := password.Matches(ctx, request.Password.Password, account.hash)
		if err != nil {
			return domain.SignedIn{}, err
		}
		if matches {
			return s.startPasswordSession(ctx, account, request.Device)
		}
	}
	return domain.SignedIn{}, errWrongPassword
}

func (s Service) startPasswordSession(
	ctx context.Context,
	checked storedPassword,
	on domain.Device,
) (domain.SignedIn, error) {
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.SignedIn, error) {
		// It may have been reset while it was being checked.
		if !tx.Exists(`SELECT 1 FROM authors WHERE id = ? AND password = ?`, checked.author, checked.hash) {
			return domain.SignedIn{}, errWrongPassword
		}
		return startSession(tx, checked.author, domain.ByPassword, on), nil
	})
}

// SetPassword adds or changes the caller's password. Changing it signs their other browsers out.
func (s Service) SetPassword(
	ctx context.Context,
	caller domain.Caller,
	to domain.PasswordChange,
) (domain.Account, error) {
	if err := s.requireOwnSignIn(); err != nil {
		return domain.Account{}, err
	}
	if caller.Author.Kind != domain.Person {
		return domain.Account{}, domain.Errorf(domain.Forbidden, "only a person has a password; this key is a machine's")
	}
	id := caller.Author.ID
	hadOne, err := s.checkCurrentPassword(ctx, id, to.Current)
	if err != nil {
		return domain.Account{}, err
	}
	chosen, err := hashPassword(ctx, to.Password)
	if err != nil {
		return domain.Account{}, err
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Account, error) {
		if _, isActive := findCaller(tx, id, 0); !isActive {
			return domain.Account{}, domain.Errorf(domain.Unauthorized, "this key was revoked")
		}
		if err := chosen.save(tx, id); err != nil {
			return domain.Account{}, err
		}
		if hadOne {
			tx.Exec(`DELETE FROM credentials WHERE author = ? AND kind = 'session' AND id <> ?`, id, caller.SignInID)
		}
		endLinks(tx, id)
		return accountOf(tx, id), nil
	})
}

func (s Service) checkCurrentPassword(ctx context.Context, author, typed string) (hasOne bool, err error) {
	stored, err := s.storedPasswords(ctx, `id = ?`, author)
	if err != nil || len(stored) == 0 {
		return false, err
	}
	matches, err := password.Matches(ctx, typed, stored[0].hash)
	if err == nil && !matches {
		err = domain.Invalid("current_password", "isn't right; if you have forgotten it, ask a lead for a reset link")
	}
	return true, err
}
