package access_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"

	"divergent/internal/access/openid"
	"divergent/internal/domain"
	"divergent/internal/server"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// stubProvider issues whatever token a test asks for, which no real provider would. e2e/dashboard uses a real one.
type stubProvider struct {
	*httptest.Server
	world   *World
	key     *ecdsa.PrivateKey
	grants  sync.Map    // by code
	hanging atomic.Bool // whether it has stopped answering
}

type grant struct{ challenge, token string }

type claims = map[string]any

func newSigningKey(t *testing.T) *ecdsa.PrivateKey {
	return Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
}

func worldWithProvider(t *testing.T, engine Engine, options server.ProviderOptions) (*World, *stubProvider) {
	p := &stubProvider{key: newSigningKey(t)}
	published := jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public()}}}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		if p.hanging.Load() {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/keys":
			_ = json.NewEncoder(w).Encode(published)
		case "/token":
			p.serveToken(w, r)
		default:
			_ = json.NewEncoder(w).Encode(claims{
				"issuer": p.URL, "authorization_endpoint": p.URL + "/auth", "token_endpoint": p.URL + "/token",
				"jwks_uri": p.URL + "/keys", "id_token_signing_alg_values_supported": []string{"ES256"},
			})
		}
	}))
	t.Cleanup(p.Close)
	options.Settings = openid.Settings{Issuer: p.URL, ClientID: "divergent", Patience: options.Patience}
	options.Name, options.Org = "Example", "default"
	p.world = NewWorldWith(t, engine, server.Options{Provider: options})
	return p.world, p
}

func (p *stubProvider) serveToken(w http.ResponseWriter, r *http.Request) {
	stored, _ := p.grants.LoadAndDelete(r.FormValue("code"))
	granted, _ := stored.(grant)
	if granted.challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(claims{"error": "invalid_grant"})
		return
	}
	_ = json.NewEncoder(w).Encode(claims{"access_token": "unused", "token_type": "Bearer", "id_token": granted.token})
}

// trip goes to the provider and back as someone, whose token has some claims changed.
func (p *stubProvider) trip(email string, changed claims) domain.ProviderSignIn {
	t := p.world.T
	start := domain.ProviderStart{RedirectURI: p.world.URL + domain.ProviderPath}
	trip := Must(p.world.Client("").StartProvider(ctx, start))(t)
	asked := Must(url.Parse(trip.URL))(t).Query()
	all := claims{
		"iss": p.URL, "aud": "divergent", "sub": "subject of " + email, "nonce": asked.Get("nonce"),
		"exp": p.world.Now().Add(time.Minute).Unix(), "email": email, "email_verified": true,
	}
	maps.Copy(all, changed)
	signer := Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: p.key}, nil))(t)
	code := rand.Text()
	p.grants.Store(code, grant{asked.Get("code_challenge"), Must(jwt.Signed(signer).Claims(all).Serialize())(t)})
	back := domain.ProviderReturn{ProviderStart: start, Secret: trip.Secret, State: asked.Get("state"), Code: code}
	return domain.ProviderSignIn{ProviderReturn: back}
}

func (p *stubProvider) finish(back domain.ProviderSignIn) Reply {
	return p.world.Call(Actor{}, "POST /api/signin/provider", AsJSON(back))
}

func (p *stubProvider) signIn(back domain.ProviderSignIn) (Actor, domain.Caller) {
	t := p.world.T
	t.Helper()
	browser := browserOf(p.world, DataOf[domain.SignedIn](t, p.finish(back)))
	return browser, Must(browser.Me(ctx))(t)
}
