package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// maxSignIns is how many browsers one author can be signed in on. The oldest makes way.
const maxSignIns = 50

// SignInOptions says how people can sign in.
func (s Service) SignInOptions(context.Context, domain.Caller) (domain.SignInOptions, error) {
	if s.Company.Provider == nil {
		return domain.SignInOptions{}, nil
	}
	return domain.SignInOptions{Provider: s.Company.Name, ProviderOnly: s.Company.Only}, nil
}

// requireOwnSignIn refuses passwords, keys and links as ways to sign in, where only the provider is allowed.
func (s Service) requireOwnSignIn() error {
	if s.Company.Only {
		return domain.Errorf(domain.Forbidden, "this server allows signing in only with %s", s.Company.Name)
	}
	return nil
}

// startSession gives one sign-in a key of its own.
func startSession(tx *store.Tx, author string, method domain.SignInMethod, device domain.Device) domain.SignedIn {
	secret, hash := newSecret(domain.KeyPrefix)
	expires := tx.Now + domain.SignInLifetime.Microseconds()
	tx.Exec(`INSERT INTO credentials (hash, author, kind, project, id, method, device, created_at, expires_at)
		VALUES (?, ?, 'session', ?, ?, ?, ?, ?, ?)`,
		hash, author, tx.Project, domain.NewID("signin"), string(method), domain.Label(device.Device), tx.Now, expires)
	tx.Exec(`DELETE FROM credentials WHERE author = ? AND kind = 'session' AND id NOT IN (
			SELECT id FROM credentials WHERE author = ? AND kind = 'session' AND expires_at > ? ORDER BY id DESC LIMIT ?)`,
		author, author, tx.Now, maxSignIns)
	return domain.SignedIn{Key: secret, ExpiresAt: store.TimeOf(expires)}
}

// SignInWithKey starts a browser session for the caller.
func (s Service) SignInWithKey(
	ctx context.Context,
	caller domain.Caller,
	device domain.Device,
) (domain.SignedIn, error) {
	if err := s.requireOwnSignIn(); err != nil {
		return domain.SignedIn{}, err
	}
	if caller.SignInID != "" { // or a stolen one could outlive its expiry, and its being signed out
		return domain.SignedIn{}, domain.Errorf(domain.Forbidden, "a browser session's key can't start another")
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.SignedIn, error) {
		return startSession(tx, caller.Author.ID, domain.ByKey, device), nil
	})
}

// Account says how the caller can sign in, and where they are signed in.
func (s Service) Account(ctx context.Context, caller domain.Caller) (domain.Account, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Account, error) {
		return accountOf(tx, caller.Author.ID), nil
	})
}

func accountOf(tx *store.Tx, author string) (account domain.Account) {
	tx.Get(`SELECT email, password <> '', identity <> '' FROM authors WHERE id = ?`, db.Args(author),
		&account.Email, &account.Password, &account.Provider)
	account.SignIns = db.All(tx, scanSignIn, `SELECT id, method, device, created_at, expires_at FROM credentials
		WHERE author = ? AND kind = 'session' AND expires_at > ? ORDER BY id DESC`, author, tx.Now)
	return account
}

func scanSignIn(row db.Row) (signIn domain.SignIn, err error) {
	var created, expires int64
	err = row.Scan(&signIn.ID, &signIn.Method, &signIn.Device, &created, &expires)
	signIn.CreatedAt = store.TimeOf(created)
	signIn.ExpiresAt = store.TimeOf(expires)
	return signIn, err
}

// EndSignIn signs one of the caller's browsers out.
func (s Service) EndSignIn(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		ended := tx.Affected(`DELETE FROM credentials WHERE author = ? AND kind = 'session' AND id = ?`,
			caller.Author.ID, domain.Label(id))
		if ended == 0 {
			return domain.Deleted{}, domain.Errorf(domain.NotFound, "you have no browser session with this id")
		}
		return domain.Deleted{Deleted: id}, nil
	})
}

// Logout ends the key of a browser session, or of a `div login`. The author stays, for the next time.
func (s Service) Logout(ctx context.Context, caller domain.Caller) (domain.Deleted, error) {
	if caller.SignInID != "" {
		return s.EndSignIn(ctx, caller, caller.SignInID)
	}
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		if !tx.Exists(`SELECT 1 FROM authors WHERE id = ? AND approver <> ''`, caller.Author.ID) {
			return domain.Deleted{}, domain.Errorf(domain.Conflict,
				"this key didn't come from div login, so only a lead can revoke it")
		}
		endCredentials(tx, caller.Author.ID)
		return domain.Deleted{Deleted: caller.Author.ID}, nil
	})
}
