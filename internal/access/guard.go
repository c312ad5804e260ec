package access

import (
	"context"
	"net/http"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// Guard finds whose key a request carries, and slows down guessing.
type Guard struct {
	keys     Service
	attempts attempts
}

// NewGuard makes a guard.
func NewGuard(store *store.Store) *Guard { return &Guard{keys: Service{Store: store}} }

// Admit returns the key's caller, if it has one of the scopes needed. With none needed, any key will do.
//
// The key is checked first, and only wrong ones are counted. So no amount of
// guessing, even from the same address, keeps a good key out.
func (g *Guard) Admit(ctx context.Context, key string, needed domain.Permissions) (domain.Caller, error) {
	if key == "" {
		return domain.Caller{}, domain.Errorf(domain.Unauthorized, "send a key in the header Authorization: Bearer KEY")
	}
	caller, err := g.keys.Authenticate(ctx, key)
	if domain.HasCode(err, domain.Unauthorized) && !g.attempts.allow(addressOf(ctx), key) {
		return caller, domain.Errorf(
			domain.RateLimited,
			"too many wrong keys have come from this address; a right one still works",
		)
	}
	if err == nil && needed != nil {
		err = caller.Scopes.Require(needed)
	}
	return caller, err
}

// Limit counts something that needs no key, such as starting a login, against the caller's address.
func (g *Guard) Limit(ctx context.Context) error {
	if !g.attempts.allow("keyless "+addressOf(ctx), "") {
		return domain.Errorf(domain.RateLimited, "too many attempts have come from this address; try again in a minute")
	}
	return nil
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
