// Package openid asks an OpenID Connect provider who someone is, by the code flow with PKCE.
package openid

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"divergent/internal/domain"
)

// Settings are what the provider gave this server when it was registered.
type Settings struct {
	Issuer, ClientID, ClientSecret string
	Patience                       time.Duration // with each request to the provider; defaultPatience if zero
}

const defaultPatience = 6 * time.Second

// Provider is one provider. It is first contacted when someone signs in, so its being down doesn't stop the server.
type Provider struct {
	settings   Settings
	http       *http.Client
	now        func() time.Time
	discovered atomic.Pointer[oidc.Provider]
}

// New makes a provider, whose tokens are checked against the time that now gives.
func New(settings Settings, now func() time.Time) *Provider {
	if settings.Patience == 0 {
		settings.Patience = defaultPatience
	}
	return &Provider{settings: settings, http: &http.Client{Timeout: settings.Patience}, now: now}
}

// Identity is someone whom the provider vouches for. Their email is verified.
type Identity struct {
	Issuer, Subject string
	Email, Name     string
}

// derive makes a trip's state, nonce and PKCE verifier from its one secret, so that no server has to remember them.
func derive(secret, purpose string) string {
	hash := sha256.Sum256([]byte(purpose + "\n" + secret))
	return base64.RawURLEncoding.EncodeToString(hash[:])
}

func isDerived(value, secret, purpose string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(value), []byte(derive(secret, purpose))) == 1
}

func (p *Provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(ctx, p.settings.Issuer)
	if err != nil {
		return nil, unavailable(ctx, err)
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *Provider) config(provider *oidc.Provider, redirectURI string) *oauth2.Config {
	endpoint := provider.Endpoint()
	if p.settings.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID:     p.settings.ClientID,
		ClientSecret: p.settings.ClientSecret,
		Endpoint:     endpoint,
		RedirectURL:  redirectURI,
		Scopes:       []string{oidc.ScopeOpenID, "email", "profile"},
	}
}

// Start gives the address to send a browser to, and the secret that only that browser should hold.
func (p *Provider) Start(ctx context.Context, start domain.ProviderStart) (domain.ProviderTrip, error) {
	// Asked afresh, so that nobody is sent off to a provider that is down.
	p.discovered.Store(nil)
	provider, err := p.discover(oidc.ClientContext(ctx, p.http))
	if err != nil {
		return domain.ProviderTrip{}, err
	}
	secret := rand.Text()
	address := p.config(provider, start.RedirectURI).AuthCodeURL(derive(secret, "state"),
		oidc.Nonce(derive(secret, "nonce")), oauth2.S256ChallengeOption(derive(secret, "verifier")))
	return domain.ProviderTrip{URL: address, Secret: secret}, nil
}

// Finish trades the code that a browser came back with for who they are.
func (p *Provider) Finish(ctx context.Context, back domain.ProviderReturn) (Identity, error) {
	if !isDerived(back.State, back.Secret, "state") {
		return Identity{}, refused(ctx, "this sign-in wasn't started in this browser, or took too long", nil)
	}
	ctx = oidc.ClientContext(ctx, p.http)
	provider, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	verifier := oauth2.VerifierOption(derive(back.Secret, "verifier"))
	tokens, err := p.config(provider, back.RedirectURI).Exchange(ctx, back.Code, verifier)
	if isRefusal(err) {
		return Identity{}, refused(ctx, "the provider refused this sign-in, which may have been used already", err)
	}
	if err != nil {
		return Identity{}, unavailable(ctx, err)
	}
	rawToken, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.settings.ClientID, Now: p.now}).Verify(ctx, rawToken)
	if err != nil {
		return Identity{}, refused(ctx, "the provider's answer has expired, or wasn't meant for this server", err)
	}
	if !isDerived(token.Nonce, back.Secret, "nonce") {
		return Identity{}, refused(ctx, "the provider's answer belongs to another sign-in", nil)
	}
	return identityOf(ctx, provider, token, tokens)
}

func isRefusal(err error) bool {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	return ok && answer.Response.StatusCode < http.StatusInternalServerError
}

type profile struct {
	Subject  string `json:"sub"`
	Email    string `json:"email"`
	Verified any    `json:"email_verified"` // some providers send it as text
	Name     string `json:"name"`
}

func identityOf(
	ctx context.Context,
	provider *oidc.Provider,
	token *oidc.IDToken,
	tokens *oauth2.Token,
) (Identity, error) {
	var person profile
	if err := token.Claims(&person); err != nil {
		return Identity{}, refused(ctx, "the provider's answer can't be read", err)
	}
	// A provider may keep the profile out of the token, and give it only when asked.
	if person.Verified == nil && provider.UserInfoEndpoint() != "" {
		info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
		if err != nil {
			return Identity{}, unavailable(ctx, err)
		}
		person = profile{}
		if err := info.Claims(&person); err != nil {
			return Identity{}, refused(ctx, "the provider's answer can't be read", err)
		}
	}
	if token.Subject == "" || person.Subject != token.Subject {
		return Identity{}, refused(ctx, "the provider's answer doesn't say who you are", nil)
	}
	email, err := domain.CleanEmail(person.Email)
	isVerified := person.Verified == true || person.Verified == "true"
	if err != nil || !isVerified {
		return Identity{}, domain.Errorf(domain.Forbidden,
			"your email address isn't verified; verify it with your sign-in provider, and try again")
	}
	return Identity{Issuer: token.Issuer, Subject: token.Subject, Email: email, Name: person.Name}, nil
}

// refused logs the cause for the operator, and tells the person what to do.
func refused(ctx context.Context, reason string, cause error) error {
	slog.WarnContext(ctx, "refused a sign-in through the provider", "reason", reason, "error", cause)
	return domain.Errorf(domain.Unauthorized, "%s; start again", reason)
}

func unavailable(ctx context.Context, cause error) error {
	slog.ErrorContext(ctx, "the sign-in provider failed", "error", cause)
	return domain.Errorf(domain.Unavailable, "your sign-in provider isn't answering; try again in a moment")
}
