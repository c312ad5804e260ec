package access

import (
	"context"
	"net/http"
	"strings"
	"time"

	"divergent/internal/domain"
)

// Guard finds whose key a request carries, and slows down guessing.
type Guard struct {
	Service Service

	wrongKeys, keyless, signIns attempts // by address
	passwords                   attempts // by account

	checks sharedChecks
}

// NewGuard makes a guard.
func NewGuard(service Service) *Guard {
	return &Guard{
		Service:   service,
		wrongKeys: attempts{burst: 20, every: 3 * time.Second},
		keyless:   attempts{burst: 20, every: 3 * time.Second},
		signIns:   attempts{burst: 100, every: time.Second / 2}, // behind a proxy, the whole team shares an address
		passwords: attempts{burst: 10, every: time.Minute},
	}
}

func (g *Guard) now() time.Time { return g.Service.Store.Options.Now() }

// Admit returns the key's caller, if it has one of the scopes needed. With none needed, any key will do.
// The caller is in the project whose slug is given or, with none, in the key's own.
//
// The key is checked first, and only wrong ones are counted. So no amount of
// guessing, even from the same address, keeps a good key out.
func (g *Guard) Admit(ctx context.Context, key, project string, needed domain.Permissions) (domain.Caller, error) {
	if key == "" {
		return anyone, domain.Errorf(domain.Unauthorized, "send a key in the header Authorization: Bearer KEY")
	}
	caller, err := g.checks.check(key, func() (domain.Caller, error) {
		return g.Service.Authenticate(context.WithoutCancel(ctx), key) // other requests may depend on it
	})
	if domain.HasCode(err, domain.Unauthorized) && !g.wrongKeys.allowKey(addressOf(ctx), key, g.now()) {
		return anyone, domain.Errorf(domain.RateLimited,
			"too many wrong keys have come from this address; a right one still works")
	}
	if err == nil && project != "" {
		caller, err = caller.In(project)
	}
	if err == nil && needed != nil {
		err = caller.Scopes.Require(needed)
	}
	return caller, err
}

// limit counts something that needs no key against the caller's address.
func (g *Guard) limit(ctx context.Context, by *attempts) error {
	if !by.allow(addressOf(ctx), g.now()) {
		return domain.Errorf(domain.RateLimited, "too many attempts have come from this address; try again in a minute")
	}
	return nil
}

// tryPassword runs a check of an account's password, unless too many have failed lately.
func tryPassword[T any](ctx context.Context, g *Guard, account string, check func() (T, error)) (result T, err error) {
	if err := g.limit(ctx, &g.signIns); err != nil {
		return result, err
	}
	account = typedEmail(account)
	if !g.passwords.allow(account, g.now()) {
		return result, domain.Errorf(domain.RateLimited, "too many wrong passwords were tried; try again in a minute")
	}
	result, err = check()
	if err == nil {
		g.passwords.forgive(account)
	}
	return result, err
}

type addressKey struct{}

// WithAddress notes where a request came from. The dashboard's and MCP's own calls to the API inherit it.
func WithAddress(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), addressKey{}, r.RemoteAddr))
}

func addressOf(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address[:max(strings.LastIndex(address, ":"), 0)]
}
