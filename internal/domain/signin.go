package domain

import (
	"net/mail"
	"strings"
	"time"
	"unicode/utf8"
)

// How long a browser session, a lead's reset link, and a trip to the sign-in provider last.
const (
	SignInLifetime   = 30 * 24 * time.Hour
	LinkLifetime     = 24 * time.Hour
	ProviderLifetime = 10 * time.Minute
)

// Limits on a password and an email address, in characters.
const (
	MinPasswordLength = 10
	MaxPasswordLength = 200
	MaxEmailLength    = 254
)

// SignInMethod is how a browser session began.
type SignInMethod string

// The ways to sign in.
const (
	ByKey      SignInMethod = "key"
	ByPassword SignInMethod = "password"
	ByLink     SignInMethod = "link"
	ByProvider SignInMethod = "provider"
)

// SignInOptions says how people can sign in to this server.
type SignInOptions struct {
	Provider     string `json:"provider,omitzero" doc:"The OpenID Connect provider's name, if there is one."`
	ProviderOnly bool   `json:"provider_only" doc:"Whether passwords and keys are refused for signing in."`
}

// Device says what is signing in, for its owner to recognise later.
type Device struct {
	Device string `json:"device,omitzero" required:"false" maxLength:"100" doc:"Such as Firefox on Linux."`
}

// Password is an email address and the password that goes with it.
type Password struct {
	Email    string `json:"email,omitzero" required:"false"`
	Password string `json:"password,omitzero" required:"false" doc:"10 to 200 characters."`
}

// Clean checks a password that someone has chosen.
func (p Password) Clean() (_ Password, err error) {
	p.Email, err = CleanEmail(p.Email)
	if err != nil {
		return p, err
	}
	length := utf8.RuneCountInString(p.Password)
	if length < MinPasswordLength || length > MaxPasswordLength {
		return p, Invalid("password", "must be %d to %d characters", MinPasswordLength, MaxPasswordLength)
	}
	if strings.EqualFold(p.Password, p.Email) {
		return p, Invalid("password", "can't be your email address")
	}
	return p, nil
}

// CleanEmail checks an email address, and gives it in lower case.
func CleanEmail(email string) (string, error) {
	email = strings.ToLower(strings.TrimSpace(email))
	parsed, err := mail.ParseAddress(email)
	if err != nil || parsed.Address != email || len(email) > MaxEmailLength {
		return "", Invalid("email", "must be an address like name@example.com")
	}
	return email, nil
}

// PasswordSignIn signs in with a password.
type PasswordSignIn struct {
	Password
	Device
}

// PasswordChange adds or changes the caller's password.
type PasswordChange struct {
	Password
	Current string `json:"current_password,omitzero" required:"false" doc:"Needed if there is one."`
}

// SignedIn is a new browser session.
type SignedIn struct {
	Key       string    `json:"key" doc:"Works as any key of this author's, until it expires or is signed out."`
	ExpiresAt time.Time `json:"expires_at"`
}

// SignIn describes a browser session.
type SignIn struct {
	ID        string       `json:"id"`
	Method    SignInMethod `json:"method" enum:"key,password,link,provider"`
	Device    string       `json:"device"`
	CreatedAt time.Time    `json:"created_at"`
	ExpiresAt time.Time    `json:"expires_at"`
}

// Account is how the caller can sign in, and where they are signed in.
type Account struct {
	Email    string   `json:"email,omitzero"`
	Password bool     `json:"password"`
	Provider bool     `json:"provider" doc:"Whether they sign in through OpenID Connect."`
	SignIns  []SignIn `json:"sign_ins"`
}

// Link lets one person in once: to choose a new password or, on a new server, to begin.
type Link struct {
	Token     string    `json:"token,omitzero" doc:"Given once, when the link is made."`
	Author    Author    `json:"author"`
	Email     string    `json:"email,omitzero"`
	First     bool      `json:"first" doc:"Whether this is a new server's link, which needs no password."`
	ExpiresAt time.Time `json:"expires_at"`
}

// LinkPath is the dashboard's page for a link.
func LinkPath(token string) string { return "/signin/link/" + token }

// LinkSignIn uses a link.
type LinkSignIn struct {
	Token string `json:"token"`
	Password
	Device
}

// ProviderPath is the dashboard's page that the provider sends people back to.
const ProviderPath = "/signin/callback"

// ProviderStart begins a sign-in through OpenID Connect.
type ProviderStart struct {
	RedirectURI string `json:"redirect_uri" doc:"As registered with the provider."`
}

// ProviderTrip is a sign-in that has begun.
type ProviderTrip struct {
	URL    string `json:"url" doc:"Where to send the browser."`
	Secret string `json:"secret" doc:"Keep it with that browser: it is needed to finish."`
}

// ProviderReturn is what the browser came back with.
type ProviderReturn struct {
	ProviderStart
	Secret string `json:"secret"`
	State  string `json:"state"`
	Code   string `json:"code" maxLength:"8000"`
}

// ProviderSignIn finishes a sign-in through OpenID Connect.
type ProviderSignIn struct {
	ProviderReturn
	Device
	Invite string `json:"invite,omitzero" required:"false" doc:"The token of an invitation to accept."`
	Link   string `json:"link,omitzero" required:"false" doc:"The token of a link, whose author this identity then is."`
}

// ProviderSignedIn is a new browser session, and where an invitation leads.
type ProviderSignedIn struct {
	SignedIn
	Project string  `json:"project,omitzero" doc:"The slug of the project that was joined."`
	QueueID *string `json:"queue_id"`
}
