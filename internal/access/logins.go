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

var errNoLogin = domain.Errorf(domain.NotFound,
	"this code is unknown, cancelled, used or expired; run div login again for a new one")

// StartLogin makes a code for a person to approve, and the token that then collects the key.
func (s Service) StartLogin(ctx context.Context, request domain.LoginRequest) (domain.Login, error) {
	request, err := request.Clean()
	if err != nil {
		return domain.Login{}, err
	}
	return store.Write(ctx, s.Store, anyone, store.NoLocksInBulk, func(tx *store.Tx) (domain.Login, error) {
		tx.Lock(store.InstanceLock, 0)
		tx.Exec(`DELETE FROM logins WHERE expires_at <= ?`, tx.Now)
		if tx.Int(`SELECT count(*) FROM logins`) >= maxWaitingLogins {
			return domain.Login{}, domain.Errorf(domain.RateLimited,
				"too many logins are waiting for approval; try again in a few minutes")
		}
		token, hash := newSecret("login_")
		expires := tx.Now + domain.LoginLifetime.Microseconds()
		login := domain.Login{
			Code: loginCode(rand.Text()[:8]), Computer: request.Computer, ExpiresAt: store.TimeOf(expires), Token: token,
		}
		if s.PublicURL != "" {
			login.URL = s.PublicURL + domain.LoginPath(login.Code)
		}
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

// requireLoginScopes refuses an approver who would give a program more than they hold themselves.
func requireLoginScopes(held domain.Permissions) error {
	for _, scope := range loginScopes {
		if err := held.Require(domain.Permissions{scope}); err != nil {
			return err
		}
	}
	return nil
}

// Login describes a login that waits for approval.
func (s Service) Login(ctx context.Context, caller domain.Caller, code string) (domain.Login, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Login, error) { return waitingLogin(tx, code) })
}

// waitingLogin finds a login that the caller may approve.
func waitingLogin(tx *store.Tx, code string) (domain.Login, error) {
	if err := requireLoginScopes(tx.Caller.Scopes); err != nil {
		return domain.Login{}, err
	}
	if tx.Caller.Author.Kind != domain.Person {
		return domain.Login{}, domain.Errorf(domain.Forbidden, "only a person can approve a login; this key is a machine's")
	}
	login := domain.Login{Code: loginCode(code)}
	var expires int64
	found := tx.Get(`SELECT computer, expires_at FROM logins WHERE code = ? AND approver = '' AND expires_at > ?`,
		db.Args(login.Code, tx.Now), &login.Computer, &expires)
	if !found {
		return domain.Login{}, errNoLogin
	}
	login.ExpiresAt = store.TimeOf(expires)
	return login, nil
}

// ApproveLogin lets the holder of a login's token collect a key in the caller's project.
func (s Service) ApproveLogin(ctx context.Context, caller domain.Caller, code string) (domain.Login, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Login, error) {
		login, err := waitingLogin(tx, code)
		if err != nil {
			return login, err
		}
		tx.Exec(`UPDATE logins SET approver = ?, project = ? WHERE code = ?`, caller.Author.ID, tx.Project, login.Code)
		return login, nil
	})
}

// CancelLogin ends a login that waits, so that nobody can approve it.
func (s Service) CancelLogin(ctx context.Context, caller domain.Caller, code string) (domain.Deleted, error) {
	return change(ctx, s, caller, func(tx *store.Tx) (domain.Deleted, error) {
		login, err := waitingLogin(tx, code)
		if err != nil {
			return domain.Deleted{}, err
		}
		tx.Exec(`DELETE FROM logins WHERE code = ?`, login.Code)
		return domain.Deleted{Deleted: login.Code}, nil
	})
}

type loginRow struct {
	domain.LoginRequest
	approver string
	project  int64
}

func findLogin(tx *store.Tx, token string) (login loginRow, err error) {
	found := tx.Get(`SELECT approver, project, computer, computer_id FROM logins WHERE hash = ? AND expires_at > ?`,
		db.Args(hashOf(token), tx.Now), &login.approver, &login.project, &login.Computer, &login.ComputerID)
	if !found {
		return login, errNoLogin
	}
	return login, nil
}

// CollectLogin gives an approved login's key, once. The key is made only now, so its secret is never stored.
func (s Service) CollectLogin(ctx context.Context, token string) (domain.LoginResult, error) {
	// The CLI asks twice a second, so waiting takes no lock.
	login, err := store.Read(ctx, s.Store, anyone, func(tx *store.Tx) (loginRow, error) { return findLogin(tx, token) })
	if err != nil || login.approver == "" {
		return domain.LoginResult{}, err
	}
	return change(ctx, s, anyone, func(tx *store.Tx) (domain.LoginResult, error) {
		approver, _ := findCaller(tx, login.approver, login.project)
		deleted := tx.Affected(`DELETE FROM logins WHERE hash = ?`, hashOf(token))
		if deleted == 0 || requireLoginScopes(approver.Scopes) != nil {
			return domain.LoginResult{}, errNoLogin
		}
		key, err := loginKey(tx.Enter(approver), login.LoginRequest)
		return domain.LoginResult{Key: &key}, err
	})
}

// loginKey rotates the key that the caller approved for this computer before, or makes one.
func loginKey(tx *store.Tx, request domain.LoginRequest) (domain.Key, error) {
	approver := tx.Caller.Author
	computer := request.Computer + "\n" + request.ComputerID
	var id string
	isKnown := tx.Get(`SELECT id FROM authors WHERE org = ? AND approver = ? AND computer = ? AND NOT revoked`,
		db.Args(tx.Caller.Org.ID, approver.ID, computer), &id)
	if isKnown {
		setRole(tx, id, loginScopes)
		secret := rotateKey(tx, id, tx.Project)
		key, err := findKey(tx, id, hasRoleHere)
		key.Secret = secret
		return key, err
	}
	name := fmt.Sprintf("%s's CLI on %s", domain.Clip(approver.Name, 45), domain.Clip(request.Computer, 35))
	key, err := createKey(tx, domain.NewKey{Name: freeName(tx, name), Kind: domain.Machine, Scopes: loginScopes})
	key.ApprovedBy = approver.ID
	tx.Exec(`UPDATE authors SET approver = ?, computer = ? WHERE id = ?`, approver.ID, computer, key.ID)
	return key, err
}

// loginsApprovedBy lists the authors that someone's approvals have made, logged in or not.
func loginsApprovedBy(tx *store.Tx, approver string) []domain.Author {
	const query = `SELECT id, name, kind FROM authors WHERE org = ? AND approver = ? AND NOT revoked`
	return db.All(tx, store.ScanAuthor, query, tx.Caller.Org.ID, approver)
}
