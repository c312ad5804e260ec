package access

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Anyone may start a login, so there is a bound on how many may wait.
const maxWaitingLogins = 10_000

var loginScopes = domain.Permissions{domain.ScopeRead, domain.ScopeWrite}

// StartLogin makes a code for a person to approve, and the token that then collects the key.
func (s Service) StartLogin(ctx context.Context, request domain.LoginRequest) (domain.Login, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Login{}, err
	}
	return store.Write(ctx, s.Store, domain.Caller{}, store.NoLocksInBulk, func(tx *store.Tx) (domain.Login, error) {
		tx.Lock(store.InstanceLock, 0)
		tx.Exec(`DELETE FROM logins WHERE expires_at <= ?`, tx.Now)
		if tx.Int(`SELECT count(*) FROM logins`) >= maxWaitingLogins {
			return domain.Login{}, domain.Errorf(domain.RateLimited,
				"too many logins are waiting for approval; try again in a few minutes")
		}
		token, hash := newSecret("login_")
		expires := tx.Now + domain.LoginLifetime.Microseconds()
		login := domain.Login{Code: loginCode(rand.Text()[:8]), Computer: request.Computer,
			ExpiresAt: store.TimeOf(expires), Token: token}
		tx.Exec(`INSERT INTO logins (code, hash, computer, computer_id, approver, expires_at) VALUES (?, ?, ?, ?, '', ?)`,
			login.Code, hash, request.Computer, request.ComputerID, expires)
		return login, nil
	})
}

// Codes are base32, which has letters that people type as digits.
var codeSpellings = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

func loginCode(typed string) string {
	code := codeSpellings.Replace(strings.ToUpper(domain.Label(typed)))
	if len(code) != 8 {
		return ""
	}
	return domain.Label(code[:4] + "-" + code[4:])
}

// Login describes a login that waits for approval.
func (s Service) Login(ctx context.Context, caller domain.Caller, code string) (domain.Login, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Login, error) { return waitingLogin(tx, code) })
}

func waitingLogin(tx *store.Tx, code string) (domain.Login, error) {
	login := domain.Login{Code: loginCode(code)}
	// Nobody can give a program more than they hold themselves.
	for _, scope := range loginScopes {
		if err := tx.Caller.Scopes.Require(domain.Permissions{scope}); err != nil {
			return login, err
		}
	}
	var expires int64
	if !tx.Get(`SELECT computer, expires_at FROM logins WHERE code = ? AND approver = '' AND expires_at > ?`,
		db.Args(login.Code, tx.Now), &login.Computer, &expires) {
		return login, errNoLogin()
	}
	login.ExpiresAt = store.TimeOf(expires)
	return login, nil
}

func errNoLogin() error {
	return domain.Errorf(domain.NotFound, "this code is unknown, used or expired; run div login again for a new one")
}

// ApproveLogin lets the holder of a login's token collect a key in the caller's project.
func (s Service) ApproveLogin(ctx context.Context, caller domain.Caller, code string) (domain.Login, error) {
	return store.Write(ctx, s.Store, caller, store.NoLocks, func(tx *store.Tx) (domain.Login, error) {
		tx.Lock(store.InstanceLock, 0)
		login, err := waitingLogin(tx, code)
		tx.Exec(`UPDATE logins SET approver = ? WHERE code = ?`, caller.Author.ID, login.Code)
		return login, err
	})
}

// CollectLogin gives an approved login's key, once. The key is made only now, so its secret is never stored.
func (s Service) CollectLogin(ctx context.Context, token string) (domain.LoginResult, error) {
	var approver string
	var request domain.LoginRequest
	_, err := store.Read(ctx, s.Store, domain.Caller{}, func(tx *store.Tx) (struct{}, error) {
		if !tx.Get(`SELECT approver, computer, computer_id FROM logins WHERE hash = ? AND expires_at > ?`,
			db.Args(hashOf(token), tx.Now), &approver, &request.Computer, &request.ComputerID) {
			return struct{}{}, errNoLogin()
		}
		return struct{}{}, nil
	})
	if err != nil || approver == "" {
		return domain.LoginResult{}, err
	}
	return store.Write(ctx, s.Store, domain.Caller{}, store.NoLocks, func(tx *store.Tx) (domain.LoginResult, error) {
		caller, active := findCaller(tx, `k.id = ?`, approver)
		if !active || tx.Affected(`DELETE FROM logins WHERE hash = ?`, hashOf(token)) == 0 {
			return domain.LoginResult{}, errNoLogin()
		}
		key, err := loginKey(tx.Enter(caller), request)
		return domain.LoginResult{Key: &key}, err
	})
}

// loginKey rotates the key that the caller approved for this computer before, or makes one.
func loginKey(tx *store.Tx, request domain.LoginRequest) (domain.Key, error) {
	approver := tx.Caller.Author.ID
	computer := request.Computer + "\n" + request.ComputerID
	var id string
	if tx.Get(
		`SELECT id FROM authors WHERE approver = ? AND computer = ? AND NOT revoked`,
		db.Args(approver, computer),
		&id,
	) {
		return rotateKey(tx, id)
	}
	base := fmt.Sprintf("%s's CLI on %s", domain.Clip(tx.Caller.Author.Name, 45), domain.Clip(request.Computer, 35))
	name := base
	for n := 2; nameTaken(tx, name); n++ {
		name = fmt.Sprintf("%s (%d)", base, n)
	}
	key, err := createKey(tx, domain.NewKey{Name: name, Kind: domain.Machine, Scopes: loginScopes})
	tx.Exec(`UPDATE authors SET approver = ?, computer = ? WHERE id = ?`, approver, computer, key.ID)
	return key, err
}

// Logout ends the secret of a key that came from `div login`. The author stays, for the next login.
func (s Service) Logout(ctx context.Context, caller domain.Caller) (domain.Deleted, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Deleted, error) {
		if !tx.Exists(`SELECT 1 FROM authors WHERE id = ? AND approver <> ''`, caller.Author.ID) {
			return domain.Deleted{}, domain.Errorf(domain.Conflict,
				"this key didn't come from div login, so only a lead can revoke it")
		}
		endSecrets(tx, caller.Author.ID)
		return domain.Deleted{Deleted: caller.Author.ID}, nil
	})
}
